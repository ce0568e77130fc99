// `[[Note#Heading|label]]` and `![[file|100]]`.
import { inject } from "../nodes.js";
import { opensComment } from "../scanner.js";
import { count, endOf, exec } from "../text.js";

/** @import { InlineRule, InlineState } from "./state.js" */

const STOP = /\]\](?!\])|\[\[|\n|\\%|%%|<!--/g;
const LINK_TAIL = /\([^\s().#/]*[.#/][^\s()]*\)/y;
const WEB_TAIL = /\(https?:\/\//y;

/**
 * Where the wikilink whose `[[` is here ends, or 0.
 * @param {InlineState} state
 * @param {number} start
 */
export function wikilinkEnd({ text, excerpt, note }, start) {
  if (!text.startsWith("[[", start) || text[start + 2] === "[") return 0;
  let stop = exec(STOP, text, start + 2);
  while (stop && (stop[0] === "\\%" || opensComment(stop[0], 0))) {
    const position = stop[0] === "\\%" ? endOf(stop) : excerpt.scanner.commentEnd(stop.index);
    stop = position ? exec(STOP, text, position) : null;
  }
  // To MkDocs, `[[1]](a.md)` is a link whose label has brackets.
  if (stop?.[0] !== "]]" || (note.grammar.isMkDocs && exec(LINK_TAIL, excerpt.text, endOf(stop)))) return 0;
  // Of a run of `]`, the link takes two and those that pair with its own: the rest close what is around it.
  let end = endOf(stop);
  const typed = text.slice(start, end);
  for (let surplus = count(typed, "]") - count(typed, "["); surplus > 0 && text[end - 3] === "]"; surplus--) end--;
  return /[^ \t|#]/.test(text.slice(start + 2, end - 2)) && !exec(WEB_TAIL, excerpt.text, end) ? end : 0;
}

/** @type {InlineRule} */
export function wikilink(state) {
  const { excerpt, position } = state;
  const isEmbed = state.text[position] === "!";
  const end = wikilinkEnd(state, position + Number(isEmbed));
  if (!end) return false;
  const [from, to] = [position + Number(isEmbed) + 2, end - 2];
  const { text, comments } = excerpt.masked(from, to);
  const bar = /\\?\||$/.exec(text) ?? { index: 0, 0: "" };
  const edges = [position, from, from + bar.index, from + bar.index + bar[0].length, to, end];
  const parts = ["WikilinkMark", "WikilinkTarget", "WikilinkMark", "WikilinkLabel", "WikilinkMark"].flatMap(
    (name, index) => (edges[index] < edges[index + 1] ? [excerpt.node(name, edges[index], edges[index + 1])] : []),
  );
  return state.advance(end, inject(excerpt.node(isEmbed ? "Embed" : "Wikilink", position, end, parts), comments));
}

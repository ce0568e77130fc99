// Which `[` pairs with which `]`, and which pairs are links, found in one pass.
import { TAG } from "../html.js";
import { DEEPEST } from "../nodes.js";
import { definitionName, isDefined } from "../note.js";
import { endOf, exec } from "../text.js";
import { tailAt } from "./destination.js";
import { wikilinkEnd } from "./wikilink.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { Tail } from "./destination.js" */
/** @import { InlineState } from "./state.js" */

/**
 * @typedef {object} Bracket
 * @property {number} closedAt
 * @property {number} end After the `(…)` or `[name]`, if there is one.
 * @property {boolean} [isLink]
 * @property {Tail} [tail]
 */

const SIGNIFICANT = /\\[^\n]|[!^]?\[|\]|`+|%%|<!--|<(?=[A-Za-z])|\$\$?/g;
const NAME = /\[((?:[^[\]\\]|\\[^\n]){0,999})\]/y;
const LONGEST_NAME = 999;

/**
 * Brackets in code, comments, maths and tags pair with nothing.
 * @param {Excerpt} excerpt
 * @param {RegExpExecArray} opener
 */
function literalEnd({ text, scanner }, opener) {
  const { 0: typed, index } = opener;
  if (typed[0] === "`") return scanner.codeEnd(index, endOf(opener), true);
  if (typed[0] === "$") return scanner.mathsEnd(index);
  if (typed === "<") return index + (exec(TAG, text, index)?.[0].length ?? 1);
  return typed[0] === "\\" ? 0 : scanner.commentEnd(index);
}

/**
 * @param {InlineState} state
 * @param {number} start
 * @param {number} closedAt
 * @param {string} opener
 * @returns {Bracket | null}
 */
function linkAt({ text, note }, start, closedAt, opener) {
  const tail = tailAt(text, closedAt + 1, note.grammar.isMkDocs);
  if (tail) return { closedAt, end: tail.end, isLink: true, tail };
  if (opener === "^[" || text[start + 1] === "^") return null;
  /** @type {(name: string, end: number) => Bracket | null} */
  const named = (name, end) =>
    note.ask(isDefined, definitionName("link", name)) ? { closedAt, end, isLink: true } : null;
  const label = closedAt - start <= LONGEST_NAME ? text.slice(start + 1, closedAt) : "";
  const second = exec(NAME, text, closedAt + 1);
  if (second && second[1][0] !== "^") return named(second[1] || label, endOf(second));
  const own = named(label, closedAt + 1);
  if (own || !note.grammar.isMkDocs || !/\s/.test(text.charAt(closedAt + 1)) || /^x?$/i.test(label.trim())) return own;
  // MkDocs lets a line break or a space stand between the label and the name.
  const apart = exec(NAME, text, closedAt + 2);
  return apart && !/[([]/.test(text.charAt(endOf(apart))) ? named(apart[1], endOf(apart)) : null;
}

/** @param {InlineState} state */
function pair(state) {
  /** @type {Map<number, Bracket>} */
  const brackets = new Map();
  const opened = [];
  let [position, lastLink] = [state.position, -1];
  const search = () => exec(SIGNIFICANT, state.text, position);
  for (let match = search(); match; match = search()) {
    const [typed] = match;
    position = endOf(match);
    if (typed.endsWith("[") && typed[0] !== "\\") {
      const end = typed !== "^[" && wikilinkEnd(state, position - 1);
      if (end && typed === "[") lastLink = match.index;
      if (end) position = end;
      else opened.push({ start: position - 1, opener: typed });
    } else if (typed !== "]") position = literalEnd(state.excerpt, match) || position;
    else if (opened.length) {
      const [{ start, opener }] = opened.splice(-1);
      // A link cannot hold a link: the inner one counts.
      const link = (opener === "![" || lastLink < start) && linkAt(state, start, match.index, opener);
      brackets.set(start, link || { closedAt: match.index, end: position });
      if (link) position = link.end;
      if (link && opener !== "![") lastLink = start;
    }
  }
  return brackets;
}

/**
 * @param {InlineState} state
 * @param {number} position
 */
export function bracketAt(state, position) {
  if (state.text[position] !== "[" || state.depth >= DEEPEST) return null;
  state.run.brackets ??= pair(state);
  const bracket = state.run.brackets.get(position);
  return bracket && bracket.end <= state.text.length ? bracket : null;
}

// `[name]: destination "title"` and `[^name]: text`.
import { destinationEnd, titleEnd } from "../inline/destination.js";
import { inject, node } from "../nodes.js";
import { definitionName } from "../note.js";
import { endOf, exec, skip } from "../text.js";
import { blocksAfterMarker } from "./list.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { Node } from "../nodes.js" */
/** @import { BlockRule, BlockState } from "./state.js" */

const FOOTNOTE = /\[\^([^[\]\s][^[\]]*)\]:/y;
const LABEL = /\[((?:[^[\]\\]|\\.){0,999})(\]:|\\?$)/sy;

/** @type {BlockRule} It is read like a list item whose marker is the label. */
export function footnoteDefinition(state, line, end) {
  const label = state.match(FOOTNOTE, line);
  if (!label || state.isCode(line)) return null;
  return () => {
    state.note.definitions.push(definitionName("footnote", label[1]));
    const indent = state.indent + 4;
    const blocks = blocksAfterMarker(state, line, end, { start: skip(state.text, endOf(label)), indent }, { indent });
    const to = Math.max(state.line(line).end, blocks.at(-1)?.to ?? 0);
    return node("FootnoteDefinition", label.index, to, [node("FootnoteLabel", label.index, endOf(label)), ...blocks]);
  };
}

/**
 * The definition that starts the excerpt, if any, and whether further lines could change that.
 * @param {Excerpt} excerpt
 * @returns {{isCut: boolean, name?: string, found?: Node}}
 */
function parse(excerpt) {
  const { text } = excerpt;
  const label = exec(LABEL, text, 0);
  if (!label) return { isCut: false };
  const from = skip(text, endOf(label), " \t\n");
  const to = label[2] === "]:" && label[1].trim() ? destinationEnd(text, from) : 0;
  if (!to) return { isCut: from === text.length };
  /** @param {number} position */
  const endsLine = (position) => "\n".includes(text.charAt(skip(text, position))) || text[position - 1] === "\n";
  const titleFrom = skip(text, to, " \t\n");
  const titleTo = titleFrom > to ? titleEnd(text, titleFrom) : 0;
  const isCut = titleFrom === text.length || titleTo < 0;
  // The server does not fall back from an empty title to none.
  const hasTitle = titleTo > 0 && (endsLine(titleTo) || titleTo === titleFrom + 2);
  const end = hasTitle ? titleTo : to;
  if (!endsLine(end)) return { isCut };
  const parts = [
    excerpt.node("LinkLabel", 0, endOf(label) - 1),
    excerpt.node("LinkMark", endOf(label) - 1, endOf(label)),
    excerpt.node("URL", from, to),
    ...(hasTitle ? [excerpt.node("LinkTitle", titleFrom, titleTo)] : []),
  ];
  const { comments } = excerpt.masked(0, end);
  // A comment may reach from one part into the next.
  const whole = parts.filter((part) =>
    comments.every(({ from, to }) => to <= part.from || from >= part.to || (from >= part.from && to <= part.to)),
  );
  const found = inject(excerpt.node("LinkReference", 0, end, whole), comments);
  return { isCut, name: label[1], found };
}

/**
 * @param {BlockState} state
 * @param {number} line
 * @param {number} end
 */
function goesOn(state, line, end) {
  if (line >= end || state.isEmpty(line)) return false;
  return state.isCode(line) || state.line(line).indent < 0 || !state.interrupts("definition", line, end);
}

/** @type {BlockRule} */
export function linkDefinition(state, start, end) {
  if (state.isCode(start)) return null;
  // Twice as many lines are tried each time, so that neither a long title nor a long run of definitions costs much.
  for (let [last, wanted] = [start, 1]; ; wanted *= 2) {
    while (last + 1 < start + wanted && goesOn(state, last + 1, end)) last++;
    const { isCut, name, found } = parse(state.excerpt(state.line(start).start, state.line(last).end));
    if (isCut && last + 1 === start + wanted) continue;
    if (!name || !found) return null;
    return () => {
      state.note.definitions.push(definitionName("link", name));
      state.next = state.note.lineAt(found.to - 1) + 1;
      return found;
    };
  }
}

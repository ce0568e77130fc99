// A selection of whole lines takes their markers, ticks and heading levels along, and leaves those of the next line.

import { pastUnseen, stretchAt } from "../guard/markup.js";
import { isEmpty, isGap, isProse, nearestRow, rowAt } from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Row } from "./rows.js" */

/**
 * @typedef {object} Lines
 * @property {Row} first
 * @property {Row} last
 * @property {boolean} hasBreak Whether the selection goes on to the start of the next line.
 */

/**
 * @param {EditorState} state
 * @param {Span} [range]
 * @returns {Lines | null}
 */
export function wholeLines(state, { from, to } = state.selection.main) {
  if (from === to) return null;
  const [first, end] = [rowAt(state, from), rowAt(state, to)];
  if (isGap(first) || pastUnseen(state, from, false) > first.from) return null;
  // The later lines of a plain paragraph have nothing to take along.
  const isPlain = (/** @type {Row} */ row) => row.from === row.line.from;
  if (isPlain(first) && isPlain(end) && first.leaf && first.leaf.from < first.line.from) return null;
  const hasBreak = end.line.from > first.line.from && pastUnseen(state, to, false) <= end.from;
  const last = hasBreak ? nearestRow(state, end, -1) : end;
  if (!last || (!hasBreak && pastUnseen(state, to, true) < last.to)) return null;
  const isOwn = (/** @type {Row} */ row) => isProse(row) && row.levels.every(({ kind }) => kind !== "footnote");
  const isClosed = stretchAt(state, from).from === first.line.from && stretchAt(state, last.to).to === last.line.to;
  return isOwn(first) && isOwn(last) && isClosed ? { first, last, hasBreak } : null;
}

/**
 * What is written over whole lines leaves their last line break, so that the next line stays what it is.
 * @param {EditorState} state
 * @param {Span} range
 */
export function withoutBreak(state, range) {
  const lines = wholeLines(state, range);
  return lines?.hasBreak && !isEmpty(lines.last) ? { from: range.from, to: lines.last.to } : range;
}

/**
 * Whether the lines have a callout's title without all of its text, so that the callout stays behind.
 * @param {Pick<Lines, "first" | "last">} lines
 */
export const leavesCallout = ({ first, last }) =>
  first.kind === "title" && first.levels[first.levels.length - 1].node.to > last.line.to;

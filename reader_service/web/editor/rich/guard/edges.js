// Decides what a deletion may take at the edges of lines and boxes.
import { enclosing, topBlock } from "../tree.js";
import { holding, markupIn, nextSeen, pastUnseen, stretchAt, textStart } from "./markup.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Markup } from "./markup.js" */

/**
 * The fences and other blocks of markup that a range touches but may not take.
 * @param {EditorState} state
 * @param {Span} range
 */
export function wallsIn(state, range) {
  /** @param {Span} span */
  const isCovered = ({ from, to }) => range.from <= from && range.to >= to;
  /** @param {Markup} wall A box that is never closed reaches as far as its block. */
  const otherEnd = (wall) =>
    wall.partner ?? { from: wall.from, to: (wall.role === "openFence" && topBlock(state, wall.from)?.to) || wall.to };
  return markupIn(state, range.from, range.to).filter(
    (markup) => markup.block && !(isCovered(markup) && isCovered(otherEnd(markup))),
  );
}

/**
 * Markup at the end of a line stays while the line ends there, and a prefix goes when its line is joined to another.
 * @param {EditorState} state
 * @param {Span} range
 * @returns {Span}
 */
function withinText(state, range) {
  const { from } = range;
  const cut = markupIn(state, range.to).find(({ role, block, to }) => role === "mark" && !block && to > range.to);
  const to = Math.max(from, cut?.from ?? range.to);
  const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(to)];
  if (first.number === last.number) {
    const isWhole = from === 0 && to === state.doc.length && !state.selection.main.empty;
    if (isWhole) return { from, to };
    const end = pastUnseen(state, to, false, ({ role, block }) => role === "mark" && !block);
    const start = Math.max(from, textStart(state, from));
    return { from: start, to: Math.max(start, from === to ? to : end) };
  }
  const ending = markupIn(state, from).find((markup) => markup.role === "mark" && markup.to === from && !markup.block);
  const start = ending && !/\^[\w-]+\s*$/.test(state.sliceDoc(ending.from, from)) ? ending.from : from;
  return { from: start, to: start === first.from && to === last.from ? to : Math.max(to, textStart(state, to)) };
}

/**
 * The text of a table's cell is never joined to other text, so a pair that is cut there is closed in its own cell.
 * @param {EditorState} state
 * @param {Span} range
 * @returns {Span[]}
 */
function apartAtCells(state, { from, to }) {
  const [first, last] = [from, to].map((end) =>
    holding(stretchAt(state, end).pairs, end).length ? enclosing(state, ["TableCell"], end) : null,
  );
  const head = first && first.to < to ? [{ from, to: first.to }] : [];
  const tail = last && last.from > from ? [{ from: last.from, to }] : [];
  const middle = { from: head.length ? head[0].to + 1 : from, to: tail.length ? tail[0].from - 1 : to };
  return [...head, ...(middle.from <= middle.to ? [middle] : []), ...tail];
}

/**
 * The parts of a range that may go: all of it but the walls, and the line breaks that keep text off them.
 * @param {EditorState} state
 * @param {Span} range
 * @returns {Span[]}
 */
export function removable(state, range) {
  const { doc } = state;
  /** @type {Span[]} */
  const parts = [];
  let { from } = range;
  for (const wall of wallsIn(state, range)) {
    let to = doc.lineAt(wall.from).from - 1;
    if (wall.role !== "closeFence" && to > from && doc.lineAt(to).length === 0) to--;
    if (from <= to) parts.push({ from, to });
    from = doc.lineAt(wall.to).to + 1;
    if (wall.role !== "openFence" && from < range.to && doc.lineAt(from).length === 0) from++;
    if (from <= doc.length) from = textStart(state, from);
  }
  if (from <= range.to) parts.push({ from, to: range.to });
  return parts.flatMap((part) => apartAtCells(state, withinText(state, part)));
}

/**
 * What Backspace or Delete means by a range: if none of it is in sight, the next thing that is.
 * @param {EditorState} state
 * @param {Span} range
 * @param {boolean} forward
 * @returns {Span}
 */
export function seenRange(state, range, forward) {
  const [from, to] = [pastUnseen(state, range.from, true), pastUnseen(state, range.to, false)];
  if (from >= to) return nextSeen(state, forward ? range.to : range.from, forward);
  return { from, to };
}

/**
 * The caret's line with one of its line breaks, if it is empty and is not the only place to stand beside a wall.
 * @param {EditorState} state
 * @returns {Span | null}
 */
export function spareLine(state) {
  const { from, length } = state.doc.lineAt(state.selection.main.head);
  if (length || from === state.doc.length) return null;
  const walls = markupIn(state, Math.max(0, from - 1), from + 1).filter(({ block }) => block);
  return walls.length === 1 && walls[0].role !== "widget" ? { from, to: from + 1 } : null;
}

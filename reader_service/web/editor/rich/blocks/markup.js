// Rewrites the markup that begins a line.
import { closingMarks, isGap, prefixOf } from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Edit } from "./edit.js" */
/** @import { Row } from "./rows.js" */

/**
 * Puts other markup in the place of a row's `#`s or box, and gives a blank row the whole prefix of its containers.
 * @param {Edit} edit
 * @param {Row} row
 * @param {string} markup
 */
export function setMarkup(edit, row, markup) {
  const { line, start, from, levels } = row;
  const isShort = isGap(row) || levels.some((level) => level.from === level.to);
  const space = /\S/.test(edit.state.sliceDoc(start - 1, start)) && start > line.from && markup ? " " : "";
  if (isShort) edit.replace(line.from, from, prefixOf(row) + markup);
  else edit.replace(start, from, space + markup);
  const closing = closingMarks(edit.state, row);
  if (closing && closing.from <= line.to) edit.replace(closing.from, closing.to);
}

/**
 * Keeps text that comes to begin a line from being read as a heading, an item or a quote.
 * @param {Edit} edit
 * @param {number} position
 */
export function keepLiteral(edit, position) {
  const rest = edit.state.sliceDoc(position, edit.state.doc.lineAt(position).to);
  const found = /^(?:\d{1,9}(?=[.)](?:\s|$))|(?=>|(?:#{1,6}|[-+*])(?:\s|$)|(?:-+|=+)\s*$))/.exec(rest);
  if (found) edit.replace(position + found[0].length, position + found[0].length, "\\");
}

/**
 * Gives a numbered item another number.
 * @param {Edit} edit
 * @param {SyntaxNode | null | undefined} item
 * @param {number} number
 */
export function renumber(edit, item, number) {
  const mark = item?.parent?.name === "OrderedList" && item.firstChild;
  if (mark) edit.replace(mark.from, mark.to - 1, String(number));
}

/**
 * @param {EditorState} state
 * @param {SyntaxNode} item
 */
export const markerOf = (state, { firstChild }) => (firstChild ? state.sliceDoc(firstChild.from, firstChild.to) : "");

/**
 * The marker for an item after this one. A list that repeats one number goes on doing so.
 * @param {EditorState} state
 * @param {SyntaxNode} item
 */
export function nextMarker(state, item) {
  const marker = markerOf(state, item);
  const [first, second] = item.parent?.getChildren("ListItem") ?? [];
  const repeats = second && markerOf(state, first) === marker && markerOf(state, second) === marker;
  return repeats ? marker : following(marker);
}

/** @param {string} marker */
export const following = (marker) => marker.replace(/\d+/, (number) => String(Number(number) + 1));

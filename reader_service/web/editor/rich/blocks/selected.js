// Where the selection is among the rows.
import { pastUnseen } from "../guard/markup.js";
import { closingMarks, isGap, itemOf, rowsIn } from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Row } from "./rows.js" */

/** @type {WeakMap<EditorState, Row[]>} Each button of the toolbar asks, after every key. */
const known = new WeakMap();

/**
 * Without blank lines, unless the caret is on one, and without a last line that the selection only reaches.
 * @param {EditorState} state
 */
export function selectedRows(state) {
  let rows = known.get(state);
  if (!rows) {
    const { from, to } = state.selection.main;
    const all = rowsIn(state, from, to);
    if (all.length > 1 && to <= all[all.length - 1].from) all.pop();
    rows = all.filter((row) => !isGap(row) && (closingMarks(state, row)?.from ?? Infinity) >= row.line.from);
    if (!rows.length) rows = [all[0]];
    known.set(state, rows);
  }
  return rows;
}

/**
 * Those of them that can be made a heading or an item.
 * @param {EditorState} state
 */
export const selectedText = (state) =>
  selectedRows(state).filter(({ kind }) => ["blank", "text", "heading"].includes(kind));

/**
 * The items whose own text these rows are, each once.
 * @param {Row[]} rows
 */
export const itemsOf = (rows) => [
  ...new Map(rows.flatMap((row) => itemOf(row) ?? []).map((item) => [item.node.from, item])).values(),
];

/** @type {(state: EditorState, row: Row) => boolean} Whether nothing in sight lies before the caret. */
export const isAtStart = (state, row) => pastUnseen(state, state.selection.main.head, false) <= row.from;

/** @type {(state: EditorState, row: Row) => boolean} */
export const isAtEnd = (state, row) => pastUnseen(state, state.selection.main.head, true) >= row.to;

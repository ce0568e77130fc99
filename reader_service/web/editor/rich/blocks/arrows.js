// The caret passes over the blank line that parts two blocks, which is a space and no line to the author.
import { EditorSelection } from "@codemirror/state";

import { isGap, isProse, parts, rowAbove, rowAt, rowBelow } from "./rows.js";
import { isAtStart } from "./selected.js";

/** @import { EditorState, SelectionRange } from "@codemirror/state" */
/** @import { EditorView, KeyBinding } from "@codemirror/view" */

/**
 * The row beyond the parting line at a position. Beside a box or a table that line is the place to write, so it stays.
 * @param {EditorState} state
 * @param {number} position
 * @param {boolean} forward
 */
export function pastParting(state, position, forward) {
  const start = rowAt(state, position);
  /** @type {typeof start | null} */
  let row = start;
  while (row && isGap(row) && parts(rowAbove(state, row), rowBelow(state, row)))
    row = (forward ? rowBelow : rowAbove)(state, row);
  return row && row !== start && row.kind !== "other" ? row : null;
}

/**
 * @param {EditorView} view
 * @param {SelectionRange} range
 */
function select(view, range) {
  view.dispatch({ selection: EditorSelection.create([range]), scrollIntoView: true, userEvent: "select" });
  return true;
}

/** @param {boolean} forward */
const move = (forward) => (/** @type {EditorView} */ view) => {
  const { main } = view.state.selection;
  let next = view.moveVertically(main, forward);
  const row = main.empty && pastParting(view.state, next.head, forward);
  if (!row) return false;
  while (forward ? next.head < row.line.from : next.head > row.line.to) {
    const further = view.moveVertically(next, forward);
    if (further.head === next.head) break;
    next = further;
  }
  return select(view, next);
};

/**
 * From the start of a line, the selection grows by whole lines, however far each is moved in.
 * @param {boolean} forward
 */
const extend = (forward) => (/** @type {EditorView} */ view) => {
  const { state } = view;
  const { main } = state.selection;
  const [here, there] = [rowAt(state), rowAt(state, view.moveVertically(main, forward).head)];
  const isByLines = isProse(here) && !isGap(here) && isAtStart(state, here) && isProse(there);
  if (!isByLines || there.line.from === here.line.from) return false;
  return select(view, EditorSelection.range(main.anchor, there.from));
};

/** @type {KeyBinding[]} */
export const arrows = [
  { key: "ArrowUp", run: move(false), shift: extend(false) },
  { key: "ArrowDown", run: move(true), shift: extend(true) },
];

// Where the browser's own handling of a grid needs help.
import { EditorView } from "@codemirror/view";

import { INPUT_METHOD_KEY } from "../input-method.js";
import { caretPlace, gridAt, missingColumn, select } from "./caret.js";
import { fillRow } from "./guard.js";

/**
 * @param {Event} event
 * @param {EditorView} view
 */
function pointedAt({ target }, view) {
  const cell = target instanceof Element ? target.closest(".surface-cell") : null;
  if (!(cell instanceof HTMLElement) || !cell.parentElement) return null;
  const position = view.posAtDOM(cell.parentElement);
  const grid = gridAt(view.state, position);
  return grid ? { grid, row: grid.rowAt(position), column: Number(cell.dataset.column) } : null;
}

/**
 * The browser would move the text of one cell into another.
 * @param {EditorView} view
 */
function spansCells({ state }) {
  const { from, to } = state.selection.main;
  const [first, last] = [from, to].map((end) => gridAt(state, end)?.placeAt(end));
  return first?.grid !== last?.grid || first?.row !== last?.row || first?.column !== last?.column;
}

/**
 * The cell must be ready before an input method writes in it.
 * @param {EditorView} view
 */
function prepareCell(view) {
  const { state } = view;
  const place = caretPlace(state);
  if (state.readOnly) return;
  if (place && state.field(missingColumn) !== null) view.dispatch({ ...fillRow(place), userEvent: "input.type" });
  else if (spansCells(view)) view.dispatch({ ...state.replaceSelection(""), userEvent: "delete.selection" });
  // Undo is not filtered, and may have left the caret beyond a pipe.
  else if (place) view.dispatch({ selection: state.selection });
}

export const events = EditorView.domEventHandlers({
  // A cell without text has nothing that the caret could be placed by, and a third click would select the row.
  mousedown(event, view) {
    const place = event.shiftKey || event.button ? null : pointedAt(event, view);
    const cell = place?.grid.row(place.row).cells[place.column];
    if (!place || (cell && place.grid.text(cell).trim() && event.detail < 3)) return false;
    view.dispatch(select(place, "all"));
    view.focus();
    return true;
  },
  // A tap beside the text can land after the hidden pipe.
  click(event, view) {
    const [place, caret] = [pointedAt(event, view), caretPlace(view.state)];
    const isOff = place && (place.row !== caret?.row || place.column !== caret.column);
    if (isOff && view.state.selection.main.empty && view.hasFocus) view.dispatch(select(place));
  },
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.readOnly || !spansCells(view)) return false;
    view.dispatch({ ...view.state.replaceSelection(data), scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
  // Chromium counts the characters before the caret ahead of `compositionstart`, and the key comes earlier still.
  keydown: ({ keyCode }, view) => void (keyCode === INPUT_METHOD_KEY && !view.compositionStarted && prepareCell(view)),
  compositionstart: (_event, view) => prepareCell(view),
});

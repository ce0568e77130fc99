// Where the browser's own handling of a grid needs help.
import { EditorView } from "@codemirror/view";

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

export const events = EditorView.domEventHandlers({
  // A cell without text has nothing that the caret could be placed by.
  mousedown(event, view) {
    const place = event.shiftKey || event.button ? null : pointedAt(event, view);
    const cell = place?.grid.row(place.row).cells[place.column];
    if (!place || (cell && place.grid.text(cell).trim())) return false;
    view.dispatch(select(place));
    view.focus();
    return true;
  },
  // A press beside the text can land after the hidden pipe.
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
  // The cell must be ready before the input method writes in it.
  compositionstart(_event, view) {
    const { state } = view;
    const missing = state.field(missingColumn) !== null && caretPlace(state);
    if (state.readOnly) return;
    if (missing) view.dispatch({ ...fillRow(missing), userEvent: "input.type" });
    else if (spansCells(view)) view.dispatch({ ...state.replaceSelection(""), userEvent: "delete.selection" });
    // Undo is not filtered, and may have left the caret beyond a pipe.
    else if (caretPlace(state)) view.dispatch({ selection: state.selection });
  },
});

// The keys within a table.
import { Prec } from "@codemirror/state";
import { Direction, keymap } from "@codemirror/view";

import { isBlank } from "../../prefixes.js";
import { nextTypedRow } from "./by-hand.js";
import { caretPlace, gridAt, neighbour, outside, select } from "./caret.js";
import { addRow, apply, deleteRow, moveRow, writeBelow } from "./structure.js";

/** @import { TransactionSpec } from "@codemirror/state" */
/** @import { Command, EditorView, KeyBinding } from "@codemirror/view" */
/** @import { Place } from "./grid.js" */
/** @import { Edit } from "./structure.js" */

/**
 * @param {(view: EditorView, place: Place) => unknown} run It returns false to leave the key to others.
 * @returns {Command}
 */
const inCell = (run) => (view) => {
  const place = caretPlace(view.state);
  return place !== null && run(view, place) !== false;
};

/**
 * @param {EditorView} view
 * @param {TransactionSpec} spec
 */
const go = (view, spec) => view.dispatch({ ...spec, scrollIntoView: true });

/**
 * @param {EditorView} view
 * @param {Place} place
 * @param {Edit} edit
 */
function change(view, { grid }, edit) {
  if (!view.state.readOnly) apply(view, grid, edit);
}

/**
 * What the cell shows. A missing cell is an empty one at the row's end.
 * @param {Place} place
 */
function shown({ grid, row, column }) {
  const { cells, to } = grid.row(row);
  return column < cells.length ? grid.shown(cells[column]) : { from: to, to };
}

/**
 * @param {Place} place
 * @param {boolean} forward
 */
function isAtEdge(place, forward) {
  const { empty, head } = place.grid.state.selection.main;
  return empty && (forward ? head >= shown(place).to : head <= shown(place).from);
}

/**
 * @param {EditorView} view
 * @param {Place} place
 * @param {boolean} forward
 */
function leave(view, { grid }, forward) {
  const anchor = outside(grid, forward);
  if (anchor !== null) go(view, { selection: { anchor }, userEvent: "select" });
  return anchor !== null;
}

/** @param {boolean} forward */
const tab = (forward) =>
  inCell((view, place) => {
    if (view.state.readOnly) return false;
    const next = neighbour(place, forward);
    if (next) return go(view, select(next, "all"));
    return forward
      ? change(view, place, addRow({ ...place, column: 0 }, place.row + 1))
      : void leave(view, place, false);
  });

const enter = inCell((view, place) => {
  const { grid, row, column } = place;
  if (row + 1 < grid.height) return go(view, select({ grid, row: row + 1, column: Math.min(column, grid.width - 1) }));
  const isEmpty = row > 0 && grid.row(row).cells.every((cell) => !grid.text(cell).trim());
  return change(view, place, isEmpty ? writeBelow(place, true) : addRow(place, row + 1));
});

const lineBreak = inCell((view) => {
  if (!view.state.readOnly) go(view, { ...view.state.replaceSelection("<br>"), userEvent: "input" });
});

/** @param {boolean} right */
const sideways = (right) =>
  inCell((view, place) => {
    const { node } = view.domAtPos(view.state.selection.main.head);
    const table = (node instanceof Element ? node : node.parentElement)?.closest(".surface-table");
    const forward = right === (table ? table.matches(":dir(ltr)") : view.textDirection === Direction.LTR);
    if (!isAtEdge(place, forward)) return false;
    const next = neighbour(place, forward);
    return next ? go(view, select(next, forward ? "start" : "end")) : void leave(view, place, forward);
  });

/**
 * Goes to the next line of the cell, or else to the cell in the next row, as near to straight on as it can.
 * @param {boolean} down
 */
const upright = (down) =>
  inCell((view, place) => {
    const { grid, column } = place;
    const { head, assoc } = view.state.selection.main;
    const caret = view.coordsAtPos(head, assoc || 1);
    /** @type {(target: Place, y: number) => void} */
    const goAt = (target, y) => {
      const [{ from, to }, found] = [shown(target), view.posAtCoords({ x: caret?.left ?? 0, y }, false)];
      go(view, from < to ? { selection: { anchor: Math.max(from, Math.min(found, to)) } } : select(target));
    };
    const edge = down ? view.coordsAtPos(shown(place).to, -1) : view.coordsAtPos(shown(place).from, 1);
    if (caret && edge && (down ? edge.top >= caret.bottom : edge.bottom <= caret.top)) {
      const step = view.defaultLineHeight * 0.6;
      goAt(place, down ? caret.bottom + step : caret.top - step);
      if (view.state.selection.main.head !== head) return;
    }
    const row = place.row + (down ? 1 : -1);
    if (row < 0 || row >= grid.height) return leave(view, place, down);
    const target = { grid, row, column: Math.min(column, grid.columns(row) - 1) };
    const near = down ? view.coordsAtPos(shown(target).from, 1) : view.coordsAtPos(shown(target).to, -1);
    return near ? goAt(target, (near.top + near.bottom) / 2) : go(view, select(target));
  });

/**
 * @param {"from" | "to"} end
 * @param {boolean} extend
 */
const toEdge = (end, extend) =>
  inCell((view, place) => {
    const head = shown(place)[end];
    go(view, { selection: { anchor: extend ? view.state.selection.main.anchor : head, head } });
  });

/**
 * At a cell's edge there is nothing to delete. Next to a table the caret goes in, since the two cannot be joined.
 * @param {boolean} forward
 * @returns {Command}
 */
const erase = (forward) => (view) => {
  const { state } = view;
  const place = caretPlace(state);
  if (place) return isAtEdge(place, forward);
  const { empty, head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const number = line.number + (forward ? 2 : -2);
  if (!empty || head !== (forward ? line.to : line.from) || number < 1 || number > state.doc.lines) return false;
  const isParted = !isBlank(line.text) && isBlank(state.doc.line((line.number + number) / 2).text);
  const grid = isParted && gridAt(state, state.doc.line(number).from);
  if (grid) go(view, select(grid.placeAt(forward ? grid.from : grid.to), forward ? "start" : "end"));
  return Boolean(grid);
};

/** @param {number} step */
const shiftRow = (step) =>
  inCell((view, place) => {
    const target = place.row + step;
    if (target >= 0 && target < place.grid.height) change(view, place, moveRow(place, target));
  });

/** @type {KeyBinding[]} */
const KEYS = [
  { key: "Tab", run: tab(true), shift: tab(false) },
  { key: "Enter", run: (view) => nextTypedRow(view) || enter(view), shift: lineBreak },
  { key: "Mod-Enter", run: inCell((view, place) => change(view, place, writeBelow(place))) },
  { key: "ArrowLeft", run: sideways(false) },
  { key: "ArrowRight", run: sideways(true) },
  { key: "Home", run: toEdge("from", false), shift: toEdge("from", true) },
  { key: "End", run: toEdge("to", false), shift: toEdge("to", true) },
  { key: "Backspace", run: erase(false), shift: erase(false) },
  { key: "Delete", run: erase(true) },
  // CodeMirror's own commands for whole lines would move, copy, indent or delete a row's markup as text.
  ...["Mod-[", "Mod-]"].map((key) => ({ key, run: inCell(() => {}) })),
  { key: "Alt-ArrowUp", run: shiftRow(-1), shift: inCell(() => {}) },
  { key: "Alt-ArrowDown", run: shiftRow(1), shift: inCell(() => {}) },
  {
    key: "Shift-Mod-k",
    run: inCell((view, place) => void (place.grid.height > 1 && change(view, place, deleteRow(place)))),
  },
];

// These come before the keys that lead to the note's margins, which take over where the table has no line beyond it.
const UPRIGHT = [
  { key: "ArrowUp", run: upright(false) },
  { key: "ArrowDown", run: upright(true) },
];

export const keys = [keymap.of(KEYS), Prec.high(keymap.of(UPRIGHT))];

// Which cell the caret is in. It stands only in a cell's text, or in a cell that a short row lacks.
import { EditorSelection, EditorState, StateEffect, StateField } from "@codemirror/state";

import { isBlank } from "../../prefixes.js";
import { topBlock } from "../tree.js";
import { typedLine } from "./by-hand.js";
import { gridsIn } from "./grid.js";

/** @import { StateEffectType, Transaction, TransactionSpec } from "@codemirror/state" */
/** @import { Grid, Place } from "./grid.js" */

/** @type {StateEffectType<number | null>} */
const enterMissing = StateEffect.define();

/**
 * Moving the caret changes no text, so for a missing cell it waits at the row's end until something is written.
 * @type {StateField<number | null>}
 */
export const missingColumn = StateField.define({
  create: () => /** @type {number | null} */ (null),
  update(old, { effects, docChanged, startState, newSelection }) {
    for (const effect of effects) if (effect.is(enterMissing)) return effect.value;
    return docChanged || !newSelection.eq(startState.selection) ? null : old;
  },
});

/**
 * The table that is drawn at the position.
 * @param {EditorState} state
 * @param {number} position
 * @returns {Grid | undefined}
 */
export function gridAt(state, position) {
  const [grid] = gridsIn(state, position);
  const isTyped = state.field(typedLine, false) === state.doc.lineAt(position).from;
  return isTyped || grid?.isAside(position) ? undefined : grid;
}

/**
 * @param {EditorState} state
 * @returns {Place | null}
 */
export function caretPlace(state) {
  const { head } = state.selection.main;
  const place = gridAt(state, head)?.placeAt(head);
  return place ? { ...place, column: state.field(missingColumn, false) ?? place.column } : null;
}

/**
 * @param {Place} place
 * @param {"start" | "end" | "all"} [where]
 * @returns {TransactionSpec}
 */
export function select({ grid, row, column }, where = "end") {
  const { cells, to: end } = grid.row(row);
  if (column >= cells.length)
    return { selection: EditorSelection.create([EditorSelection.cursor(end, -1)]), effects: enterMissing.of(column) };
  const { from, to } = grid.content(cells[column]);
  const selection = { anchor: where === "end" ? to : from, head: where === "start" ? from : to };
  // The same place in the text may have stood for a missing cell.
  return { selection, effects: enterMissing.of(null) };
}

/**
 * The next cell in the order of reading, or the one before.
 * @param {Place} place
 * @param {boolean} forward
 * @returns {Place | null}
 */
export function neighbour({ grid, row, column }, forward) {
  if (forward && column + 1 < grid.columns(row)) return { grid, row, column: column + 1 };
  if (forward) return row + 1 < grid.height ? { grid, row: row + 1, column: 0 } : null;
  if (column) return { grid, row, column: column - 1 };
  return row ? { grid, row: row - 1, column: grid.columns(row - 1) - 1 } : null;
}

/**
 * The nearest place outside the table, if the note has one on that side.
 * @param {Grid} grid
 * @param {boolean} forward
 */
export function outside({ from, to, state }, forward) {
  const { doc } = state;
  if (forward ? to === doc.length : from === 0) return null;
  const line = doc.lineAt(forward ? to + 1 : from - 1);
  const further = line.number + (forward ? 1 : -1);
  const next = isBlank(line.text) && further >= 1 && further <= doc.lines ? doc.line(further) : line;
  if (topBlock(state, next.from)?.name === "Frontmatter") return next === line ? null : line.to;
  return forward ? next.from : next.to;
}

/**
 * Where an end of the selection may stand.
 * @param {Transaction} transaction
 * @param {number} position
 * @param {number | null} origin Where a key moved it from.
 */
function settle({ state, startState, docChanged }, position, origin) {
  const grid = gridAt(state, position);
  if (!grid) return position;
  const place = grid.placeAt(position);
  const cell = grid.row(place.row).cells[place.column];
  const room = docChanged ? cell : (gridAt(startState, position) ?? grid).shown(cell);
  if (position >= room.from && position <= room.to) return position;
  const { from, to } = grid.content(cell);
  const nearest = Math.max(from, Math.min(position, to));
  const forward = position > nearest;
  if (origin === null || origin < room.from || origin > room.to) return nearest;
  let next = neighbour(place, forward);
  while (next && next.column >= grid.row(next.row).cells.length) next = neighbour(next, forward);
  if (!next) return outside(grid, forward) ?? nearest;
  return grid.content(grid.row(next.row).cells[next.column])[forward ? "from" : "to"];
}

export const keepCaretInCells = EditorState.transactionFilter.of((transaction) => {
  const { startState, docChanged, selection } = transaction;
  if (!docChanged && !selection) return transaction;
  const { state } = transaction;
  const { main } = state.selection;
  const grid = gridAt(state, main.head) ?? gridAt(state, main.anchor);
  if (!grid || state.field(missingColumn, false) !== null) return transaction;
  // A selection that holds the whole table takes it along.
  if (main.from <= grid.row(0).from && main.to >= grid.to) return transaction;

  const byKey = !docChanged && transaction.isUserEvent("select") && !transaction.isUserEvent("select.pointer");
  const head = settle(transaction, main.head, byKey ? startState.selection.main.head : null);
  const anchor = main.empty ? head : settle(transaction, main.anchor, null);
  // With no padding before it, a caret that leaned back would be drawn in the cell before.
  const leansOut = main.empty && main.assoc < 0 && state.sliceDoc(head - 1, head) === "|";
  if (head === main.head && anchor === main.anchor && !leansOut) return transaction;
  const range = anchor === head ? EditorSelection.cursor(head, 1) : EditorSelection.range(anchor, head);
  return [transaction, { selection: EditorSelection.create([range]), sequential: true }];
});

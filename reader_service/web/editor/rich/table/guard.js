// Confines any edit to the text of cells, whichever key or control made it.
import { ChangeSet, EditorSelection, EditorState, Transaction } from "@codemirror/state";

import { isDirectEdit, listed } from "../../changes.js";
import { typedLine } from "./by-hand.js";
import { caretPlace, missingColumn, select } from "./caret.js";
import { mend, unpair } from "./escape.js";
import { gridsIn } from "./grid.js";
import { keepApart } from "./margins.js";
import { reshapes } from "./reshapes.js";
import { cellsOf, rewrite } from "./rows.js";

/** @import { TransactionSpec } from "@codemirror/state" */
/** @import { Grid, Place } from "./grid.js" */
/** @import { Change } from "../../changes.js" */
/** @typedef {Change & {place?: Place}} Piece */

/**
 * Whether the change is meant for the table as a whole: it is removed, replaced, quoted or indented.
 * @param {Grid} grid
 * @param {Change} change
 * @param {boolean} isTyped
 */
function isWhole(grid, { from, to }, isTyped) {
  const [header, last] = [grid.row(0), grid.row(grid.height - 1)];
  const isAll = from === 0 && to === grid.state.doc.length;
  if (!isTyped) return from <= grid.rule.to && to >= grid.rule.from - grid.prefix.length;
  return from <= header.from && to >= grid.to && (isAll || from < header.cells[0].from || to > last.to);
}

/**
 * What is left of a change where it may not touch the table's markup.
 * @param {Grid} grid
 * @param {Piece} change
 * @param {boolean} isTyped
 * @returns {Piece[]}
 */
function confine(grid, change, isTyped) {
  const { from, to, insert } = change;
  if (change.place || to < grid.from || from > grid.to) return [change];
  const first = grid.placeAt(Math.max(from, grid.from));
  const row = grid.row(first.row);
  const isBefore = to === grid.from && (from < to || (!isTyped && insert.endsWith("\n")));
  const isAfter = from === grid.to && (from < to || (insert.startsWith("\n") && (row.closed || !isTyped)));
  // Such as the number of a list item that the table begins.
  const isPrefix = !isTyped && from >= grid.from && to < row.from;
  const isAside = grid.isAside(from) && grid.isAside(to) && grid.rowAt(to) === first.row;
  if (isBefore || isAfter || isPrefix || isAside) return [change];
  // Such as a footnote's mark in the last cell, with its text after the table.
  const below = !isTyped && to === grid.to ? insert.indexOf("\n") : -1;
  if (below > 0) {
    const inside = confine(grid, { from, to, insert: insert.slice(0, below) }, isTyped);
    return [...inside, { from: to, to, insert: insert.slice(below) }];
  }

  /** @type {Piece[]} */
  const pieces = from < grid.from ? [{ from, to: grid.from, insert }] : [];
  for (let index = first.row, last = grid.rowAt(Math.min(to, grid.to)); index <= last; index++) {
    for (const [column, cell] of grid.row(index).cells.entries()) {
      const shown = grid.shown(cell);
      const [start, end] = [from, to].map((at) => Math.max(shown.from, Math.min(at, shown.to)));
      const isFirst = from >= grid.from && index === first.row && column === first.column;
      const text = isFirst && (isTyped || from >= cell.from) ? insert : "";
      if (start < end || text) pieces.push({ from: start, to: end, insert: text, place: { grid, row: index, column } });
    }
  }
  return to > grid.to ? [...pieces, { from: grid.to, to, insert: "" }] : pieces;
}

/**
 * Gives the row the cells that it lacks up to the caret's, and puts the caret there.
 * @param {Place} place
 */
export function fillRow({ grid, row, column }) {
  const changes = rewrite(grid, grid.row(row), cellsOf(grid, grid.row(row), column + 1));
  const [filled] = gridsIn(grid.state.update({ changes, filter: false }).state, grid.from);
  return { changes, ...select({ grid: filled, row, column }), annotations: reshapes.of(true) };
}

/**
 * @param {Transaction} transaction
 * @returns {TransactionSpec}
 */
function likeness(transaction) {
  const { effects, scrollIntoView } = transaction;
  return { effects, scrollIntoView, userEvent: transaction.annotation(Transaction.userEvent) };
}

/**
 * @param {Transaction} transaction
 * @param {Place} place
 * @returns {TransactionSpec}
 */
function writeMissing(transaction, place) {
  const { startState, newSelection } = transaction;
  const fill = startState.update({ ...fillRow(place), filter: false });
  const [old, now] = [startState.selection.main.head, fill.newSelection.main.head];
  const moved = (/** @type {number} */ at) => (at === old ? now : fill.changes.mapPos(at));
  const changes = listed(transaction.changes, { individual: true }).map(({ from, to, insert }) =>
    from <= old && to >= old ? { from: now, insert } : { from: moved(from), to: moved(to), insert },
  );
  const written = fill.state.update({ changes, filter: false }).newDoc.length;
  const shifted = (/** @type {number} */ at) => Math.min(written, Math.max(at, old) + now - old);
  const selection = { anchor: shifted(newSelection.main.anchor), head: shifted(newSelection.main.head) };
  const write = fill.state.update({ ...likeness(transaction), changes, selection });
  return { ...likeness(write), changes: fill.changes.compose(write.changes), selection: write.newSelection };
}

export const keepGrid = EditorState.transactionFilter.of((transaction) => {
  const { startState: state } = transaction;
  if (!transaction.docChanged || transaction.annotation(reshapes) || transaction.annotation(Transaction.remote)) {
    return transaction;
  }
  const asked = listed(transaction.changes, { individual: true });
  const { head } = state.selection.main;
  const typed = state.field(typedLine);
  if (typed !== null && asked.every(({ from, to }) => from >= typed && to <= state.doc.lineAt(typed).to)) {
    return transaction;
  }
  const missing = state.field(missingColumn) !== null && caretPlace(state);
  if (missing && asked.some(({ from, to, insert }) => from <= head && to >= head && /^[^\n]/.test(insert))) {
    return writeMissing(transaction, missing);
  }

  const isTyped = isDirectEdit(transaction);
  const near = asked.flatMap(({ from, to }) => {
    const [above, below] = [state.doc.lineAt(from).from - 1, state.doc.lineAt(to).to + 1];
    return gridsIn(state, Math.max(0, above), Math.min(below, state.doc.length));
  });
  const grids = [...new Set(near)].filter((grid) => !asked.some((change) => isWhole(grid, change, isTyped)));
  if (!grids.length) return transaction;

  /** @type {Piece[]} */
  let pieces = asked;
  for (const grid of grids) pieces = pieces.flatMap((piece) => confine(grid, piece, isTyped));
  const changes = state.changes(pieces);
  const doc = changes.apply(state.doc);
  const isIntact = doc.eq(transaction.newDoc);
  const places = [...new Map(pieces.flatMap(({ place }) => (place ? [[cellKey(place), place]] : []))).values()];
  const mended = grids.flatMap((grid) => {
    const lines = linesOf(grid, pieces, changes);
    const inCells = places.flatMap((place) => (place.grid === grid ? mend(place, changes, doc, lines) : []));
    return [...inCells, ...keepApart(grid, changes, doc, lines)];
  });
  let fixes = ChangeSet.of(mended, doc.length, "\n");
  const [soFar, mendedDoc] = [changes.compose(fixes), fixes.apply(doc)];
  const escapes = places.flatMap((place) => unpair(place, soFar, mendedDoc));
  fixes = fixes.compose(ChangeSet.of(escapes, mendedDoc.length));
  if (isIntact && fixes.empty) return transaction;

  const start = pieces.find(({ insert }) => insert) ?? pieces[0];
  const caret = start ? changes.mapPos(start.from, -1) + start.insert.length : head;
  const selection = isIntact ? transaction.newSelection : EditorSelection.single(caret);
  const spec = { changes: fixes, selection: selection.map(fixes), sequential: true };
  return [isIntact ? transaction : { ...likeness(transaction), changes }, spec];
});

/** @param {Place} place */
const cellKey = ({ grid, row, column }) => grid.row(row).cells[column];

/**
 * Where the table's lines are after the changes. What is written at their very edge may be inside a cell or outside.
 * @param {Grid} grid
 * @param {Piece[]} pieces
 * @param {ChangeSet} changes
 */
function linesOf(grid, pieces, changes) {
  const outer = pieces.filter(({ place }) => !place);
  const before = outer.find(({ from, to }) => to === grid.from && from <= to);
  const after = outer.find(({ from }) => from === grid.to);
  const from = before ? changes.mapPos(before.from, -1) + before.insert.length : changes.mapPos(grid.from, -1);
  const to = after ? changes.mapPos(after.to, 1) - after.insert.length : changes.mapPos(grid.to, 1);
  return { from, to };
}

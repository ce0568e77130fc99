// Adds, moves and deletes rows and columns. Each gives the changes, and the cell that the caret goes to.
import { isBlank } from "../../prefixes.js";
import { select } from "./caret.js";
import { blockIdOf, gridsIn } from "./grid.js";
import { reshapes } from "./reshapes.js";
import { cellsOf, emptyCell, rewrite, rowsAfter, rowText, ruleCell, widenRule } from "./rows.js";

/** @import { ChangeSpec } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Grid, Place, Row } from "./grid.js" */
/** @typedef {{changes: ChangeSpec, row: number, column: number} | {changes: ChangeSpec, anchor: number}} Edit */
/** @typedef {"left" | "center" | "right" | ""} Alignment */

/**
 * @param {EditorView} view
 * @param {Grid} grid
 * @param {Edit} edit
 */
export function apply(view, grid, edit) {
  const { state, changes } = view.state.update({ changes: edit.changes, filter: false });
  let caret;
  if ("anchor" in edit) caret = { selection: { anchor: edit.anchor } };
  else {
    const [now] = gridsIn(state, grid.from);
    const row = Math.min(edit.row, now.height - 1);
    caret = select({ grid: now, row, column: Math.min(edit.column, now.columns(row) - 1) });
  }
  view.dispatch({ changes, ...caret, annotations: reshapes.of(true), scrollIntoView: true, userEvent: "control" });
}

/**
 * A header has a cell for each column, so a short row is filled up and a long one widens the table.
 * @param {Grid} grid
 * @param {number} index
 */
function asHeader(grid, index) {
  const cells = cellsOf(grid, grid.row(index), grid.width);
  return [rewrite(grid, grid.row(0), cells, grid.row(index)), ...widenRule(grid, cells.length)];
}

/**
 * @param {Grid} grid
 * @param {Row} row
 */
function removal({ state }, row) {
  const { from, to } = state.doc.lineAt(row.from);
  return { from: from - 1, to };
}

/**
 * @param {Place} place
 * @param {number} index The new row's.
 * @returns {Edit}
 */
export function addRow({ grid, column }, index) {
  const [header, cells] = [grid.row(0), Array(grid.width).fill(emptyCell(grid))];
  const changes = index
    ? rowsAfter(grid, index - 1, [rowText(grid, cells, header)])
    : [rewrite(grid, header, cells), rowsAfter(grid, 0, [grid.text(header)])];
  return { changes, row: index, column };
}

/**
 * @param {Place} place
 * @param {number} target The row next to it.
 * @returns {Edit}
 */
export function moveRow({ grid, row, column }, target) {
  const [upper, lower] = [grid.row(Math.min(row, target)), grid.row(Math.max(row, target))];
  const rise = row && target ? { from: upper.from, to: upper.to, insert: grid.text(lower) } : asHeader(grid, 1);
  return { changes: [rise, { from: lower.from, to: lower.to, insert: grid.text(upper) }], row: target, column };
}

/**
 * @param {Place} place
 * @returns {Edit}
 */
export function deleteRow({ grid, row, column }) {
  return { changes: [row ? [] : asHeader(grid, 1), removal(grid, grid.row(row || 1))], row, column };
}

/** @type {(cells: string[], at: number, count: number, ...added: string[]) => string[]} */
const spliced = (cells, at, count, ...added) => [...cells.slice(0, at), ...added, ...cells.slice(at + count)];

/**
 * @param {Grid} grid
 * @param {(cells: string[], blank: string) => string[] | null} change Gives null to leave a row alone.
 */
function eachRow(grid, change) {
  const rows = [grid.rule, ...Array.from({ length: grid.height }, (_, index) => grid.row(index))];
  return rows.flatMap((row) => {
    const blank = row === grid.rule ? ruleCell(grid) : emptyCell(grid);
    const cells = change(cellsOf(grid, row), blank);
    return cells ? [rewrite(grid, row, cells.length ? cells : [blank])] : [];
  });
}

/**
 * @param {Place} place
 * @param {number} index The new column's.
 * @returns {Edit}
 */
export function addColumn({ grid, row }, index) {
  const changes = eachRow(grid, (cells, blank) => (cells.length < index ? null : spliced(cells, index, 0, blank)));
  return { changes, row, column: index };
}

/**
 * @param {Place} place
 * @param {number} target The column next to it.
 * @returns {Edit}
 */
export function moveColumn({ grid, row, column }, target) {
  const first = Math.min(column, target);
  const changes = eachRow(grid, (cells, blank) =>
    cells.length <= first ? null : spliced(cells, first, 2, cells[first + 1] ?? blank, cells[first]),
  );
  return { changes, row, column: target };
}

/**
 * @param {Place} place
 * @returns {Edit}
 */
export function deleteColumn({ grid, row, column }) {
  return {
    changes: eachRow(grid, (cells) => (cells.length > column ? spliced(cells, column, 1) : null)),
    row,
    column,
  };
}

/**
 * @param {Grid} grid
 * @param {number} column
 * @returns {Alignment}
 */
export function alignmentOf(grid, column) {
  const text = column < grid.width ? grid.text(grid.rule.cells[column]).trim() : "";
  if (text.endsWith(":")) return text.startsWith(":") ? "center" : "right";
  return text.startsWith(":") ? "left" : "";
}

/**
 * The colons take the place of hyphens, so that a table whose pipes line up still has them so.
 * @param {Place} place
 * @param {Alignment} alignment
 * @returns {Edit}
 */
export function align({ grid, row, column }, alignment) {
  const [left, right] = { left: [":", ""], center: [":", ":"], right: ["", ":"], "": ["", ""] }[alignment];
  const cells = cellsOf(grid, grid.rule);
  const written = (/** @type {string} */ old) =>
    left + "-".repeat(Math.max(1, old.length - (left + right).length)) + right;
  cells[column] = cells[column].replace(/[-:]+/, written);
  return { changes: rewrite(grid, grid.rule, cells), row, column };
}

/**
 * An empty line takes its place, and the name that it had goes with it.
 * @param {Place} place
 * @returns {Edit}
 */
export function deleteTable({ grid }) {
  const { from } = grid.row(0);
  return { changes: { from, to: blockIdOf(grid)?.to ?? grid.to }, anchor: from };
}

/**
 * Begins a paragraph after the table.
 * @param {Place} place
 * @param {boolean} [dropsRow] Whether the caret's row goes.
 * @returns {Edit}
 */
export function writeBelow({ grid, row }, dropsRow = false) {
  const { doc } = grid.state;
  const line = doc.lineAt(blockIdOf(grid)?.to ?? grid.to);
  const blank = `\n${grid.prefix.trimEnd()}`;
  const start = `${blank}\n${grid.prefix}`;
  const insert = line.number < doc.lines && !isBlank(doc.line(line.number + 1).text) ? start + blank : start;
  const dropped = dropsRow ? removal(grid, grid.row(row)) : { from: line.to, to: line.to };
  return {
    changes: [dropped, { from: line.to, insert }],
    anchor: line.to + start.length - (dropped.to - dropped.from),
  };
}

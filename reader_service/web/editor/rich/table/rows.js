// Writes rows in the style of their table, and keeps a cell's text from being read as anything else.
import { leastChange } from "../../changes.js";

/** @import { Grid, Row } from "./grid.js" */
/** @import { Change } from "../../changes.js" */

const BEGINS_BLOCK = /^(?:$|(?:[-+*]|#{1,6}|\d{1,9}[.)])(?:\s|$)|[>^\s]|<(?!br>)|```|~~~|\$\$|%%|\[\^.*\]:|[!?=]{3})/;

/**
 * Whether a line that began with the text would not be read as a row that does.
 * @param {string} text
 */
export const needsPipeBefore = (text) => BEGINS_BLOCK.test(text);

/** @param {string} text */
export const endsInBackslash = (text) => /(?<!\\)(?:\\\\)*\\$/.test(text);

/**
 * What the table puts between a pipe and the text.
 * @param {Grid} grid
 */
export const paddingOf = (grid) => (/\| | \|/.test(grid.text(grid.row(0))) ? " " : "");

/** @param {Grid} grid */
export const emptyCell = (grid) => paddingOf(grid).repeat(2);

/**
 * The text of each cell. One that lacks an outer pipe is padded as if it had it, so that it can move inwards.
 * @param {Grid} grid
 * @param {Row} row
 * @param {number} [count] Cells are added up to this number.
 */
export function cellsOf(grid, row, count = 0) {
  const cells = row.cells.map((cell) => grid.text(cell));
  const padding = row === grid.rule && !/\s/.test(cells.join("")) ? "" : paddingOf(grid);
  if (!row.opened) cells[0] = padding + cells[0];
  if (!row.closed) cells[cells.length - 1] += padding;
  while (cells.length < count) cells.push(emptyCell(grid));
  return cells;
}

/**
 * @param {Grid} grid
 * @param {string[]} cells
 * @param {Row} model The row whose outer pipes are copied. More are added where the cells need them.
 */
export function rowText(grid, cells, model) {
  const opened = model.opened || cells.length < 2 || needsPipeBefore(cells[0].trimStart());
  const closed = model.closed || cells.length < 2 || !cells[cells.length - 1].trim();
  const isLast = (/** @type {number} */ index) => !closed && index === cells.length - 1;
  let text = cells.map((cell, index) => (endsInBackslash(cell) && !isLast(index) ? `${cell} ` : cell)).join("|");
  text = opened ? `|${text}` : text.trimStart();
  return closed ? `${text}|` : paddingOf(grid) ? text.replace(/ $/, "") : text;
}

/**
 * The least change that gives a row these cells.
 * @param {Grid} grid
 * @param {Row} row
 * @param {string[]} cells
 * @param {Row} [model]
 * @returns {Change}
 */
export function rewrite(grid, row, cells, model = row) {
  const old = row.closed ? grid.text(row).trimEnd() : grid.text(row);
  return leastChange(row.from, old, rowText(grid, cells, model));
}

/**
 * @param {Grid} grid
 * @param {number} index The row that the new ones follow.
 * @param {string[]} texts
 * @returns {Change}
 */
export function rowsAfter(grid, index, texts) {
  const { to } = grid.state.doc.lineAt((index ? grid.row(index) : grid.rule).from);
  return { from: to, to, insert: texts.map((text) => `\n${grid.prefix}${text}`).join("") };
}

/**
 * A new column's part of the delimiter row.
 * @param {Grid} grid
 */
export const ruleCell = (grid) => cellsOf(grid, grid.rule)[0].replace(/[-:]+/, (old) => "---".slice(0, old.length));

/**
 * The change that gives the delimiter row so many columns, if it has fewer.
 * @param {Grid} grid
 * @param {number} width
 */
export function widenRule(grid, width) {
  const added = Array(Math.max(0, width - grid.width)).fill(ruleCell(grid));
  return added.length ? [rewrite(grid, grid.rule, [...cellsOf(grid, grid.rule), ...added])] : [];
}

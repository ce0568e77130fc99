// Cells on the clipboard are text with tabs between them, as in a spreadsheet.
import { EditorView } from "@codemirror/view";

import { plainTextOf } from "../../clipboard.js";
import { context, say } from "../../context.js";
import { escaped } from "../escape.js";
import { RULE } from "./by-hand.js";
import { caretPlace, gridAt } from "./caret.js";
import { asCell } from "./escape.js";
import { cellsOf, emptyCell, paddingOf, rewrite, rowsAfter, rowText, widenRule } from "./rows.js";
import { apply } from "./structure.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Place } from "./grid.js" */
/** @import { Edit } from "./structure.js" */

const MOST_CELLS = 20_000;
// A spreadsheet quotes a value only if it has a line break or a tab, and doubles the quotes in it.
const VALUE = /(?:"((?:[^"\t\n]|"")*[\t\n](?:[^"]|"")*)"|([^\t\n]*))([\t\n])/gy;

/** @param {string} text */
function valuesOf(text) {
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of (text.endsWith("\n") ? text : `${text}\n`).matchAll(VALUE)) {
    rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/**
 * A whole table that was copied from a note, as a spreadsheet would give it.
 * @param {string} text
 */
function withTabs(text) {
  const [header, rule = "", ...body] = text.trim().split("\n");
  if (!RULE.test(rule) || ![header, ...body].every((row) => row.includes("|"))) return text;
  const parted = (/** @type {string} */ row) =>
    row
      .replaceAll("\t", " ")
      .trim()
      .replace(/\\.|\[\[.*?\]\]|%%.*?%%|<!--.*?-->|\|/g, (found) => (found === "|" ? "\t" : found));
  return [header, ...body].map((row) => parted(row).replace(/^\t|\t$/g, "")).join("\n");
}

/**
 * Writes the values from the place on, and adds the rows and columns that they need.
 * @param {Place} place
 * @param {string[][]} values
 * @param {number} across The length of the longest row of values.
 * @returns {Edit}
 */
function fill({ grid, row, column }, values, across) {
  const [width, padding] = [Math.max(grid.width, column + across), paddingOf(grid)];
  /** @type {(cells: string[], texts: string[]) => string[]} */
  const written = (cells, texts) =>
    cells.map((old, index) => {
      const text = texts[index - column];
      if (text === undefined || text === old.trim()) return old;
      return old.trim() ? old.replace(old.trim(), () => text) : padding + text + padding;
    });
  const changes = widenRule(grid, width);
  for (let index = 0; index < grid.height; index++) {
    const texts = values[index - row] ?? [];
    const isWidened = width > grid.width && (index === 0 || grid.row(index).cells.length === grid.width);
    const cells = cellsOf(grid, grid.row(index), isWidened ? width : texts.length && column + texts.length);
    if (isWidened || texts.length) changes.push(rewrite(grid, grid.row(index), written(cells, texts)));
  }
  const blank = Array(width).fill(emptyCell(grid));
  const added = values.slice(grid.height - row).map((texts) => rowText(grid, written(blank, texts), grid.row(0)));
  changes.push(rowsAfter(grid, grid.height - 1, added));
  return { changes, row: row + values.length - 1, column: column + values[values.length - 1].length - 1 };
}

/**
 * @param {ClipboardEvent} event
 * @param {EditorView} view
 */
function paste({ clipboardData }, view) {
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  const grid = gridAt(state, from);
  if (!clipboardData || !grid || state.readOnly || to > grid.to) return false;
  const [text, html] = [withTabs(plainTextOf(clipboardData)), clipboardData.getData("text/html")];
  if (!text.includes("\t") && !(/<table/i.test(html) && text.trim().includes("\n"))) return false;
  // Tabs that only begin lines are indentation.
  if (!html && !/[^\t\n]\t/.test(text)) return false;
  const place = (empty && caretPlace(state)) || grid.placeAt(from);
  const values = valuesOf(text);
  const across = values.reduce((most, { length }) => Math.max(most, length), 0);
  const size = Math.max(values.length * across, (place.column + across - grid.width) * grid.height);
  if (size > MOST_CELLS) state.facet(context).notify(say(state, "table_too_large", { most: MOST_CELLS }));
  else {
    // What a spreadsheet or a page gives is not Markdown.
    const literal = (/** @type {string} */ value) => (html ? escaped(value) : value);
    const cells = values.map((row) => row.map((value) => asCell(literal(value))));
    apply(view, grid, fill(place, cells, across));
  }
  return true;
}

/**
 * Cells that are copied leave their pipes behind, unless they are the whole table.
 * @param {string} text
 * @param {EditorState} state
 */
function copied(text, state) {
  const { from, to } = state.selection.main;
  const grid = from < to && gridAt(state, from);
  if (!grid || to > grid.to || (from <= grid.row(0).from && to === grid.to)) return text;
  const [first, last] = [grid.placeAt(from), grid.placeAt(to)];
  if (first.row === last.row && first.column === last.column) return text;
  const rows = Array.from({ length: last.row - first.row + 1 }, (_, index) => grid.row(first.row + index));
  /** @type {(cell: {from: number, to: number}) => string} */
  const part = (cell) => grid.text({ from: Math.max(cell.from, from), to: Math.min(cell.to, to) }).trim();
  const lines = rows.map(({ cells }) => cells.filter((cell) => cell.to >= from && cell.from <= to).map(part));
  return lines.map((cells) => cells.join("\t")).join("\n");
}

export const clipboard = [EditorView.domEventHandlers({ paste }), EditorView.clipboardOutputFilter.of(copied)];

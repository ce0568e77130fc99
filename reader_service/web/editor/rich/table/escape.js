// Mends a cell that has been edited, so that its row still has the same cells.
import { gridsIn } from "./grid.js";
import { endsInBackslash, needsPipeBefore, paddingOf } from "./rows.js";

/** @import { ChangeSet, Text } from "@codemirror/state" */
/** @import { Place } from "./grid.js" */
/** @typedef {{from: number, to?: number, insert: string}} Fix */

// A pipe does not split these, the code only in MkDocs' dialect. The group is a comment.
const CLOSED = /\\.|(%%.*?%%|<!--.*?-->)|\[\[(?:(?!\[\[).)*?\]\]|(?<!`)(`+)(?!`).*?(?<!`)\2(?!`)/gs;
const UNCLOSED = /%%|<!--|-->|\[\[|\]\]|`/g;

/** @param {string} text */
const barePipes = (text) => [...text.matchAll(/\\.|\|/g)].flatMap((found) => (found[0] === "|" ? [found.index] : []));

/** @param {string} text */
const withoutClosed = (text) => text.replace(CLOSED, (found) => " ".repeat(found.length));

/**
 * Any text as that of one cell.
 * @param {string} text
 */
export function asCell(text) {
  const line = text.trim().replace(/[ \t]*\n\s*/g, "<br>");
  const escaped = line.replace(/\\.|\|/g, (found) => (found === "|" ? "\\|" : found));
  const loose = new Set([...withoutClosed(escaped).matchAll(UNCLOSED)].map(backslashAt));
  return escaped.replace(/./gs, (character, index) => (loose.has(index) ? `\\${character}` : character));
}

/** @param {RegExpExecArray} found Where a backslash makes it plain text. */
const backslashAt = (found) => found.index + Number(found[0] !== "`");

/**
 * @param {Place} place In the text before the changes.
 * @param {ChangeSet} changes
 * @param {Text} doc The text after them.
 * @param {{from: number, to: number}} lines The table's lines in that text.
 * @returns {Fix[]}
 */
export function mend({ grid, row: index, column }, changes, doc, lines) {
  const row = grid.row(index);
  const cell = row.cells[column];
  const from = Math.max(lines.from, changes.mapPos(cell.from, -1));
  const to = Math.min(lines.to, changes.mapPos(cell.to, 1));
  const [old, text, padding] = [grid.text(cell), doc.sliceString(from, to), paddingOf(grid)];
  /** @type {Fix[]} */
  const fixes = [];

  const isRisky = needsPipeBefore(text) || (row.cells.length === 1 && !/^[\p{L}\d]/u.test(text));
  if (column === 0 && !row.opened && isRisky) fixes.push({ from, insert: `|${padding}` });

  const kept = new Set(barePipes(old).map((at) => changes.mapPos(cell.from + at, 1) - from));
  const closed = [...text.matchAll(CLOSED)];
  /** @param {number} at */
  const closedAround = (at) => closed.find((found) => found.index < at && at < found.index + found[0].length);
  for (const at of barePipes(text)) {
    const around = closedAround(at);
    if (!around?.[1] && !(around && kept.has(at))) fixes.push({ from: from + at, insert: "\\" });
  }
  for (const { 0: gap, index: at } of text.matchAll(/[\r\n]+/g)) {
    const isInside = text.slice(0, at).trim() && text.slice(at).trim();
    // A comment would show the tag as it is written.
    const lineBreak = closedAround(at)?.[1] ? " " : "<br>";
    fixes.push({ from: from + at, to: from + at + gap.length, insert: isInside ? lineBreak : "" });
  }

  const isOpenEnded = column === row.cells.length - 1 && !row.closed;
  const lostPadding = old === " " && /^ \S+$/.test(text) && padding;
  if (isOpenEnded && !text.trim()) fixes.push({ from: to, insert: `${padding}|` });
  else if (!isOpenEnded && (endsInBackslash(text.replace(/[\r\n]+$/, "")) || lostPadding)) {
    fixes.push({ from: to, insert: " " });
  }
  return fixes;
}

/**
 * Half of a comment or a link may pair with a half in another cell, and swallow the pipes between.
 * @param {Place} place In the text before the changes.
 * @param {ChangeSet} changes
 * @param {Text} doc The text after them.
 * @returns {Fix[]}
 */
export function unpair({ grid, row, column }, changes, doc) {
  const { cells } = grid.row(row);
  const from = changes.mapPos(cells[column].from, -1);
  const loose = [...withoutClosed(doc.sliceString(from, changes.mapPos(cells[column].to, 1))).matchAll(UNCLOSED)];
  if (!loose.length) return [];
  const [now] = gridsIn(grid.state.update({ changes, filter: false }).state, from);
  if (now?.height === grid.height && now.row(row).cells.length === cells.length) return [];
  return loose.map((found) => ({ from: from + backslashAt(found), insert: "\\" }));
}

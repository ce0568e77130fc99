// Keeps the blank lines around a table. Text that touched it would become a row, or take the table into a paragraph.
import { isBlank } from "../../prefixes.js";

/** @import { ChangeSet, Text } from "@codemirror/state" */
/** @import { Grid } from "./grid.js" */
/** @import { Fix } from "./escape.js" */

/**
 * @param {Grid} grid In the text before the changes.
 * @param {ChangeSet} changes
 * @param {Text} doc The text after them.
 * @param {{from: number, to: number}} span The table's lines in that text.
 * @returns {Fix[]}
 */
export function keepApart(grid, changes, doc, { from, to }) {
  const [old, blank] = [grid.state.doc, grid.prefix.trimEnd()];
  /** @type {Fix[]} */
  const fixes = [];
  if (from > 0 && grid.from > 0) {
    const [before, wasApart] = [doc.lineAt(from - 1), isBlank(old.lineAt(grid.from - 1).text)];
    if (before.to >= from) {
      if (changes.touchesRange(grid.from - 1, grid.from)) fixes.push({ from, insert: `\n${blank}\n` });
    } else if (wasApart && !isBlank(before.text)) fixes.push({ from, insert: `${blank}\n` });
  }
  if (to < doc.length && grid.to < old.length) {
    const [after, wasApart] = [doc.lineAt(to + 1), isBlank(old.lineAt(grid.to + 1).text)];
    if (after.from <= to) fixes.push({ from: to, insert: `\n${blank}\n${grid.prefix}` });
    else if (wasApart && !isBlank(after.text)) fixes.push({ from: to, insert: `\n${blank}` });
  }
  return fixes;
}

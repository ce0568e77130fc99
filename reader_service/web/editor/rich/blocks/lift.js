// Takes blocks out of the item or quote that holds them.
import { keepLiteral, markerOf, renumber } from "./markup.js";
import { endOf, isGap, rowAbove, rowBelow, rowsIn } from "./rows.js";

/** @import { Edit } from "./edit.js" */
/** @import { Level, Row } from "./rows.js" */

/**
 * Removes the markers and the indentation of items. What they held takes their place.
 * @param {Edit} edit
 * @param {Level[]} items In the note's order.
 */
export function liftItems(edit, items) {
  const { state } = edit;
  const lifted = new Set(items.map(({ node }) => node.from));
  /** @param {Level} level */
  const isLifted = ({ kind, node }) => kind === "item" && lifted.has(node.from);
  const end = Math.max(...items.map(({ node }) => endOf(node)));
  for (const row of rowsIn(state, items[0].node.from, end)) {
    const { levels, leaf, mark, line } = row;
    const depth = levels.findIndex(isLifted);
    if (depth < 0) continue;
    for (const level of levels.filter(isLifted)) edit.replace(level.from, level.to);
    const inner = levels[levels.length - 1];
    if (!isLifted(inner)) continue;
    if (inner.opens) {
      edit.replace(inner.to, mark && mark.name !== "TaskMarker" ? mark.from : row.from).partAbove(row, depth);
      if (row.kind === "text") keepLiteral(edit, row.from);
    }
    if (!isGap(row) && (leaf?.to ?? line.to) <= line.to) edit.partBelow(row, depth);
  }
  for (const { node } of items.filter(({ node }) => node.parent?.firstChild?.from === node.from)) {
    const rest = node.parent?.getChildren("ListItem").find(({ from }) => !lifted.has(from));
    renumber(edit, rest, Number.parseInt(markerOf(state, node), 10));
  }
  return edit;
}

/**
 * Removes one quote's mark from some of its rows, and from the blank lines beside them.
 * @param {Edit} edit
 * @param {Row[]} rows
 * @param {number} depth Which of their levels the quote is.
 */
export function liftQuoted(edit, rows, depth) {
  const { state } = edit;
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const quote = first.levels[depth].node;
  const beside = [rowAbove(state, first), rowBelow(state, last)].filter((row) => row && isGap(row));
  for (const row of [...rows, ...beside]) {
    const level = row?.levels[depth];
    if (!row || level?.node.from !== quote.from) continue;
    const isBare = beside.includes(row) || (rows.length > 1 && isGap(row));
    if (isBare) edit.replace(row.line.from, row.line.to, row.levels[depth - 1]?.prefix.trimEnd());
    else edit.replace(level.from, level.to);
  }
  return edit.partAbove(first, depth).partBelow(last, depth);
}

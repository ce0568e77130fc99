// Mends the blocks that a deletion has cut into, so that none of their markup comes into sight.
import { paragraphBreak } from "../../prefixes.js";
import { closingMarks, endOf, isEmpty, isGap, itemOf, nearestRow, prefixOf, rowAbove, rowAt, rowsIn } from "./rows.js";

/** @import { ChangeSpec, Transaction } from "@codemirror/state" */
/** @import { Row } from "./rows.js" */

/** @typedef {{fromA: number, toA: number, fromB: number, toB: number}} Piece A change, in the old text and the new. */

/**
 * A rule stays on a line of its own.
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @param {Row} first
 * @param {Row} last
 * @returns {ChangeSpec[]}
 */
function aroundRule({ newDoc }, { fromA, toA, fromB, toB }, first, last) {
  const insert = paragraphBreak(prefixOf(first));
  const line = newDoc.lineAt(toB);
  if (first.kind === "rule" && fromA === first.to && line.to > fromB) return [{ from: fromB, insert }];
  const hasText = toB > fromB || fromA > first.from;
  return last.kind === "rule" && toA <= last.from && hasText ? [{ from: toB, insert }] : [];
}

/**
 * A heading's closing marks go with its start.
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @param {Row} first
 * @param {Row} last
 * @returns {ChangeSpec[]}
 */
function afterHeading({ startState, changes }, { fromA, toA }, first, last) {
  const closing = closingMarks(startState, last);
  if (!closing || toA > closing.from || first.leaf?.from === last.leaf?.from) return [];
  if (fromA === first.line.from && toA <= (last.mark?.from ?? toA)) return [];
  return [{ from: changes.mapPos(closing.from, 1), to: changes.mapPos(closing.to, 1) }];
}

/**
 * What belonged to an item that has lost its marker or its text must not turn into code or run into the line above.
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @param {Row} last
 * @returns {ChangeSpec[]}
 */
function belowItem({ startState, state, changes }, { fromA }, last) {
  const was = nearestRow(startState, last, 1);
  if (!was || was.kind === "other") return [];
  const now = rowAt(state, changes.mapPos(was.line.to));
  if (now.kind !== "other" && (!was.levels.at(-1)?.opens || now.levels.at(-1)?.opens)) return [];

  // Right under a quote, a callout would be more of its text.
  if (was.kind === "title") return [{ from: now.line.from, insert: `${was.levels.at(-2)?.prefix.trimEnd() ?? ""}\n` }];

  const lost = last.levels.filter(({ kind, node }) => kind === "item" && (node.firstChild ?? node).from >= fromA);
  const end = Math.max(was.line.to, ...lost.map(({ node }) => endOf(node)));
  const spans = rowsIn(startState, was.from, end).flatMap(({ levels }) =>
    levels.filter(({ node }) => lost.some((item) => item.node.from === node.from)),
  );
  /** @type {{from: number, to: number, insert?: string}[]} */
  const mends = spans.map(({ from, to }) => ({ from, to }));
  // A blank line ends an item that has no text.
  if (!lost.length && isEmpty(rowAt(state))) mends.push({ from: last.line.to + 1, to: was.line.from });
  const item = itemOf(was)?.node;
  const number = item?.parent?.name === "OrderedList" && item.firstChild;
  if (number) mends.push({ from: number.from, to: number.to - 1, insert: "1" });
  return mends.map(({ from, to, insert }) => ({ from: changes.mapPos(from), to: changes.mapPos(to), insert }));
}

/**
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @returns {ChangeSpec[]} Of the new text.
 */
export function afterDeletion(transaction, piece) {
  const [first, last] = [piece.fromA, piece.toA].map((position) => rowAt(transaction.startState, position));
  if (first.line.number === last.line.number) {
    const isEmptied = itemOf(last) && piece.fromA <= last.from && piece.toA >= last.to && piece.fromB === piece.toB;
    return isEmptied ? belowItem(transaction, piece, last) : [];
  }
  return [
    ...aroundRule(transaction, piece, first, last),
    ...afterHeading(transaction, piece, first, last),
    ...(last.kind === "other" ? [] : belowItem(transaction, piece, last)),
  ];
}

/**
 * An item without text cannot begin right under a paragraph, and `- ` there would make that a heading.
 * @param {Transaction} transaction
 * @returns {ChangeSpec[]}
 */
export function aboveEmptyItem(transaction) {
  const line = transaction.newDoc.lineAt(transaction.newSelection.main.head);
  if (!/^[\s>]*(?:[-+*]|\d+[.)]) $/.test(line.text)) return [];
  const row = rowAt(transaction.state);
  const above = rowAbove(transaction.state, row);
  return row.kind === "text" && above && !isGap(above)
    ? [{ from: line.from, insert: `${prefixOf(row).trimEnd()}\n` }]
    : [];
}

/**
 * An underline needs text above it, so a heading that has lost all of its text is written with `#`s.
 * @param {Transaction} transaction
 */
export function emptiedHeading({ startState, changes, newSelection }) {
  const row = rowAt(startState, startState.selection.main.from);
  const underline = row.mark ? null : closingMarks(startState, row);
  const { head } = newSelection.main;
  if (!underline || !row.leaf || changes.mapPos(row.leaf.from) !== head || changes.mapPos(underline.from, 1) !== head)
    return null;
  const [insert, to] = [`${"#".repeat(Number(row.leaf.name.slice(-1)))} `, changes.mapPos(underline.to)];
  return to > head ? { changes: { from: head, to, insert }, selection: { anchor: head + insert.length } } : null;
}

// Keeps what is typed, pasted or deleted from changing the blocks around it.
import { EditorState } from "@codemirror/state";

import { BLOCK_EVENT } from "./edit.js";
import { roomAt } from "./room.js";
import { closingMarks, isGap, prefixOf, rowAbove, rowAt } from "./rows.js";
import { writing } from "./writing.js";

/** @import { ChangeSpec, Transaction } from "@codemirror/state" */
/** @typedef {{fromA: number, toA: number, fromB: number, toB: number, text: string}} Piece */

/**
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @returns {ChangeSpec[]}
 */
function roomAround({ startState: state }, { fromA, fromB, toB, text }) {
  const row = rowAt(state, fromA);
  const isWritten = state.field(writing) && row.line.number === state.doc.lineAt(state.selection.main.head).number;
  const room = isWritten || !text.trim() ? null : roomAt(state, row, fromA);
  if (!room) return [];
  const isKept = /^[ \t>]*\n/.test(text) || state.sliceDoc(room.from, fromA) === room.before;
  return [
    isKept ? [] : { from: fromB - (fromA - room.from), to: fromB, insert: room.before },
    /\n[ \t>]*$/.test(text) ? [] : { from: toB, insert: room.after },
  ];
}

/**
 * A rule stays on a line of its own, and a heading's closing marks go when its start or all its text goes.
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @returns {ChangeSpec[]}
 */
function afterDeletion({ startState: state, changes, newDoc }, { fromA, toA, fromB, toB }) {
  const [first, last] = [rowAt(state, fromA), rowAt(state, toA)];
  const isJoined = first.line.number < last.line.number;
  const line = newDoc.lineAt(toB);
  const parting = `\n${prefixOf(first).trimEnd()}\n${prefixOf(first)}`;
  if (isJoined && first.kind === "rule" && fromA === first.to && line.to > fromB)
    return [{ from: fromB, insert: parting }];
  if (isJoined && last.kind === "rule" && toA <= last.from && toB > line.from) return [{ from: toB, insert: parting }];

  const closing = closingMarks(state, last);
  if (!closing || toA > closing.from) return [];
  const marks = { from: changes.mapPos(closing.from, 1), to: changes.mapPos(closing.to, 1) };
  if (isJoined && first.leaf?.from !== last.leaf?.from && fromA > first.line.from) return [marks];
  const isEmptied = !last.mark && fromA <= last.from && toA === closing.from && fromB === toB;
  return isEmptied
    ? [{ from: line.from, to: marks.to, insert: `${line.text}${"#".repeat(Number(last.leaf?.name.slice(-1)))} ` }]
    : [];
}

/**
 * An item without text cannot begin right under a paragraph, and `- ` there would make that a heading.
 * @param {Transaction} transaction
 * @returns {ChangeSpec[]}
 */
function aboveEmptyItem(transaction) {
  const line = transaction.newDoc.lineAt(transaction.newSelection.main.head);
  if (!/^[\s>]*(?:[-+*]|\d+[.)]) $/.test(line.text)) return [];
  const row = rowAt(transaction.state);
  const above = rowAbove(transaction.state, row);
  return row.kind === "text" && above && !isGap(above)
    ? [{ from: line.from, insert: `${prefixOf(row).trimEnd()}\n` }]
    : [];
}

export const keepApart = EditorState.transactionFilter.of((transaction) => {
  const isAuthors = ["input", "delete", "move", "control"].some((event) => transaction.isUserEvent(event));
  if (!transaction.docChanged || !isAuthors || transaction.isUserEvent(BLOCK_EVENT)) return transaction;
  /** @type {ChangeSpec[]} */
  const changes = [];
  // Room for an input method's word is made before it begins.
  if (transaction.isUserEvent("input.type.compose")) return transaction;
  transaction.changes.iterChanges((fromA, toA, fromB, toB, text) => {
    const piece = { fromA, toA, fromB, toB, text: text.toString() };
    const isBlock =
      transaction.isUserEvent("control") && (text.lines > 1 || fromA !== transaction.startState.selection.main.head);
    if (fromA === toA && !isBlock) changes.push(...roomAround(transaction, piece));
    else if (!transaction.isUserEvent("control")) changes.push(...afterDeletion(transaction, piece));
  });
  changes.push(...aboveEmptyItem(transaction));
  return changes.length ? [transaction, { changes, sequential: true }] : transaction;
});

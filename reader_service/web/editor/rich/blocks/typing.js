// Keeps what is typed, pasted or deleted from changing the blocks around it.
import { EditorState } from "@codemirror/state";

import { aboveEmptyItem, afterDeletion, emptiedHeading } from "./deleting.js";
import { BLOCK_EVENT } from "./edit.js";
import { roomAt } from "./room.js";
import { rowAt } from "./rows.js";
import { writing } from "./writing.js";

/** @import { ChangeSpec, Transaction } from "@codemirror/state" */
/** @import { Piece } from "./deleting.js" */

/**
 * @param {Transaction} transaction
 * @param {Piece} piece
 * @param {string} text
 * @returns {ChangeSpec[]}
 */
function roomAround({ startState: state }, { fromA, fromB, toB }, text) {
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

export const keepApart = EditorState.transactionFilter.of((transaction) => {
  const isControl = transaction.isUserEvent("control");
  const isAuthors = isControl || ["input", "delete", "move"].some((event) => transaction.isUserEvent(event));
  // Room for an input method's word is made before it begins.
  const isSeenTo = [BLOCK_EVENT, "input.type.compose"].some((event) => transaction.isUserEvent(event));
  if (!transaction.docChanged || !isAuthors || isSeenTo) return transaction;
  const heading = emptiedHeading(transaction);
  if (heading) return [transaction, { ...heading, sequential: true }];

  const changes = aboveEmptyItem(transaction);
  transaction.changes.iterChanges((fromA, toA, fromB, toB, text) => {
    const piece = { fromA, toA, fromB, toB };
    // A control that writes whole lines, or away from the caret, keeps them apart itself.
    if (isControl && (text.lines > 1 || fromA < toA || fromA !== transaction.startState.selection.main.head)) return;
    changes.push(
      ...(fromA === toA ? roomAround(transaction, piece, text.toString()) : afterDeletion(transaction, piece)),
    );
  });
  return changes.length ? [transaction, { changes, sequential: true }] : transaction;
});

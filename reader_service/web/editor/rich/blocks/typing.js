// Keeps what is typed, pasted or deleted from changing the blocks around it.
import { EditorState } from "@codemirror/state";

import { isDirectEdit } from "../../changes.js";
import { enclosing } from "../tree.js";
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
  const isAuthors = isControl || isDirectEdit(transaction);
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

/** A backslash breaks a line only while text follows, and is in sight otherwise. Two spaces do the same and never show. */
export const keepBreaksHidden = EditorState.transactionFilter.of((transaction) => {
  const { startState, changes, newDoc } = transaction;
  const isAuthors = ["control", "delete", "move"].some((event) => transaction.isUserEvent(event));
  if (!transaction.docChanged || !isAuthors) return transaction;
  /** @type {Set<number>} */
  const stranded = new Set();
  changes.iterChangedRanges((from) => {
    const line = startState.doc.lineAt(from);
    for (const end of [line.from - 1, line.to]) {
      if (end < 1 || startState.sliceDoc(end - 1, end) !== "\\" || !enclosing(startState, ["HardBreak"], end)) continue;
      const at = changes.mapPos(end - 1, 1);
      const isLast = changes.mapPos(end, -1) === at + 1 && newDoc.lineAt(at).to === at + 1;
      if (isLast && !enclosing(transaction.state, ["HardBreak"], at + 1)) stranded.add(at);
    }
  });
  const spaces = [...stranded].map((from) => ({ from, to: from + 1, insert: "  " }));
  return spaces.length ? [transaction, { changes: spaces, sequential: true }] : transaction;
});

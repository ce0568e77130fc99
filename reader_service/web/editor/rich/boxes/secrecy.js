// The last line of defence: no edit may leave the text of a comment outside of one.
import { syntaxTree } from "@codemirror/language";
import { Transaction } from "@codemirror/state";

import { listed } from "../../changes.js";
import { landmarks } from "./landmarks.js";
import { tell } from "./notices.js";

/** @import { EditorState, TransactionSpec } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */

/** @param {EditorState} state */
export const commentsOf = (state) => landmarks(syntaxTree(state)).filter(({ name }) => name.includes("Comment"));

/**
 * What is left of the comments after a transaction, at its new place.
 * @param {Transaction} transaction
 */
function survivors({ startState, changes }) {
  const spans = commentsOf(startState);
  /** @type {Span[]} */
  const left = [];
  changes.iterGaps((start, moved, length) => {
    for (const span of spans) {
      const [from, to] = [Math.max(span.from, start), Math.min(span.to, start + length)];
      if (from < to) left.push({ from: from - start + moved, to: to - start + moved });
    }
  });
  // A command may write a stretch anew, with the comments that were in it.
  changes.iterChanges((start, end, moved, _movedEnd, text) => {
    for (const { from, to } of spans) {
      const index = from >= start && to <= end ? text.toString().indexOf(startState.sliceDoc(from, to)) : -1;
      if (index >= 0) left.push({ from: moved + index, to: moved + index + to - from });
    }
  });
  return left.sort((one, other) => one.to - other.to);
}

/** @param {Transaction} transaction */
function leaks(transaction) {
  const { state } = transaction;
  const comments = commentsOf(state);
  let index = 0;
  return survivors(transaction).some(({ from, to }) => {
    while (index < comments.length && comments[index].to < to) index++;
    const isHidden = index < comments.length && comments[index].from <= from;
    return !isHidden && /[^\s>]/.test(state.sliceDoc(from, to));
  });
}

/**
 * A stray backtick or dollar that would reach into a comment is written as the plain character.
 * @param {Transaction} transaction
 * @returns {TransactionSpec}
 */
export function keepSecrets(transaction) {
  if (!transaction.docChanged || !leaks(transaction)) return transaction;
  const [edit, ...others] = listed(transaction.changes);
  if (transaction.isUserEvent("input") && !others.length) {
    const insert = edit.insert.replace(/[\\`~$%<[]/g, "\\$&");
    const spec = {
      changes: { ...edit, insert },
      selection: { anchor: edit.from + insert.length },
      userEvent: transaction.annotation(Transaction.userEvent),
    };
    if (!leaks(transaction.startState.update({ ...spec, filter: false }))) return spec;
  }
  return { effects: tell.of("comment_would_leak") };
}

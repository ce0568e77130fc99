// Keeps the caret of the note's body, and what is typed there, out of the frontmatter.
import { syntaxTree } from "@codemirror/language";
import { EditorSelection, EditorState, Prec, Transaction } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";

import { allowed } from "../guard/caret.js";
import { fromForm, frontmatterOf } from "./frontmatter.js";

/** @import { TransactionSpec } from "@codemirror/state" */

/**
 * Where the body's first text is, past the blank lines that often follow the frontmatter.
 * @param {EditorState} state
 */
export function bodyStart(state) {
  const first = syntaxTree(state).topNode.firstChild?.nextSibling;
  return first ? state.doc.lineAt(first.from).from : (frontmatterOf(state)?.body ?? 0);
}

/**
 * @param {Transaction} transaction
 * @returns {Transaction | readonly TransactionSpec[]}
 */
function keepSelectionOut(transaction) {
  const { startState, selection, changes, newDoc } = transaction;
  const found = selection && !transaction.annotation(fromForm) && frontmatterOf(startState);
  if (!found) return transaction;
  const body = Math.min(changes.mapPos(found.end, -1) + 1, newDoc.length);
  const { anchor, head, from, empty } = selection.main;
  if (from >= body) return transaction;
  const start = empty && changes.empty ? allowed(startState, bodyStart(startState), true) : body;
  return [
    transaction,
    { selection: EditorSelection.single(Math.max(anchor, start), Math.max(head, start)), sequential: true },
  ];
}

/**
 * @param {Transaction} transaction
 * @returns {Transaction | readonly TransactionSpec[]}
 */
function keepChangesOut(transaction) {
  const { startState, changes, newDoc } = transaction;
  const isForeign = transaction.annotation(fromForm) || transaction.annotation(Transaction.remote);
  const found = transaction.docChanged && !isForeign && frontmatterOf(startState);
  if (!found) return keepSelectionOut(transaction);
  let first = Infinity;
  changes.iterChangedRanges((from) => {
    first = Math.min(first, from);
  });
  if (first < found.body) return [];
  if (found.body > found.end || newDoc.sliceString(found.end, found.end + 1) === "\n")
    return keepSelectionOut(transaction);
  // The note ends with its second rule, so the body's first line is yet to be made.
  const head = Math.max(transaction.newSelection.main.head, found.end) + 1;
  return [transaction, { changes: { from: found.end, insert: "\n" }, selection: { anchor: head }, sequential: true }];
}

/**
 * For what no filter sees: opening a note, a switch of views, an undo and a text from elsewhere.
 * @param {EditorView} view
 */
function rescue(view) {
  const isInside = () => view.state.selection.main.from < (frontmatterOf(view.state)?.body ?? 0);
  if (isInside()) queueMicrotask(() => isInside() && view.dispatch({ selection: view.state.selection }));
}

/**
 * The line must be there before the browser types into it, or an input method would lose its word.
 * @param {Event} event
 * @param {EditorView} view
 */
function makeFirstLine(event, view) {
  const found = frontmatterOf(view.state);
  const isText = !(event instanceof InputEvent) || event.inputType === "insertText";
  if (!found || found.body > found.end || !isText || view.state.readOnly) return;
  const changes = { from: found.end, insert: "\n" };
  view.dispatch({ changes, selection: { anchor: found.end + 1 }, filter: false });
}

export const bodyGuard = [
  EditorView.domEventObservers({ beforeinput: makeFirstLine, compositionstart: makeFirstLine }),
  // The first runs before the other features' filters, which then place the caret in the body. The second runs last.
  Prec.lowest(EditorState.transactionFilter.of(keepSelectionOut)),
  Prec.highest(EditorState.transactionFilter.of(keepChangesOut)),
  ViewPlugin.define((view) => {
    rescue(view);
    return { update: () => rescue(view) };
  }),
];

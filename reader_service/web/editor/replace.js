// Gives the editor a text that was written elsewhere. Only what differs is changed, so that the caret, the places of
// uploads and the undo history all follow.
import { Transaction } from "@codemirror/state";
import { diffArrays } from "diff";

import { commonEnds } from "./changes.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Change } from "./changes.js" */

// What is not compared by then is replaced whole.
const PATIENCE_MS = 250;
const LINES = /[^\n]*\n|[^\n]+/g;
// A word takes the space before it, or undoing one tab's words could take the space before the other's.
const WORDS = / ?[\p{Script=Latin}\p{N}]+|./gsu;

/**
 * @param {string} old
 * @param {Change} change Of `old`, which is split into smaller ones.
 * @param {RegExp} unit
 * @param {number} deadline
 * @returns {Change[]}
 */
function narrowed(old, { from, to, insert }, unit, deadline) {
  /** @type {string[][]} */
  const [before, after] = [old.slice(from, to).match(unit) ?? [], insert.match(unit) ?? []];
  const { head, tail } = commonEnds(before, after);
  const [removed, added] = [before, after].map((units) => units.slice(head, units.length - tail));
  let at = from + before.slice(0, head).join("").length;
  const timeout = deadline - Date.now();
  const parts = removed.length && added.length && timeout > 0 && diffArrays(removed, added, { timeout });
  if (!parts) return [{ from: at, to: at + removed.join("").length, insert: added.join("") }];

  /** @type {Change[]} */
  const changes = [];
  for (const part of parts) {
    const text = part.value.join("");
    if ((part.added || part.removed) && changes.at(-1)?.to !== at) changes.push({ from: at, to: at, insert: "" });
    if (!part.added) at += text.length;
    if (part.added) changes[changes.length - 1].insert += text;
    if (part.removed) changes[changes.length - 1].to = at;
  }
  return changes;
}

/**
 * @param {EditorView} view
 * @param {string} text
 * @param {{undoable?: boolean}} [options] Undo leaves alone what the author did not do here.
 */
export function replaceText(view, text, { undoable = false } = {}) {
  const { state } = view;
  const [old, deadline] = [state.doc.toString(), Date.now() + PATIENCE_MS];
  const lines = narrowed(old, { from: 0, to: old.length, insert: text }, LINES, deadline);
  const changes = state.changes(lines.flatMap((change) => narrowed(old, change, WORDS, deadline)));
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  // A caret before the first word of a line stays with that word.
  const selection = empty && head === line.from && line.length ? { anchor: changes.mapPos(head, 1) } : undefined;
  const annotations = [Transaction.addToHistory.of(undoable), Transaction.remote.of(true)];
  view.dispatch({ changes, selection, annotations, filter: false });
}

// Adds footnotes, leads from a mark to its text and back, and keeps a mark from outliving its text.
import { syntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { enclosing } from "../tree.js";
import { moveTo, reshape, writeAfter, writeBefore } from "./actions.js";
import { boxAt, markersOf } from "./box.js";
import { tell } from "./notices.js";
import { footnotesOf, labelOf } from "./numbers.js";

/** @import { Transaction, TransactionSpec } from "@codemirror/state" */
/** @import { Command, EditorView } from "@codemirror/view" */
/** @import { Span } from "../paint.js" */

/** @param {EditorView} view */
export function addFootnote(view) {
  const { state } = view;
  const text = state.doc.toString();
  const { to: at } = state.selection.main;
  let label = 1;
  while (text.includes(`[^${label}]`)) label++;
  // A box that is left open at the note's end would take the definition in.
  const last = syntaxTree(state).topNode.lastChild;
  const box = last && boxAt(state, last.to);
  const from = Math.max(at, box && !box.close && box.open ? (last.prevSibling?.to ?? 0) : (last?.to ?? 0));
  const head = `\n\n[^${label}]: `;
  const mark = `[^${label}]`;
  const end = state.doc.lineAt(from).to;
  const tail = end === state.doc.length || state.doc.lineAt(end + 1).text.trim() ? "\n" : "";
  const changes = [
    { from: at, insert: mark },
    { from: end, insert: head + tail },
  ];
  reshape(view, changes, end + mark.length + head.length);
}

/**
 * @param {EditorView} view
 * @param {string} label
 */
export function goToText(view, label) {
  const definition = footnotesOf(view.state).definitions.get(label);
  if (!definition) return false;
  const line = view.state.doc.lineAt(definition.to);
  return moveTo(view, line.to);
}

/**
 * @param {EditorView} view
 * @param {string} label
 */
export function goToMark(view, label) {
  const mark = footnotesOf(view.state).marks.find((one) => one.label === label);
  return mark !== undefined && moveTo(view, mark.to);
}

/**
 * With its marks, and the blank line that kept it apart.
 * @param {EditorView} view
 * @param {Span} definition
 */
export function removeFootnote(view, definition) {
  const { state } = view;
  const { marks } = footnotesOf(state);
  const label = labelOf(state, definition);
  const before = state.sliceDoc(Math.max(0, definition.from - 2), definition.from);
  const isLast = !state.sliceDoc(definition.to + 1, definition.to + 2).trim();
  const from = definition.from - (isLast ? (/\n*$/.exec(before)?.[0].length ?? 0) : 0);
  const own = marks.filter((mark) => mark.label === label && (mark.to <= from || mark.from >= definition.to));
  const to = state.doc.lineAt(definition.to).to + (isLast ? 0 : 1);
  const changes = state.changes([{ from, to }, ...own.map((mark) => ({ from: mark.from, to: mark.to }))]);
  return reshape(view, changes, changes.mapPos(own[0]?.from ?? from));
}

/**
 * A mark whose text is deleted would be published as `[^1]`.
 * @param {Transaction} transaction
 * @returns {TransactionSpec | TransactionSpec[]}
 */
function dropMarks(transaction) {
  if (!transaction.docChanged) return transaction;
  const { startState, changes } = transaction;
  const isTouched = [...footnotesOf(startState).definitions.values()].some(({ from }) =>
    changes.touchesRange(from + 1),
  );
  if (!isTouched) return transaction;
  const { definitions } = footnotesOf(transaction.state);
  const removal = footnotesOf(startState)
    .marks.filter(({ label, from }) => !definitions.has(label) && !changes.touchesRange(from + 1))
    .map(({ from, to }) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) }));
  if (!removal.length) return transaction;
  return [transaction, { changes: removal, effects: tell.of("footnote_marks_gone"), sequential: true }];
}

/**
 * @param {(view: EditorView, definition: Span) => boolean} command
 * @returns {Command}
 */
const inDefinition = (command) => (view) => {
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.head);
  const node = enclosing(view.state, ["FootnoteDefinition"], line.from + line.text.trimEnd().length);
  return node !== null && command(view, { from: node.from, to: node.to });
};

const goBack = inDefinition((view, definition) => goToMark(view, labelOf(view.state, definition)));

/** At the start of its text, Backspace deletes a footnote that is empty, and nothing else. */
const eraseAtStart = inDefinition((view, definition) => {
  const { head, empty } = view.state.selection.main;
  const line = view.state.doc.lineAt(definition.from);
  if (!empty || head > line.from + markersOf(line.text).length) return false;
  return view.state.sliceDoc(head, definition.to).trim() !== "" || removeFootnote(view, definition);
});

/** @type {Command} */
function followMark(view) {
  const mark = enclosing(view.state, ["FootnoteReference"]);
  return mark !== null && goToText(view, labelOf(view.state, mark));
}

export const footnotes = [
  EditorState.transactionFilter.of(dropMarks),
  keymap.of([
    { key: "Enter", run: (view) => !enclosing(view.state, ["ListItem"]) && goBack(view) },
    { key: "Escape", run: goBack },
    { key: "Backspace", run: eraseAtStart },
    { key: "Mod-Enter", run: followMark },
    { key: "Mod-Enter", run: inDefinition((view, whole) => writeAfter(view, { whole, prefix: "" })) },
    { key: "Mod-Shift-Enter", run: inDefinition((view, whole) => writeBefore(view, { whole, prefix: "" })) },
  ]),
];

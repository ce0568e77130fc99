// Typed or pasted characters that are Markdown take effect at once. One undo right then keeps them as they were typed.
import { undo } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin } from "@codemirror/view";

import { context, say } from "../../context.js";
import { copyLines } from "../blocks/cutting.js";
import { amend } from "../guard/composition.js";
import { copyOf } from "../guard/copy.js";
import { forgetTyping, punctuationIn, typedPunctuation, writtenBy } from "../guard/typing.js";
import { enclosing, topBlock } from "../tree.js";
import { escapesIn, spelt } from "./escapes.js";

/** @import { ChangeSet, EditorState } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Change } from "../guard/splice.js" */
/** @import { Span } from "../paint.js" */

// Chinese has no spaces, so there the rest of a word is taken to be about as long as a file's name.
const LONGEST_WORD = 80;
// Those who type a heading or a link meant it. These are the ones that come as a surprise.
const SURPRISES = [
  "Emphasis",
  "StrongEmphasis",
  "Strikethrough",
  "Highlight",
  "Escape",
  "Entity",
  "HTMLTag",
  "HTMLBlock",
  "Maths",
];

/**
 * What the punctuation of the word before the caret has just turned into.
 * @param {EditorState} state
 */
function justSpelt(state) {
  const typed = state.field(typedPunctuation);
  if (!typed.length) return [];
  const { head } = state.selection.main;
  const word = /\S+ ?$/.exec(state.sliceDoc(Math.max(0, head - LONGEST_WORD), head))?.[0] ?? "";
  // A tag that begins a line takes all that is typed after it into its block.
  const block = enclosing(state, ["HTMLBlock"]);
  const start = block && typed.includes(block.from) ? block.from : head - word.length;
  return typed.flatMap((at) => (at >= start && at < head ? (spelt(syntaxTree(state), at) ?? []) : []));
}

class Watcher {
  /** The plain text of the paste under way. */
  offered = "";
  /** What was last copied here is Markdown on purpose. */
  copied = "";
  /** @type {Span | null} */
  pasted = null;
  /** @type {{state: EditorState, change: Change} | null} The latest key, and the note before it. */
  key = null;
  /** @type {ChangeSet | null} What a shortcut, such as the `%%` that opens a comment, wrote in place of that key. */
  instead = null;
  hasHinted = false;

  /** @param {ViewUpdate} update */
  update({ transactions, state }) {
    for (const transaction of transactions) {
      if (!transaction.docChanged && transaction.newSelection.eq(transaction.startState.selection)) continue;
      const isShortcut = transaction.startState === this.key?.state && transaction.isUserEvent("control");
      this.instead = isShortcut ? transaction.changes : null;
      const spans = transaction.isUserEvent("input.paste") ? writtenBy(transaction) : [];
      const isPlain = (/** @type {Span} */ { from, to }) => state.sliceDoc(from, to).trim() === this.offered;
      this.pasted = this.offered === this.copied ? null : (spans.find(isPlain) ?? null);
    }
    if (this.hasHinted || !justSpelt(state).some(({ name }) => SURPRISES.includes(name))) return;
    this.hasHinted = true;
    state.facet(context).notify(say(state, "literal_hint"));
  }
}

const watcher = ViewPlugin.fromClass(Watcher, {
  eventObservers: {
    paste({ clipboardData }) {
      this.offered = (clipboardData?.getData("text/plain") ?? "").replaceAll("\r\n", "\n").trim();
    },
    copy: noteCopy,
    cut: noteCopy,
  },
});

/**
 * @this {Watcher}
 * @param {ClipboardEvent} _event
 * @param {EditorView} view
 */
function noteCopy(_event, view) {
  const { state } = view;
  this.copied = (copyLines(state) ?? copyOf(state, state.selection.main)).trim();
}

/**
 * The positions of the typed punctuation that the author may not have meant as markup.
 * @param {EditorState} state
 */
function typedSuspects(state) {
  const line = state.doc.lineAt(state.selection.main.head);
  const start = Math.max(line.from, Math.min(...justSpelt(state).map(({ from }) => from)));
  return state
    .field(typedPunctuation)
    .filter((at) => at >= start)
    .sort((one, other) => one - other);
}

/**
 * @param {EditorState} state
 * @param {number[]} suspects
 */
function escaping(state, suspects) {
  if (!suspects.length) return state.changes();
  const [first, last] = [suspects[0], suspects[suspects.length - 1]];
  const { from } = state.doc.lineAt(topBlock(state, first)?.from ?? first);
  const { to } = state.doc.lineAt(topBlock(state, last)?.to ?? last);
  const escapes = escapesIn(
    state,
    state.sliceDoc(from, to),
    suspects.map((at) => at - from),
  );
  return state.changes(escapes.map((at) => ({ from: from + at, insert: "\\" })));
}

/** @param {EditorView} view */
function keepLiteral(view) {
  const { pasted, key, instead } = view.plugin(watcher) ?? {};
  if (view.state.readOnly || view.composing) return false;
  let [state, back] = [view.state, view.state.changes()];
  if (key && instead) {
    const selection = { anchor: key.change.from + key.change.insert.length };
    const typed = key.state.update({ changes: key.change, selection, userEvent: "input.type", filter: false });
    [state, back] = [typed.state, instead.invert(key.state.doc).compose(typed.changes)];
  }
  const suspects = pasted ? punctuationIn(state.sliceDoc(pasted.from, pasted.to), pasted.from) : typedSuspects(state);
  const escapes = escaping(state, suspects);
  // Some shortcuts, such as `$$`, are no markup until the editor has closed them.
  const isShortcut =
    key && instead && state.field(typedPunctuation).filter((at) => at >= key.change.from - 1).length > 1;
  if (escapes.empty && !isShortcut) return false;
  amend(view, {
    changes: back.compose(escapes),
    selection: state.selection.map(escapes),
    effects: [forgetTyping.of(null)],
  });
  return true;
}

/**
 * Undo, for a button to call.
 * @param {EditorView} view
 */
export const undoOrKeepLiteral = (view) => keepLiteral(view) || undo(view);

export const literal = [
  watcher,
  Prec.highest(
    EditorView.inputHandler.of((view, from, to, insert) => {
      Object.assign(view.plugin(watcher) ?? {}, { key: { state: view.state, change: { from, to, insert } } });
      return false;
    }),
  ),
  keymap.of([{ key: "Mod-z", run: keepLiteral }]),
  Prec.high(
    EditorView.domEventHandlers({
      beforeinput: ({ inputType }, view) => inputType === "historyUndo" && keepLiteral(view),
    }),
  ),
];

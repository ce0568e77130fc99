// The keyboard at a piece: an arrow selects it, Enter leads into its form, and no key runs text into a block of HTML.
import { EditorState } from "@codemirror/state";
import { Direction, EditorView, keymap } from "@codemirror/view";

import { paragraphBreak } from "../../prefixes.js";
import { containerPrefix } from "../insert.js";
import { enclosing } from "../tree.js";
import { chosen } from "./form.js";
import { choose, onlyPiece, piecesIn } from "./piece.js";
import { BLOCKS } from "./source.js";

/** @import { Transaction } from "@codemirror/state" */

// A blank line, with the marks of a few quotes.
const GAP = 12;

/**
 * @param {EditorView} view
 * @param {boolean} isRight
 */
function stepOnto(view, isRight) {
  const { main } = view.state.selection;
  if (!main.empty) return false;
  const isForward = isRight === (view.textDirectionAt(main.head) === Direction.LTR);
  const line = view.state.doc.lineAt(main.head);
  const ahead = isForward ? { from: main.head, to: line.to } : { from: line.from, to: main.head };
  // The marks of a link may stand between the caret and its picture.
  const placed = piecesIn(view.state, ahead).find(({ from, to }) => {
    const span = isForward ? { from: main.head, to } : { from, to: main.head };
    return span.from < span.to && onlyPiece(view.state, span);
  });
  if (placed) choose(view, placed);
  return placed !== undefined;
}

/** @param {EditorView} view */
function enterForm(view) {
  const form = chosen(view.state) && view.dom.querySelector(".surface-piece-form");
  const first = form?.querySelector("input") ?? form?.querySelector("button:not([hidden])");
  if (first instanceof HTMLElement) first.focus();
  return Boolean(form);
}

/**
 * Begins a paragraph beside the block of HTML at whose edge the caret is, which would take in what is typed there.
 * @param {EditorView} view
 */
function stepAside(view) {
  const { state } = view;
  const { main } = state.selection;
  const block = main.empty && !state.readOnly && piecesIn(state, main).find(({ piece }) => piece.kind === "block");
  if (!block) return false;
  const [insert, isBefore] = [paragraphBreak(containerPrefix(state, block.from)), main.head === block.from];
  const from = isBefore ? block.from : block.to;
  view.dispatch({ changes: { from, insert }, selection: { anchor: isBefore ? from : from + insert.length } });
  return true;
}

/**
 * A deletion that would join a block of HTML to its neighbour selects the block instead.
 * @param {Transaction} transaction
 */
function keepApart(transaction) {
  const { startState, changes } = transaction;
  const { main } = startState.selection;
  if (!transaction.isUserEvent("delete") || !main.empty) return transaction;
  const joined = piecesIn(startState, { from: main.from - GAP, to: main.to + GAP }).find(({ from, to, piece }) => {
    const [start, end] = [changes.mapPos(from, 1), changes.mapPos(to, -1)];
    if (piece.kind !== "block" || start >= end) return false;
    const now = enclosing(transaction.state, BLOCKS, start);
    return now?.from !== start || now.to !== end;
  });
  return joined ? { selection: { anchor: joined.from, head: joined.to } } : transaction;
}

export const keys = [
  keymap.of([
    { key: "ArrowLeft", run: (view) => stepOnto(view, false) },
    { key: "ArrowRight", run: (view) => stepOnto(view, true) },
    { key: "Enter", run: (view) => enterForm(view) || stepAside(view), shift: stepAside },
  ]),
  EditorView.domEventObservers({
    beforeinput: ({ inputType }, view) => inputType === "insertText" && stepAside(view),
    compositionstart: (_, view) => stepAside(view),
    paste: (_, view) => stepAside(view),
  }),
  EditorState.transactionFilter.of(keepApart),
];

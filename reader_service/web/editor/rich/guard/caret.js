// Keeps the caret out of hidden markup. Where several positions look the same, it picks the one to type at.
import { EditorSelection } from "@codemirror/state";

import { isBoxed, isStyle, isUnseen, kindOf, markupIn, pastUnseen } from "./markup.js";

/** @import { EditorState, Transaction, TransactionSpec } from "@codemirror/state" */
/** @import { Markup } from "./markup.js" */

/** @param {Markup} markup Whether it is whole lines that the caret cannot stand on. */
export const isBarred = ({ block, role }) => block && role !== "widget";

/**
 * @param {EditorState} state
 * @param {Markup} markup Whether its two sides look like one place.
 */
export const isSeamless = (state, markup) =>
  isUnseen(markup) && markup.role !== "prefix" && !(markup.partner && isBoxed({ kind: kindOf(state, markup) }));

/**
 * @param {EditorState} state
 * @param {number} position
 * @param {boolean} forward
 * @returns {number | null}
 */
function pastBarred(state, position, forward) {
  if (position < 0 || position > state.doc.length) return null;
  const barred = markupIn(state, position).find(isBarred);
  return barred ? pastBarred(state, forward ? barred.to + 1 : barred.from - 1, forward) : position;
}

/**
 * The nearest position that the caret may stand at.
 * @param {EditorState} state
 * @param {number} position
 * @param {boolean} [forward] The way to leave a fence by. Without it, that is into the box.
 */
export function allowed(state, position, forward) {
  const way = forward ?? markupIn(state, position).every(({ role }) => role !== "closeFence");
  const onLine = pastBarred(state, position, way) ?? pastBarred(state, position, !way) ?? position;
  const around = markupIn(state, onLine).find(({ from, to, block }) => !block && from < onLine && to > onLine);
  const outside = around ? (forward === false && around.role !== "prefix" ? around.from : around.to) : onLine;
  return pastUnseen(state, outside, true, ({ role }) => role === "prefix");
}

/**
 * Of the positions that look like this one, the one where typing takes the style of the text before it, but not its link.
 * @param {EditorState} state
 * @param {number} position
 */
function typingPlace(state, position) {
  let place = pastUnseen(state, position, false, (markup) => isSeamless(state, markup));
  const end = pastUnseen(state, place, true, (markup) => markup.role === "close" && isSeamless(state, markup));
  for (const markup of markupIn(state, place, end)) {
    if (markup.role === "close" && markup.to <= end && !isStyle({ kind: kindOf(state, markup) })) place = markup.to;
  }
  return place;
}

/**
 * @param {Transaction} transaction
 * @returns {Transaction | (Transaction | TransactionSpec)[]}
 */
export function placeCaret(transaction) {
  if (!(transaction.selection || transaction.docChanged) || transaction.reconfigured) return transaction;
  // Markup that is being typed, such as a fence, must be finished where it was begun.
  if (transaction.isUserEvent("input.type")) return transaction;
  const { state, startState } = transaction;
  const { main } = state.selection;
  const isMove = transaction.isUserEvent("select");
  if (!main.empty && (!isMove || main.to - main.from === state.doc.length)) return transaction;

  const travels = isMove && !transaction.isUserEvent("select.pointer");
  const before = startState.selection.main.head;
  let head = allowed(state, main.head, travels && main.head !== before ? main.head > before : undefined);
  if (main.empty && isMove) head = typingPlace(state, head);
  const anchor = main.empty ? head : allowed(state, main.anchor);
  if (head === main.head && anchor === main.anchor) return transaction;
  const range = main.empty
    ? EditorSelection.cursor(head, head > main.head ? 1 : -1, undefined, main.goalColumn)
    : EditorSelection.range(anchor, head, main.goalColumn);
  return [transaction, { selection: EditorSelection.create([range]), sequential: true }];
}

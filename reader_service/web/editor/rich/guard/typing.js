// What is known about the typing under way: the styles for the next character, and which marks were typed by hand.
import { StateEffect, StateField } from "@codemirror/state";

import { holding, isStyle, stretchAt } from "./markup.js";

/** @import { EditorState, StateEffectType, Transaction } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */

/**
 * Styles that have no text yet, so that the note never holds marks around nothing.
 * @typedef {object} Pending
 * @property {string[]} kinds
 * @property {boolean} [resumes] Whether they go on from text that only spaces part from the caret.
 */

/** @type {StateEffectType<Pending | null>} */
export const setPending = StateEffect.define();

/** @type {StateField<Pending | null>} */
export const pending = StateField.define({
  create: () => /** @type {Pending | null} */ (null),
  update(value, transaction) {
    for (const effect of transaction.effects) if (effect.is(setPending)) return effect.value;
    if (transaction.isUserEvent("input.type.compose")) return value;
    const { startState, changes, newSelection } = transaction;
    return startState.selection.map(changes, -1).eq(newSelection) && !transaction.isUserEvent("undo") ? value : null;
  },
});

/**
 * The names of the styles around a position.
 * @param {EditorState} state
 * @param {number} position
 */
export const stylesAt = (state, position) =>
  holding(stretchAt(state, position).pairs, position)
    .filter(isStyle)
    .map(({ kind }) => kind);

/** @param {EditorState} state */
export const stylesAtCaret = (state) => state.field(pending)?.kinds ?? stylesAt(state, state.selection.main.head);

/** @type {StateEffectType<Span>} Where the author's own characters went, in a change that also writes marks. */
export const wrote = StateEffect.define({
  map: ({ from, to }, changes) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) }),
});

// Enough for any phrase, and little to carry from key to key.
const MOST_REMEMBERED = 200;

/** @type {StateEffectType<null>} */
export const forgetTyping = StateEffect.define();

/** @param {Transaction} transaction */
export function writtenBy({ effects, changes }) {
  const spans = effects.flatMap((effect) => (effect.is(wrote) ? [effect.value] : []));
  if (!spans.length) changes.iterChangedRanges((_from, _to, from, to) => spans.push({ from, to }));
  return spans;
}

/**
 * The positions of the ASCII punctuation in a text, which is all that Markdown is made of.
 * @param {string} text
 * @param {number} [start] The position of the text itself.
 */
export const punctuationIn = (text, start = 0) =>
  [...text.matchAll(/[!-/:-@[-`{-~]/g)].map(({ index }) => start + index);

/** @type {StateField<number[]>} The positions of the punctuation typed since the author last did anything else. */
export const typedPunctuation = StateField.define({
  create: () => /** @type {number[]} */ ([]),
  update(positions, transaction) {
    const { changes, newDoc, startState, effects } = transaction;
    if (!transaction.docChanged)
      return transaction.newSelection.main.head === startState.selection.main.head ? positions : [];
    if (!transaction.isUserEvent("input.type") || effects.some((effect) => effect.is(forgetTyping))) return [];
    const kept = positions.filter((at) => changes.mapPos(at + 1, -1) - changes.mapPos(at, 1) === 1);
    const added = writtenBy(transaction).flatMap(({ from, to }) => punctuationIn(newDoc.sliceString(from, to), from));
    return [...new Set([...kept.map((at) => changes.mapPos(at, 1)), ...added])].slice(-MOST_REMEMBERED);
  },
});

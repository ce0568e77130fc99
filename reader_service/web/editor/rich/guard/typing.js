// What is known about the typing under way: the styles for the next character, and which marks were typed by hand.
import { StateEffect, StateField } from "@codemirror/state";

import { holding, isStyle, stretchAt } from "./markup.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */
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
 * The names of the styles that a character typed at the caret would have.
 * @param {EditorState} state
 */
export function stylesAtCaret(state) {
  const { head } = state.selection.main;
  const around = () => holding(stretchAt(state, head).pairs, head).filter(isStyle);
  return state.field(pending)?.kinds ?? around().map(({ kind }) => kind);
}

/** @type {StateEffectType<Span>} Where the author's own characters went, in a change that also writes marks. */
export const wrote = StateEffect.define({
  map: ({ from, to }, changes) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) }),
});

// Enough for any phrase, and little to carry from key to key.
const MOST_REMEMBERED = 200;

/**
 * The positions of the ASCII punctuation in a span.
 * @param {EditorState} state
 * @param {Span} span
 */
export const punctuationIn = (state, { from, to }) =>
  [...state.sliceDoc(from, to).matchAll(/[!-/:-@[-`{-~]/g)].map(({ index }) => from + index);

/** @type {StateField<number[]>} The positions of the punctuation typed since the author last did anything else. */
export const typedPunctuation = StateField.define({
  create: () => /** @type {number[]} */ ([]),
  update(positions, transaction) {
    const { changes, state, startState } = transaction;
    if (!transaction.docChanged) return transaction.newSelection.eq(startState.selection) ? positions : [];
    if (!transaction.isUserEvent("input.type")) return [];
    const spans = transaction.effects.flatMap((effect) => (effect.is(wrote) ? [effect.value] : []));
    if (!spans.length) changes.iterChangedRanges((_from, _to, from, to) => spans.push({ from, to }));
    const kept = positions.filter((at) => changes.mapPos(at + 1, -1) - changes.mapPos(at, 1) === 1);
    const added = spans.flatMap((span) => punctuationIn(state, span));
    return [...kept.map((at) => changes.mapPos(at, 1)), ...added].slice(-MOST_REMEMBERED);
  },
});

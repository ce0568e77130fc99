// Whether the caret's line is being written, or the caret has only come to it. A lone `-` that was just typed may yet
// become `-5`, and a line that was just emptied still belongs to its paragraph.
import { StateEffect, StateField } from "@codemirror/state";

/** @import { StateEffectType } from "@codemirror/state" */

/** @type {StateEffectType<null>} The caret's new line goes on with the paragraph above. */
export const goOn = StateEffect.define();

export const writing = StateField.define({
  create: () => false,
  update(was, transaction) {
    const { changes, effects, newDoc, selection, startState } = transaction;
    if (effects.some((effect) => effect.is(goOn))) return true;
    if (!transaction.docChanged) return was && (!selection || selection.eq(startState.selection));
    if (transaction.isUserEvent("input.type") || transaction.isUserEvent("delete")) return true;
    if (transaction.isUserEvent("undo")) return was && newDoc.lines === startState.doc.lines;
    return was && !selection && !changes.touchesRange(startState.selection.main.head);
  },
});

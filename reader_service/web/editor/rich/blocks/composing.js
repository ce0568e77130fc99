// Makes room for an input method's word before it begins, since the text must be left alone from then on.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

import { command } from "./edit.js";
import { openRoom } from "./room.js";
import { rowAt } from "./rows.js";
import { writing } from "./writing.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { Step } from "./edit.js" */

/** @type {StateEffectType<{hasGap: boolean, hasPrefix: boolean}>} What was added before the caret. */
const madeRoom = StateEffect.define();
const NEW_GAP = Decoration.line({ class: "surface-new-gap" });
const NEW_PREFIX = Decoration.line({ class: "surface-new-prefix" });

/**
 * Chromium has counted the characters before the caret by then, and drops the word if the count is wrong. So what was
 * added there is not laid out until the first letter has come.
 */
const unseenRoom = StateField.define({
  create: () => Decoration.none,
  update(_, { effects, newDoc, newSelection }) {
    const added = effects.find((effect) => effect.is(madeRoom))?.value;
    if (!added) return Decoration.none;
    const { from } = newDoc.lineAt(newSelection.main.head);
    const gap = added.hasGap ? [NEW_GAP.range(newDoc.lineAt(from - 1).from)] : [];
    return Decoration.set([...gap, ...(added.hasPrefix ? [NEW_PREFIX.range(from)] : [])]);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** @type {Step} */
function prepare(state) {
  const row = rowAt(state);
  const change = state.selection.main.empty && !state.field(writing) && openRoom(state, row);
  if (!change) return null;
  const hasGap = change.changes.apply(state.doc).lineAt(change.selection.main.head).number > row.line.number;
  const hasPrefix = row.kind === "rule" ? hasGap : !row.line.length;
  return { ...change, effects: [madeRoom.of({ hasGap, hasPrefix })] };
}

export const composing = [
  unseenRoom,
  EditorView.domEventObservers({ compositionstart: (_, view) => void command(prepare)(view) }),
];

// Tells the author what became of an edit. A filter cannot, since it also runs for edits that are only tried.
import { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { context, say } from "../../context.js";

/** @import { StateEffectType } from "@codemirror/state" */

/** @type {StateEffectType<string>} The key of the words. */
export const tell = StateEffect.define();

export const notices = EditorView.updateListener.of(({ state, transactions }) => {
  for (const effect of transactions.flatMap(({ effects }) => effects)) {
    if (effect.is(tell)) state.facet(context).notify(say(state, effect.value));
  }
});

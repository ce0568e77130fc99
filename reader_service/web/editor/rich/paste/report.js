// Says what a paste left out, until the author closes it, types on or pastes again.
import { StateEffect, StateField } from "@codemirror/state";
import { showPanel } from "@codemirror/view";
import { X } from "lucide";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { EditorView, PanelConstructor } from "@codemirror/view" */

/** @type {StateEffectType<string>} */
const setReport = StateEffect.define();

/**
 * @param {EditorView} view
 * @param {string} message Empty to take the last one away.
 */
export const tell = (view, message) => view.dispatch({ effects: setReport.of(message) });

/**
 * @param {string} message
 * @returns {PanelConstructor}
 */
const panel = (message) => (view) => {
  const close = iconButton(X, say(view.state, "paste_close"), () => tell(view, ""));
  return {
    top: true,
    dom: element("div", { className: "surface-report" }, element("p", { role: "alert" }, message), close),
  };
};

/** @type {StateField<PanelConstructor | null>} */
export const report = StateField.define({
  create: () => /** @type {PanelConstructor | null} */ (null),
  update(old, transaction) {
    if (transaction.isUserEvent("input.type")) return null;
    const told = transaction.effects.find((effect) => effect.is(setReport));
    return told ? (told.value ? panel(told.value) : null) : old;
  },
  provide: (field) => showPanel.from(field),
});

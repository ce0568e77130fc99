// Using a control, wherever it was chosen.
import { say } from "../../context.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Control } from "../feature.js" */

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** @type {Record<string, string>} */
const KEY_NAMES = IS_APPLE ? { Mod: "⌘", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" };

/**
 * @param {EditorState} state
 * @param {Control} control
 */
export const isUsable = (state, control) => !state.readOnly && (control.enabled?.(state) ?? true);

/**
 * @param {EditorView} view
 * @param {Control} control
 */
export function use(view, control) {
  view.focus();
  if (isUsable(view.state, control)) control.run(view);
  return true;
}

/**
 * The shortcut as this keyboard names it.
 * @param {Control} control
 */
export function shortcut({ key }) {
  const names = key?.split("-").map((name) => KEY_NAMES[name] ?? name[0].toUpperCase() + name.slice(1));
  return names?.join(IS_APPLE ? "" : "+") ?? "";
}

/**
 * @param {EditorState} state
 * @param {Control} control
 */
export const hint = (state, control) => say(state, control.id) + (control.key ? ` (${shortcut(control)})` : "");

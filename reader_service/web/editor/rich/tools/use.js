// Using a control, wherever it was chosen.
import { say } from "../../context.js";
import { boxAt } from "../boxes/box.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Control } from "../feature.js" */

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** @type {Record<string, string>} */
const KEY_NAMES = IS_APPLE ? { Mod: "⌘", Alt: "⌥", Shift: "⇧" } : { Mod: "Ctrl" };

const FOR_BOXES = ["comment", "code_block", "undo", "redo"];
/** @type {WeakMap<EditorState, boolean>} The toolbar asks for each of its buttons. */
const inBox = new WeakMap();

/** @param {EditorState} state */
function isInBox(state) {
  if (!inBox.has(state)) inBox.set(state, boxAt(state) !== null);
  return inBox.get(state);
}

/**
 * @param {EditorState} state
 * @param {Control} control
 */
export function isUsable(state, control) {
  // A table or a link that was begun in a comment would take the caret out of it, and the next words would be public.
  const fits = FOR_BOXES.includes(control.id) || !isInBox(state);
  return !state.readOnly && fits && (control.enabled?.(state) ?? true);
}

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

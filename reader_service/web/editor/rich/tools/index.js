// The ways to a control: the toolbar, the `/` menu and the shortcuts.
import { redo, redoDepth, undoDepth } from "@codemirror/commands";
import { keymap, showPanel } from "@codemirror/view";
import { Redo2, Undo2 } from "lucide";

import { undoOrKeepLiteral } from "../inline/literal.js";
import { SLASHED } from "./order.js";
import { slashMenu } from "./slash.js";
import { toolbar } from "./toolbar.js";
import { use } from "./use.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Control, Feature } from "../feature.js" */

/** @type {Control[]} */
const HISTORY = [
  { id: "undo", icon: Undo2, run: undoOrKeepLiteral, enabled: (state) => undoDepth(state) > 0 },
  { id: "redo", icon: Redo2, run: redo, enabled: (state) => redoDepth(state) > 0 },
];

/** Tab belongs to lists and tables, so the toolbar has the key that other editors give it. */
const toToolbar = {
  key: "Alt-F10",
  /** @param {EditorView} view */
  run({ dom }) {
    dom.querySelector("button")?.focus();
    return true;
  },
};

/**
 * @param {Control[]} controls
 * @returns {Feature}
 */
export function tools(controls) {
  const byId = new Map([...HISTORY, ...controls].map((control) => [control.id, control]));
  /** @param {string[]} ids */
  const named = (ids) => ids.flatMap((id) => byId.get(id) ?? []);
  const keys = controls.flatMap((control) =>
    control.key ? [{ key: control.key, run: (/** @type {EditorView} */ view) => use(view, control) }] : [],
  );
  const { completions, extension = [] } = slashMenu(named(SLASHED));
  return {
    completions,
    extension: [extension, keymap.of([...keys, toToolbar]), showPanel.of((view) => toolbar(view, named))],
  };
}

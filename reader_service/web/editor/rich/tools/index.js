// The ways to a control: the toolbar, the `/` menu and the shortcuts.
import { keymap, showPanel } from "@codemirror/view";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Control, Feature } from "../feature.js" */

/**
 * @param {EditorView} view
 * @param {Control} control
 */
function use(view, control) {
  view.focus();
  if (!view.state.readOnly && (control.enabled?.(view.state) ?? true)) control.run(view);
  return true;
}

/**
 * @param {Control[]} controls
 * @returns {Feature}
 */
export function tools(controls) {
  const keys = controls.flatMap((control) =>
    control.key ? [{ key: control.key, run: (/** @type {EditorView} */ view) => use(view, control) }] : [],
  );
  const toolbar = showPanel.of((view) => {
    const buttons = controls.map((control) => {
      const button = iconButton(control.icon, say(view.state, control.id), () => use(view, control));
      button.dataset.control = control.id;
      return button;
    });
    return { top: true, dom: element("div", { className: "surface-toolbar", role: "toolbar" }, ...buttons) };
  });
  return { extension: [keymap.of(keys), toolbar] };
}

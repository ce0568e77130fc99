// The controls that are used most, above the text. The rest are in its Insert menu.
import { ChevronDown, Plus } from "lucide";

import { say } from "../../context.js";
import { element, icon, iconButton } from "../elements.js";
import { moveByArrows } from "./arrows.js";
import { menuFor } from "./menu.js";
import { GROUPS, INSERTS, STYLES } from "./order.js";
import { hint, isUsable, use } from "./use.js";

/** @import { EditorView, Panel } from "@codemirror/view" */
/** @import { Control } from "../feature.js" */

/**
 * @param {EditorView} view
 * @param {(ids: string[]) => Control[]} named
 * @returns {Panel}
 */
export function toolbar(view, named) {
  const [styles, styleName] = [named(STYLES), element("span")];
  const insert = iconButton(Plus, say(view.state, "insert"), () => {});
  const style = iconButton(ChevronDown, say(view.state, "style"), () => {});
  insert.append(say(view.state, "insert"));
  style.replaceChildren(styleName, icon(ChevronDown));
  style.classList.add("surface-style");

  /** @type {Map<Control, HTMLButtonElement>} */
  const buttons = new Map();
  const groups = GROUPS.map((ids) =>
    named(ids).map((control) => {
      const button = iconButton(control.icon, say(view.state, control.id), () => use(view, control));
      button.title = hint(view.state, control);
      button.dataset.control = control.id;
      buttons.set(control, button);
      return button;
    }),
  );
  const dom = element(
    "div",
    { className: "surface-toolbar", role: "toolbar", ariaLabel: say(view.state, "toolbar") },
    ...[[insert, style], ...groups].map((group) => element("div", { className: "surface-group" }, ...group)),
    menuFor(view, insert, named(INSERTS)),
    menuFor(view, style, styles),
  );
  moveByArrows(dom, [insert, style, ...buttons.values()], "ArrowLeft", "ArrowRight");

  /** Writing what is there already would still make the browser lay the bar out again at each key. */
  function refresh() {
    const { state } = view;
    for (const [control, button] of buttons) {
      const [disabled, pressed] = [!isUsable(state, control), control.active ? `${control.active(state)}` : null];
      if (button.disabled !== disabled) button.disabled = disabled;
      if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    }
    const name = say(state, styles.slice(1).find((control) => control.active?.(state))?.id ?? "text");
    if (styleName.textContent !== name) styleName.textContent = name;
  }

  refresh();
  return { dom, top: true, update: (update) => update.transactions.length && refresh() };
}

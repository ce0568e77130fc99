// A button of the toolbar that opens a list of controls.
import { say } from "../../context.js";
import { element, icon } from "../elements.js";
import { moveByArrows } from "./arrows.js";
import { isUsable, shortcut, use } from "./use.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Control } from "../feature.js" */

const MARGIN = 8;

/**
 * @param {EditorView} view
 * @param {HTMLButtonElement} button
 * @param {Control[]} controls
 */
export function menuFor(view, button, controls) {
  const items = controls.map((control) => {
    function onclick() {
      menu.hidePopover();
      use(view, control);
    }
    const parts = [
      icon(control.icon),
      say(view.state, control.id),
      element("kbd", { ariaHidden: "true" }, shortcut(control)),
    ];
    const item = element("button", { type: "button", role: "menuitem", onclick }, ...parts);
    item.dataset.control = control.id;
    return item;
  });
  const menu = element("div", { className: "surface-menu", role: "menu", popover: "auto" }, ...items);
  Object.assign(button, { popoverTargetElement: menu, ariaHasPopup: "menu" });
  moveByArrows(menu, items, "ArrowUp", "ArrowDown");

  menu.addEventListener("beforetoggle", () => {
    const { bottom, left } = button.getBoundingClientRect();
    const height = (visualViewport?.height ?? innerHeight) - bottom - 2 * MARGIN;
    menu.style.cssText = `top: ${bottom + MARGIN / 2}px; max-height: ${height}px; --left: ${left}px`;
    for (const [index, item] of items.entries()) item.disabled = !isUsable(view.state, controls[index]);
  });
  menu.addEventListener("toggle", () => {
    // By mouse or touch the caret stays in the text, so that a phone's keyboard stays up.
    if (menu.matches(":popover-open") && !view.hasFocus) items.find((item) => !item.disabled)?.focus();
  });
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  view.contentDOM.addEventListener("beforeinput", () => menu.isConnected && menu.hidePopover());
  return menu;
}

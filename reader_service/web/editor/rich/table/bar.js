// The bar at the table that the caret is in. It stays in sight while a long table scrolls by.
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, showTooltip } from "@codemirror/view";
import { ChevronDown } from "lucide";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { moveByArrows } from "../tools/arrows.js";
import { menuFor } from "../tools/menu.js";
import { typedLine } from "./by-hand.js";
import { caretPlace } from "./caret.js";
import { MENUS } from "./menus.js";

/** @import { TooltipView } from "@codemirror/view" */

const HEIGHT = 36;
const GAP = 8;
const TALLEST_MENU = 300;

/** @type {WeakMap<EditorView, TooltipView>} */
const bars = new WeakMap();

/**
 * @param {EditorView} view
 * @param {string} name
 */
function menuButton(view, name) {
  const button = iconButton(ChevronDown, say(view.state, name), () => {});
  button.prepend(say(view.state, name));
  const menu = menuFor(view, button, MENUS[name]);
  menu.addEventListener("beforetoggle", () => {
    const { top, bottom } = button.getBoundingClientRect();
    const below = (visualViewport?.height ?? innerHeight) - bottom;
    if (below >= TALLEST_MENU) return;
    // A menu that is cut short gives no sign of its last items, so in a low window it covers the bar.
    const end = Math.min(top + below, Math.max(top - 4, TALLEST_MENU + GAP));
    Object.assign(menu.style, { top: "auto", bottom: `${innerHeight - end}px`, maxHeight: `${end - GAP}px` });
  });
  return { button, menu };
}

/**
 * @param {EditorView} view
 * @returns {TooltipView}
 */
function build(view) {
  const parts = Object.keys(MENUS).map((name) => menuButton(view, name));
  const buttons = parts.map(({ button }) => button);
  const properties = { className: "surface-table-bar", role: "toolbar", ariaLabel: say(view.state, "table_bar") };
  const dom = element("div", properties, ...buttons, ...parts.map(({ menu }) => menu));
  dom.ariaKeyShortcuts = "Alt+Enter";
  moveByArrows(dom, buttons, "ArrowLeft", "ArrowRight");
  dom.addEventListener("keydown", ({ key }) => key === "Escape" && !dom.querySelector(":popover-open") && view.focus());

  function getCoords() {
    const row = view.contentDOM.querySelector(".surface-cell-active")?.parentElement;
    const box = (row?.parentElement ?? view.contentDOM).getBoundingClientRect();
    const end = (row?.getBoundingClientRect().right ?? box.right) + GAP;
    // Beside the table it covers no text.
    const fitsBeside = end + dom.offsetWidth <= box.right;
    const left = fitsBeside ? end : box.right - dom.offsetWidth;
    const toolbar = view.dom.querySelector(".cm-panels-top")?.getBoundingClientRect().bottom ?? 0;
    const top = box.top + (fitsBeside ? HEIGHT + GAP / 2 : GAP / 2);
    // CodeMirror hides a tooltip whose place is below the window.
    const floor = Math.min(innerHeight, view.scrollDOM.getBoundingClientRect().bottom) - 1;
    const y = Math.min(Math.max(top, Math.max(toolbar, 0) + HEIGHT), box.bottom, Math.max(floor, box.top));
    return { left, right: left, top: y, bottom: y };
  }
  return { dom, getCoords, overlap: true, resize: false };
}

/** @param {EditorView} view */
function create(view) {
  const bar = bars.get(view) ?? build(view);
  bars.set(view, bar);
  return bar;
}

/** @param {EditorView} view */
function focusBar(view) {
  const button = view.dom.querySelector(".surface-table-bar button");
  if (button instanceof HTMLElement) button.focus();
  return button !== null;
}

export const bar = [
  showTooltip.compute(["selection", "doc", EditorState.readOnly, typedLine], (state) =>
    !state.readOnly && caretPlace(state)
      ? { pos: state.selection.main.head, above: true, strictSide: true, create }
      : null,
  ),
  EditorView.scrollMargins.of(({ state }) => (caretPlace(state) ? { top: HEIGHT } : null)),
  keymap.of([{ key: "Alt-Enter", run: focusBar }]),
];

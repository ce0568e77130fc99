// Chooses a callout's type, and whether readers can fold it.
import { StateEffect, StateField } from "@codemirror/state";
import { showTooltip } from "@codemirror/view";

import { say } from "../../context.js";
import { element } from "../elements.js";
import { moveByArrows } from "../tools/arrows.js";
import { isUntitled, readCallout, TYPES, titleFor } from "./callout-types.js";
import { command, Edit } from "./edit.js";
import { calloutMark, rowAt } from "./rows.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */
/** @import { EditorView, Tooltip, TooltipView } from "@codemirror/view" */

const FOLDS = { fixed: "", open: "+", folded: "-" };

/** @type {StateEffectType<number | null>} Opens the picker at a callout's mark, or closes it. */
const pick = StateEffect.define();

/**
 * @param {EditorState} state
 * @param {number} position
 */
const markAround = (state, position) => rowAt(state, position).levels.map(calloutMark).filter(Boolean).at(-1);

/**
 * @param {EditorView} view
 * @param {number} [position] The caret's, if none is given.
 */
export function openPicker(view, position = view.state.selection.main.head) {
  const mark = view.state.readOnly ? null : markAround(view.state, position);
  if (mark) view.dispatch({ effects: pick.of(view.state.field(picker)?.pos === mark.from ? null : mark.from) });
  return !!mark;
}

/**
 * @param {EditorView} view
 * @param {number} position
 * @returns {TooltipView}
 */
function createPicker(view, position) {
  const { state } = view;
  const { from, to } = markAround(state, position) ?? { from: position, to: position };
  const now = readCallout(state.sliceDoc(from, to));

  function close() {
    if (view.state.field(picker, false)) view.dispatch({ effects: pick.of(null) });
  }

  /**
   * @param {string} key
   * @param {boolean} isChosen
   * @param {(edit: Edit) => Edit} change
   */
  function choice(key, isChosen, change) {
    function onclick() {
      view.focus();
      if (!isChosen) command(() => change(new Edit(view.state)).done(), false)(view);
      close();
    }
    const properties = { className: "surface-button", ariaPressed: String(isChosen), onclick };
    return element("button", { type: "button", ...properties }, say(state, `callout_${key}`));
  }

  const types = Object.keys(TYPES).map((type) => {
    const button = choice(type, type === now.type, (edit) => {
      const [row, title] = [rowAt(state, from), titleFor(state, type)];
      if (title && isUntitled(state, row)) edit.replace(to, row.to, title);
      return edit.replace(from + 2, from + 2 + now.typed.length, type);
    });
    button.dataset.callout = type;
    return button;
  });
  const folds = Object.entries(FOLDS).map(([key, fold]) =>
    choice(key, fold === now.fold, (edit) => edit.replace(to - now.fold.length, to, fold)),
  );
  const dom = element(
    "div",
    { className: "surface-callout-picker", role: "dialog", ariaLabel: say(state, "callout_change") },
    element("div", {}, ...types),
    element("div", {}, ...folds),
  );
  moveByArrows(dom, [...types, ...folds], "ArrowUp", "ArrowDown");
  moveByArrows(dom, [...types, ...folds], "ArrowLeft", "ArrowRight");
  dom.addEventListener("mousedown", (event) => event.preventDefault());
  dom.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" && event.key !== "Tab") return;
    event.preventDefault();
    view.focus();
  });
  // The picker also loses the focus while an update removes it, when no other may be dispatched.
  dom.addEventListener("focusout", () => setTimeout(() => dom.isConnected && !dom.matches(":focus-within") && close()));
  return {
    dom,
    mount: () =>
      queueMicrotask(() => types.find((button) => button.ariaPressed === "true")?.focus({ preventScroll: true })),
  };
}

/** @type {StateField<Tooltip | null>} */
export const picker = StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update(old, { effects, docChanged, selection }) {
    const pos = effects.find((effect) => effect.is(pick))?.value;
    if (pos === undefined) return docChanged || selection ? null : old;
    return pos === null ? null : { pos, create: (view) => createPicker(view, pos) };
  },
  provide: (field) => showTooltip.from(field),
});

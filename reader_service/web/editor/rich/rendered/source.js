// The source of some HTML, shown from when it is asked for, or typed, until the caret leaves it.
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { keymap, WidgetType } from "@codemirror/view";

import { say } from "../../context.js";
import { element } from "../elements.js";
import { repaint } from "../painting.js";
import { enclosing } from "../tree.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Paint, Span } from "../paint.js" */

export const BLOCKS = ["HTMLBlock", "ForeignBlock"];

/** @type {StateEffectType<Span | null>} */
const setOpened = StateEffect.define();

/** @type {StateField<Span | null>} */
export const opened = StateField.define({
  create: () => /** @type {Span | null} */ (null),
  update(old, transaction) {
    const { changes, effects, newSelection, docChanged } = transaction;
    for (const effect of effects) if (effect.is(setOpened)) return effect.value;
    const { head } = newSelection.main;
    const kept = old && { from: changes.mapPos(old.from, -1), to: changes.mapPos(old.to, 1) };
    const isTyped = docChanged && transaction.isUserEvent("input.type");
    const block = isTyped || kept ? enclosing(transaction.state, BLOCKS, head) : null;
    if (block && (isTyped || (kept && block.from <= kept.to && block.to >= kept.from))) {
      return { from: block.from, to: block.to };
    }
    if (!kept || head < kept.from || head > kept.to) return null;
    const paragraph = enclosing(transaction.state, ["Paragraph"], head);
    return paragraph && paragraph.from > kept.from ? null : kept;
  },
});

/**
 * @param {EditorView} view
 * @param {Span} span
 */
export function openSource(view, { from, to }) {
  view.dispatch({ selection: { anchor: to }, effects: setOpened.of({ from, to }) });
  view.focus();
}

/** @param {EditorView} view */
function closeSource(view) {
  const span = view.state.field(opened);
  if (!span) return false;
  view.dispatch({ selection: { anchor: span.to }, effects: setOpened.of(null) });
  view.focus();
  return true;
}

class Done extends WidgetType {
  eq() {
    return true;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const properties = { className: "surface-button surface-html-done", onclick: () => closeSource(view) };
    const button = element("button", { type: "button", ...properties }, say(view.state, "piece_done"));
    button.addEventListener("mousedown", (event) => event.preventDefault());
    return button;
  }
}

/**
 * @param {Paint} paint
 * @param {Span} span
 */
export function isOpened({ state }, { from, to }) {
  const span = state.field(opened);
  return span !== null && span.from < to && span.to > from;
}

/**
 * @param {Paint} paint
 * @param {Span} span
 */
export function paintSource(paint, span) {
  paint.mark(span, { class: "surface-html-source", attributes: { spellcheck: "false" } });
  paint.add(span.to, new Done(), { side: 1 });
}

// The caret may leave from a blank line, which no drawing of a block covers.
const redrawWhenClosed = EditorState.transactionExtender.of((transaction) => {
  const [span, { changes }] = [transaction.startState.field(opened), transaction];
  if (!span || transaction.state.field(opened, false) !== null) return null;
  return { effects: repaint.of({ from: changes.mapPos(span.from, -1), to: changes.mapPos(span.to, 1) }) };
});

export const sourceOnDemand = [opened, redrawWhenClosed, keymap.of([{ key: "Escape", run: closeSource }])];

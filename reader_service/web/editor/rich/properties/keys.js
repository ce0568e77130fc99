// What the keys do in the form.
import { redo, undo } from "@codemirror/commands";

import { isComposingKey } from "../input-method.js";
import { bodyStart } from "./body.js";
import { enter, INPUTS, mainInput } from "./focus.js";

/** @import { Command } from "@codemirror/view" */
/** @import { Form } from "./form.js" */

/** @param {Form} form */
function toBody({ view }) {
  view.dispatch({ selection: { anchor: bodyStart(view.state) }, scrollIntoView: true, userEvent: "select" });
  view.focus();
}

/** @type {(form: Form, command: Command) => void} */
function travel(form, command) {
  const place = form.rows.findIndex(({ dom }) => dom.contains(document.activeElement));
  form.suggestions.close();
  command(form.view);
  if (!form.dom.isConnected) form.view.focus();
  else if (!form.dom.contains(document.activeElement)) (form.stops[place] ?? form.stops.at(-1))?.focus();
}

/**
 * Whether the caret can go no further within the field.
 * @param {HTMLElement} input
 * @param {number} step
 */
function isAtEdge(input, step) {
  if (!(input instanceof HTMLTextAreaElement)) return false;
  const edge = step < 0 ? 0 : input.value.length;
  return input.selectionStart === edge && input.selectionEnd === edge;
}

/** @type {(form: Form, input: HTMLElement, step: number) => boolean} */
function vertically(form, input, step) {
  const hasLines = input.clientHeight > 2 * Number.parseFloat(getComputedStyle(input).lineHeight);
  if (input instanceof HTMLSelectElement || (hasLines && !isAtEdge(input, step))) return false;
  const { stops, rows } = form;
  const row = rows.findIndex(({ dom }) => dom.contains(input));
  const next = (row < 0 ? stops.length - 1 : row) + step;
  if (next === stops.length) toBody(form);
  else (input === rows[row]?.nameInput && rows[next] ? rows[next].nameInput : stops[next])?.focus();
  return true;
}

/** @type {(form: Form, input: HTMLElement, step: number) => boolean} */
function sideways(form, input, step) {
  const way = getComputedStyle(input).direction === "rtl" ? -step : step;
  const inputs = /** @type {HTMLElement[]} */ ([...form.dom.querySelectorAll(INPUTS)]);
  const next = inputs[inputs.indexOf(input) + way];
  if (!next || !isAtEdge(input, way)) return false;
  next.focus();
  if (next instanceof HTMLTextAreaElement) next.selectionStart = next.selectionEnd = way < 0 ? next.value.length : 0;
  return true;
}

/**
 * A name leads to its value, an item to the next one, and any other value to the next row.
 * @type {(form: Form, input: HTMLElement) => void}
 */
function advance(form, input) {
  const index = form.rows.findIndex(({ dom }) => dom.contains(input));
  const row = form.rows[index];
  if (input === row.nameInput) row.leaveName();
  else if (input !== mainInput(row.dom)) enter(mainInput(row.dom));
  else form.stops[index + 1]?.focus();
}

/** @type {(form: Form, event: KeyboardEvent) => boolean} */
function press(form, { key, code, shiftKey, altKey, ctrlKey, metaKey, target }) {
  const input = /** @type {HTMLElement} */ (target);
  if ((ctrlKey || metaKey) && !altKey) {
    // On a keyboard without Latin letters, a shortcut goes by the key's place.
    const letter = /^[ -~]$/.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
    if (letter === "z" || letter === "y") travel(form, letter === "y" || shiftKey ? redo : undo);
    else if (letter === ";") form.add();
    else return false;
    return true;
  }
  if (!shiftKey && !altKey && form.suggestions.press(key)) return true;
  if (key === "Enter") {
    if (!input.matches(INPUTS) || input.closest(shiftKey ? ".property-source, .property-lines" : ".property-source")) {
      return false;
    }
    advance(form, input);
    return true;
  }
  if (shiftKey || altKey) return false;
  if (key === "ArrowUp" || key === "ArrowDown") return vertically(form, input, key === "ArrowUp" ? -1 : 1);
  if (key === "ArrowLeft" || key === "ArrowRight") return sideways(form, input, key === "ArrowLeft" ? -1 : 1);
  if (key === "Escape") toBody(form);
  return key === "Escape";
}

/** @param {Form} form */
export function listen(form) {
  const { dom } = form;
  dom.addEventListener("keydown", (event) => {
    if (!isComposingKey(event) && press(form, event)) event.preventDefault();
  });
  dom.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    travel(form, event.inputType === "historyUndo" ? undo : redo);
  });
  dom.addEventListener("chosen", ({ target }) => {
    const input = /** @type {HTMLElement} */ (target);
    if (!input.closest(".property-lines")) advance(form, input);
  });
  dom.addEventListener("focusout", () => form.suggestions.close());
}

// Moves the focus between the form's fields.
import { element, icon } from "../elements.js";

/** @import { IconNode } from "lucide" */

export const INPUTS = "textarea, input";

/**
 * Focuses a field as a click would, which opens its suggestions.
 * @param {HTMLElement | null | undefined} input
 */
export function enter(input) {
  input?.focus();
  if (input instanceof HTMLTextAreaElement) input.click();
}

/**
 * The field of a row that typing starts in: of a list, the empty one at its end.
 * @param {Element} row
 */
export const mainInput = (row) => /** @type {HTMLElement[]} */ ([...row.querySelectorAll(INPUTS)]).at(-1);

/**
 * Not when another window takes the focus, nor when the editor removes the element in mid-update.
 * @param {HTMLElement} dom
 * @param {() => unknown} act
 */
export function onLeave(dom, act) {
  dom.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof Node && dom.contains(relatedTarget)) return;
    // What is being pressed must not move before it has the focus.
    setTimeout(() => dom.isConnected && !dom.contains(document.activeElement) && act());
  });
}

/**
 * Unlike the toolbar's, it takes the focus, so that the field which had it is finished first.
 * @param {IconNode} shape
 * @param {() => void} onclick
 */
export const plainButton = (shape, onclick) =>
  element("button", { type: "button", className: "surface-button", onclick }, icon(shape));

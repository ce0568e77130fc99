// Builds the elements of widgets and menus. Text is only ever added as text.
import { createElement } from "lucide";

/** @import { IconNode } from "lucide" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {IconNode} shape */
export const icon = (shape) => createElement(shape, { class: "surface-icon", "aria-hidden": "true" });

/**
 * A button that shows an icon alone. A press leaves the caret where it is, and a phone's keyboard open.
 * @param {IconNode} shape
 * @param {string} name
 * @param {(event: MouseEvent) => void} onclick
 */
export function iconButton(shape, name, onclick) {
  const properties = { className: "surface-button", ariaLabel: name, title: name, onclick };
  const button = element("button", { type: "button", ...properties }, icon(shape));
  button.addEventListener("mousedown", (event) => event.preventDefault());
  return button;
}

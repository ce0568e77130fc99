// What stands in for the markup that begins a line: bullets, numbers, check boxes and a callout's icon.
import { WidgetType } from "@codemirror/view";

import { say } from "../../context.js";
import { element } from "../elements.js";
import { openPicker } from "./callout-picker.js";
import { command } from "./edit.js";
import { toggleTasks } from "./lists.js";
import { rowAt } from "./rows.js";

/** @import { EditorView } from "@codemirror/view" */

/**
 * @typedef {object} Marker
 * @property {"bullet" | "number" | "check" | "callout-icon"} kind
 * @property {string} value The bullet's shape, the number, or what is in the box.
 * @property {string} inset How far before the text it stands, past the containers that open inside its own.
 */

/**
 * A press leaves the caret where it is, and a phone's keyboard as it is.
 * @param {EditorView} view
 * @param {HTMLElement} target
 * @param {(position: number) => void} act
 */
function onPress(view, target, act) {
  target.addEventListener("mousedown", (event) => event.preventDefault());
  target.addEventListener("click", () => view.state.readOnly || act(view.posAtDOM(target)));
}

/**
 * @param {EditorView} view
 * @param {Marker} marker
 */
function drawMarker(view, { kind, value, inset }) {
  const { state } = view;
  const made = element("span", { className: `surface-marker surface-${kind}` });
  made.style.insetInlineStart = inset;
  if (kind === "number") made.append(`${value}.`);
  if (kind === "bullet") made.dataset.shape = value;
  if (kind === "check") {
    Object.assign(made, { role: "checkbox", ariaChecked: String(value !== " "), ariaLabel: say(state, "task_done") });
    onPress(view, made, (position) => command((now) => toggleTasks(now, [rowAt(now, position)]), false)(view));
  }
  if (kind === "callout-icon") {
    const name = say(state, "callout_change");
    Object.assign(made, { role: "button", ariaLabel: name, title: name, ariaHasPopup: "dialog" });
    onPress(view, made, (position) => openPicker(view, position));
  }
  return made;
}

export class Markers extends WidgetType {
  /** @param {Marker[]} markers */
  constructor(markers) {
    super();
    this.markers = markers;
  }

  /** @param {Markers} other */
  eq(other) {
    return JSON.stringify(this.markers) === JSON.stringify(other.markers);
  }

  /** @param {EditorView} view */
  toDOM(view) {
    return element("span", { className: "surface-markers" }, ...this.markers.map((marker) => drawMarker(view, marker)));
  }

  /** @param {Event} event */
  ignoreEvent({ target }) {
    return target instanceof Element && !!target.closest(".surface-check, .surface-callout-icon");
  }
}

/** An element that only shows something. A click on it places the caret. */
export class Ornament extends WidgetType {
  /**
   * @param {"span" | "hr"} tag
   * @param {string} className
   * @param {string} [text]
   */
  constructor(tag, className, text = "") {
    super();
    this.tag = tag;
    this.className = className;
    this.text = text;
  }

  /** @param {Ornament} other */
  eq(other) {
    return this.className === other.className && this.text === other.text;
  }

  toDOM() {
    return element("span", {}, element(this.tag, { className: this.className }, this.text));
  }

  ignoreEvent() {
    return false;
  }
}

// The parts of a box that stand for no text: its heading, its buttons and its result.
import { syntaxTree } from "@codemirror/language";
import { WidgetType } from "@codemirror/view";
import { ArrowUpToLine, Check, Eye, EyeOff, Pencil, Trash2 } from "lucide";

import { say } from "../../context.js";
import { element, icon, iconButton } from "../elements.js";
import { leave, moveTo, publish, remove, setLanguage } from "./actions.js";
import { boxAt, boxOf } from "./box.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { IconNode } from "lucide" */
/** @import { Rendered } from "../rendered/widget.js" */
/** @import { Box } from "./box.js" */

const LONGEST_LANGUAGE = 40;

/**
 * A widget outlives edits, so its box is looked up when it is needed.
 * @param {EditorView} view
 * @param {HTMLElement} dom
 */
function boxBy(view, dom) {
  const position = view.posAtDOM(dom);
  const { parent } = syntaxTree(view.state).resolveInner(position, -1);
  return dom.matches("span") && parent ? boxOf(view.state, parent) : boxAt(view.state, position);
}

/**
 * @param {EditorView} view
 * @param {HTMLElement} dom
 * @param {Box["kind"]} kind
 * @param {boolean} isBlock
 */
function buttons(view, dom, kind, isBlock) {
  /** @type {(shape: IconNode, key: string, act: (box: Box) => unknown) => HTMLElement} */
  const button = (shape, key, act) =>
    iconButton(shape, say(view.state, key), () => {
      const box = boxBy(view, dom);
      if (box) act(box);
    });
  if (view.state.readOnly) return [];
  // A phone has no Esc, so the way out is spelled out.
  const done = button(Check, "box_after", (box) => leave(view, box, 1));
  done.dataset.label = say(view.state, "formula_done");
  return [
    ...(isBlock ? [button(ArrowUpToLine, "box_before", (box) => leave(view, box, -1))] : []),
    done,
    button(Trash2, `${kind}_delete`, (box) => remove(view, box)),
    ...(kind === "comment" ? [button(Eye, "comment_publish", (box) => publish(view, box))] : []),
  ];
}

/**
 * Tab passes a widget's controls by until one of them has the focus. A stray Tab and a space must not press one.
 * @param {HTMLElement} dom
 */
export function offTabOrder(dom) {
  /** @param {number} index */
  function setStops(index) {
    for (const control of dom.children)
      if (control.matches("button, input")) control.setAttribute("tabindex", `${index}`);
  }
  dom.addEventListener("focusin", () => setStops(0));
  dom.addEventListener("focusout", () => setStops(-1));
  setStops(-1);
  return dom;
}

/** A widget that is its properties and nothing else. */
export class Plain extends WidgetType {
  /** @param {WidgetType} other */
  eq(other) {
    return JSON.stringify(other) === JSON.stringify(this);
  }

  /**
   * @param {EditorView} _view
   * @returns {HTMLElement}
   */
  toDOM(_view) {
    return element("span");
  }
}

export class Heading extends Plain {
  /**
   * @param {Box["kind"]} kind
   * @param {string} language
   * @param {boolean} isReadOnly
   */
  constructor(kind, language, isReadOnly) {
    super();
    this.kind = kind;
    this.language = language;
    this.isReadOnly = isReadOnly;
  }

  get estimatedHeight() {
    return 34;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const dom = element("div", { className: "surface-box-heading" });
    const name = this.kind === "code" ? this.#field(view, dom) : label(view, this.kind);
    dom.append(name, ...buttons(view, dom, this.kind, true));
    /** @param {Event} event */
    function enter(event) {
      event.preventDefault();
      const box = boxBy(view, dom);
      if (box) moveTo(view, box.to);
    }
    dom.addEventListener("mousedown", (event) => isOnControl(event) || enter(event));
    dom.addEventListener("keydown", (event) => {
      const isDone = event.key === "Escape" || (event.key === "Enter" && event.target === name);
      if (isDone && !event.isComposing) enter(event);
    });
    return offTabOrder(dom);
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} _view
   * @param {this} before
   */
  updateDOM(dom, _view, before) {
    const field = dom.querySelector("input");
    if (!field || before.kind !== this.kind || before.isReadOnly !== this.isReadOnly) return false;
    field.value = this.language;
    return true;
  }

  /**
   * @param {EditorView} view
   * @param {HTMLElement} dom
   */
  #field(view, dom) {
    const name = say(view.state, "code_language");
    return element("input", {
      value: this.language,
      ariaLabel: name,
      placeholder: name,
      maxLength: LONGEST_LANGUAGE,
      readOnly: this.isReadOnly,
      spellcheck: false,
      autocapitalize: "none",
      // The field loses the focus in the midst of other updates too.
      onchange: ({ target }) =>
        queueMicrotask(() => {
          const box = dom.isConnected && boxBy(view, dom);
          if (box) setLanguage(view, box, /** @type {HTMLInputElement} */ (target).value);
        }),
    });
  }
}

/** @param {Event} event */
const isOnControl = ({ target }) => target instanceof Element && target.closest("a, button, input, summary") !== null;

/**
 * @param {EditorView} view
 * @param {Box["kind"]} kind
 */
function label(view, kind) {
  const name = say(view.state, kind === "maths" ? "maths_block" : kind);
  return element("span", { className: "surface-box-name" }, ...(kind === "comment" ? [icon(EyeOff)] : []), name);
}

/** One end of a comment within a line. */
export class Cap extends Plain {
  /** @param {"start" | "end" | "buttons"} part */
  constructor(part) {
    super();
    this.part = part;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const dom = element("span", { className: `surface-comment-cap surface-comment-${this.part}` });
    if (this.part === "buttons") dom.append(...buttons(view, dom, "comment", false));
    if (this.part !== "start") return offTabOrder(dom);
    dom.append(label(view, "comment"));
    dom.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const { parent } = syntaxTree(view.state).resolveInner(view.posAtDOM(dom), 1);
      if (parent) moveTo(view, boxOf(view.state, parent).to);
    });
    return dom;
  }

  ignoreEvent() {
    return this.part !== "end";
  }
}

/** What the page shows for a source, which a click opens. */
export class Result extends WidgetType {
  /**
   * @param {Rendered} drawing
   * @param {string} hint The key of the words for opening the source, or nothing while it is open.
   * @param {(view: EditorView, position: number) => unknown} open
   */
  constructor(drawing, hint, open) {
    super();
    this.drawing = drawing;
    this.hint = hint;
    this.open = open;
  }

  /** @param {this} other */
  eq(other) {
    return other.hint === this.hint && other.drawing.eq(this.drawing);
  }

  get estimatedHeight() {
    return this.drawing.estimatedHeight;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const drawn = this.drawing.toDOM(view);
    /** @type {HTMLElement} */
    const dom = element(this.drawing.block ? "div" : "span", { className: "surface-result" }, drawn);
    const open = () => this.open(view, view.posAtDOM(dom));
    dom.dataset.empty = say(view.state, "box_shows_nothing");
    if (this.hint && this.drawing.block) dom.append(iconButton(Pencil, say(view.state, this.hint), open));
    dom.addEventListener("mousedown", (event) => isOnControl(event) || event.preventDefault());
    dom.addEventListener("click", (event) => isOnControl(event) || open());
    return offTabOrder(dom);
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} view
   * @param {this} before
   */
  updateDOM(dom, view, before) {
    return before.hint === this.hint && this.drawing.updateDOM(drawnIn(dom), view, before.drawing);
  }

  /** @param {HTMLElement} dom */
  destroy(dom) {
    this.drawing.destroy(drawnIn(dom));
  }
}

/** @param {HTMLElement} dom */
const drawnIn = (dom) => /** @type {HTMLElement} */ (dom.firstElementChild);

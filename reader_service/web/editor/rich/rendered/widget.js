// Shows a piece of Markdown as the server draws it. No other HTML of a note ever reaches the page.
import { WidgetType } from "@codemirror/view";

import { commonEnds } from "../../changes.js";
import { context, say } from "../../context.js";
import { element } from "../elements.js";
import { excerptsOf, forget } from "./excerpts.js";

/** @import { EditorView } from "@codemirror/view" */

const OWN_EVENTS = "a, audio, button, iframe, input, label, select, summary, video";

/** @type {WeakMap<HTMLElement, string>} */
const shownHtml = new WeakMap();
let serial = 0;

/**
 * Whether one text may be the other after a few keys. CodeMirror also offers the element of an unrelated widget.
 * @param {string} one
 * @param {string} other
 */
function isEditOf(one, other) {
  const { head, tail } = commonEnds(one, other);
  return (head + tail) * 3 >= Math.min(one.length, other.length) * 2;
}

/**
 * The preview and other pieces have the same ids, and a tab's label must find its own button.
 * @param {DocumentFragment} content
 */
function makeIdsUnique(content) {
  const prefix = `rendered-${serial++}-`;
  for (const each of content.querySelectorAll("[id]:not(input)")) each.removeAttribute("id");
  for (const name of ["id", "for", "name"]) {
    for (const each of content.querySelectorAll(`[${name}]`)) each.setAttribute(name, prefix + each.getAttribute(name));
  }
}

/** @param {MouseEvent} event */
function openElsewhere(event) {
  const address = /** @type {Element} */ (event.target).closest("a[href]")?.getAttribute("href");
  if (!address) return;
  event.preventDefault();
  if (!address.startsWith("#")) window.open(address, "_blank", "noopener");
}

/**
 * Its element has `data-state`: `waiting`, `shown`, `empty`, `offline` or `refused`.
 * A `rendered` event bubbles from it after each change of what it shows.
 */
export class Rendered extends WidgetType {
  /**
   * @param {string} markdown Without the prefixes of the quotes and lists that it is in.
   * @param {{block?: boolean}} [options]
   */
  constructor(markdown, { block = false } = {}) {
    super();
    this.markdown = markdown;
    this.block = block;
  }

  /** @param {WidgetType} other */
  eq(other) {
    return other instanceof Rendered && other.markdown === this.markdown && other.block === this.block;
  }

  get estimatedHeight() {
    return this.block ? 60 : -1;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const dom = element(this.block ? "div" : "span", { className: "surface-rendered note-body", dir: "auto" });
    dom.classList.toggle("md-typeset", Boolean(view.state.facet(context).reading.mkdocs));
    /** @type {HTMLElement} */ (dom).addEventListener("click", openElsewhere);
    this.#tell(dom, view, "waiting");
    this.#watch(dom, view);
    return dom;
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} view
   * @param {this} before
   */
  updateDOM(dom, view, before) {
    if (before.block !== this.block || !isEditOf(before.markdown, this.markdown)) return false;
    this.#watch(dom, view);
    return true;
  }

  /** @param {HTMLElement} dom */
  destroy(dom) {
    forget(dom);
  }

  /** @param {Event} event */
  ignoreEvent({ target }) {
    return target instanceof Element && target.closest(OWN_EVENTS) !== null;
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} view
   */
  #watch(dom, view) {
    excerptsOf(view.state)?.watch(dom, {
      markdown: this.markdown,
      show: (html) => (html === null ? this.#tell(dom, view, "refused") : this.#show(dom, html)),
      fail: () => this.#tell(dom, view, "offline"),
    });
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} view
   * @param {"waiting" | "offline" | "refused"} state
   */
  #tell(dom, view, state) {
    if (dom.dataset.state === state) return;
    shownHtml.delete(dom);
    dom.dataset.state = state;
    dom.replaceChildren(
      element("span", { className: "surface-rendered-status" }, say(view.state, `rendered_${state}`)),
    );
    dom.dispatchEvent(new Event("rendered", { bubbles: true }));
  }

  /**
   * @param {HTMLElement} dom
   * @param {string} html
   */
  #show(dom, html) {
    if (shownHtml.get(dom) === html) return;
    shownHtml.set(dom, html);
    const { content } = element("template", { innerHTML: html.trim() });
    const only = content.childNodes.length === 1 ? content.firstElementChild : null;
    if (!this.block && only?.matches("p")) only.replaceWith(...only.childNodes);
    makeIdsUnique(content);
    dom.dataset.state = content.hasChildNodes() ? "shown" : "empty";
    dom.replaceChildren(content);
    // Diagrams are looked for in the page, which a new widget joins only after it is made.
    queueMicrotask(() => {
      /** @type {{pressmarkEnhance?: (body: HTMLElement) => void}} */ (window).pressmarkEnhance?.(dom);
      dom.dispatchEvent(new Event("rendered", { bubbles: true }));
    });
  }
}

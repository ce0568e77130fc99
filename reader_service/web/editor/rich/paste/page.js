// A pasted page while it is tidied, and what had to be left out of it.

/** @typedef {"hidden" | "comments" | "colours" | "merged" | "nested" | "media" | "pictures" | "formulas" | "links"} Loss */

export class Pasted {
  /** @type {Set<Loss>} */
  losses = new Set();
  /** @type {File[]} Pictures that came with the text, in the order of their places in it. */
  files = [];

  /** @param {Document} document */
  constructor(document) {
    this.document = document;
  }

  /**
   * @param {string} selector
   * @param {ParentNode} [within]
   */
  all(selector, within = this.document.body) {
    return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
  }

  /**
   * @param {string} tag
   * @param {Record<string, string>} attributes
   * @param {(Node | string)[]} children
   */
  make(tag, attributes = {}, ...children) {
    const element = this.document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  /**
   * Gives the element's content another tag.
   * @param {Element} element
   * @param {string} tag
   * @param {Record<string, string>} [attributes]
   */
  retag(element, tag, attributes) {
    const made = this.make(tag, attributes, ...element.childNodes);
    element.replaceWith(made);
    return made;
  }

  /**
   * @param {string} selector
   * @param {Loss} [loss]
   */
  drop(selector, loss) {
    for (const element of this.all(selector)) {
      if (loss && element.isConnected) this.losses.add(loss);
      element.remove();
    }
  }
}

/** @param {Element} element */
export const unwrap = (element) => element.replaceWith(...element.childNodes);

/** @param {Node} node */
export const textOf = (node) => node.textContent?.trim() ?? "";

// A field that is as large as its text. It reports each key, but nothing that an input method is still composing.
import { element } from "../elements.js";
import { asShown, behind, edited, stretches } from "./labels.js";

/** @import { Suggestion, Suggestions } from "./suggestions.js" */

/**
 * @typedef {object} Options
 * @property {(text: string) => void} onChange
 * @property {boolean} [hasLinks] Shows each link as its label.
 * @property {Suggestions} [list]
 * @property {(query: string, onlyPages: boolean) => Promise<Suggestion[]>} [suggest]
 */

const OPEN_LINK = /(?:\[\[|【【)([^[\]\n]*)$/;

export class TextField {
  text = "";
  input = element("textarea", { rows: 1, cols: 1, dir: "auto", autocapitalize: "none", enterKeyHint: "next" });
  /** Lies under the text, unseen but for its links' lines, and gives the field its size. */
  #copy = element("span", { dir: "auto", ariaHidden: "true" });
  dom = element("span", { className: "property-text" }, this.#copy, this.input);
  #given = "";
  #isReporting = false;
  #options;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    const { input } = this;
    input.addEventListener("input", (event) => {
      if (/** @type {InputEvent} */ (event).isComposing) this.#copy.textContent = input.value;
      else this.#typed();
    });
    input.addEventListener("compositionend", () => this.#typed());
    input.addEventListener("click", () => this.offer());
  }

  /** @param {string} text The note's. While that stays the same, what the author typed stays too, even if it was refused. */
  show(text) {
    if (text !== this.#given && !this.#isReporting) this.reset(text);
    this.#given = text;
  }

  /** @param {string} text */
  reset(text) {
    const { input } = this;
    const parts = this.#options.hasLinks ? stretches(text) : [{ source: text, shown: text }];
    const [value, tail] = [parts.map(({ shown }) => shown).join(""), input.value.length - input.selectionEnd];
    this.text = text;
    this.#copy.replaceChildren(
      ...parts.map(({ source, shown }) => (source === shown ? shown : element("u", {}, shown))),
    );
    if (input.value === value) return;
    input.value = value;
    input.selectionStart = input.selectionEnd = Math.max(0, value.length - tail);
  }

  offer() {
    const [{ list, suggest, hasLinks }, { input }] = [this.#options, this];
    if (!list || !suggest) return;
    const link = hasLinks ? OPEN_LINK.exec(input.value.slice(0, input.selectionEnd)) : null;
    const found = suggest(link?.[1] ?? input.value.trim(), link !== null);
    list.open(this, found, link !== null, (text) => {
      this.#report(link ? behind(this.text, 0, link.index) + text + behind(this.text, input.selectionEnd) : text);
    });
  }

  #typed() {
    const { value, selectionEnd } = this.input;
    const isSame = value === (this.#options.hasLinks ? asShown(this.text) : this.text);
    if (isSame) this.reset(this.text);
    else this.#report(this.#options.hasLinks ? edited(this.text, value, selectionEnd) : value);
    this.offer();
  }

  /** @param {string} text */
  #report(text) {
    this.reset(text);
    this.#isReporting = true;
    this.#options.onChange(text);
    this.#isReporting = false;
  }
}

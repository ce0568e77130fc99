// The list under the field that has the focus.
import { FileText } from "lucide";

import { element, icon } from "../elements.js";
import { asShown } from "./labels.js";

/** @import { TextField } from "./text-field.js" */
/** @typedef {{text: string, label?: string, detail?: string}} Suggestion */

let made = 0;

export class Suggestions {
  #dom = element("div", { className: "property-suggestions", role: "listbox", id: `property-suggestions-${made++}` });
  /** @type {HTMLElement | null} */
  #input = null;
  #chosen = -1;
  #asked = 0;

  /** @param {string} name */
  constructor(name) {
    this.#dom.ariaLabel = name;
    this.#dom.tabIndex = -1;
    this.#dom.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /**
   * @param {TextField} field
   * @param {Promise<Suggestion[]>} coming
   * @param {boolean} takesFirst Enter takes the first. Otherwise it keeps what was typed.
   * @param {(text: string) => void} take
   */
  async open({ input, text: typed }, coming, takesFirst, take) {
    const turn = ++this.#asked;
    this.#choose(-1);
    const found = (await coming).filter(({ text }) => text !== typed);
    if (turn !== this.#asked) return;
    this.close();
    if (!found.length || document.activeElement !== input) return;
    const options = found.map(({ text, label = asShown(text), detail }, index) => {
      const onclick = () => {
        take(text);
        this.close();
        input.dispatchEvent(new Event("chosen", { bubbles: true }));
      };
      const parts = [...(asShown(text) === text ? [] : [icon(FileText)]), element("span", { dir: "auto" }, label)];
      if (detail && detail !== label) parts.push(element("small", {}, detail));
      return element("div", { role: "option", id: `${this.#dom.id}-${index}`, onclick }, ...parts);
    });
    this.#dom.replaceChildren(...options);
    input.closest(".property")?.append(this.#dom);
    input.setAttribute("aria-controls", this.#dom.id);
    this.#input = input;
    this.#choose(takesFirst ? 0 : -1);
  }

  close() {
    this.#asked++;
    this.#choose(-1);
    this.#input?.removeAttribute("aria-controls");
    this.#input = null;
    this.#dom.remove();
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the list used it.
   */
  press(key) {
    const options = /** @type {HTMLElement[]} */ ([...this.#dom.children]);
    if (!this.#input) return false;
    if (key === "Escape") this.close();
    else if (key === "ArrowDown") this.#choose((this.#chosen + 1) % options.length);
    else if (this.#chosen < 0) return false;
    else if (key === "ArrowUp") this.#choose(this.#chosen - 1);
    else if (key === "Enter" || key === "Tab") options[this.#chosen].click();
    else return false;
    return true;
  }

  /** @param {number} index */
  #choose(index) {
    this.#dom.children[this.#chosen]?.removeAttribute("aria-selected");
    this.#input?.removeAttribute("aria-activedescendant");
    this.#chosen = index;
    const option = this.#dom.children[index];
    if (!option) return;
    option.ariaSelected = "true";
    option.scrollIntoView({ block: "nearest" });
    this.#input?.setAttribute("aria-activedescendant", option.id);
  }
}

// A list as chips. Each is a field, and what is typed into the empty one at the end is an item from its first key.
import { X } from "lucide";

import { say } from "../../context.js";
import { element } from "../elements.js";
import { addItem, removeItem, setItem, setValue } from "./edits.js";
import { readEntries } from "./entries.js";
import { enter, onLeave, plainButton } from "./focus.js";
import { asShown } from "./labels.js";
import { spell } from "./spelling.js";
import { TextField } from "./text-field.js";
import { OWN_LISTS } from "./types.js";
import { fold } from "./vault.js";

/** @import { Entry } from "./entries.js" */
/** @import { Field } from "./fields.js" */
/** @import { Row } from "./row.js" */
/** @typedef {{dom: HTMLElement, field: TextField, button: HTMLElement}} Chip */

/** @param {Entry} entry */
function chipTexts({ key, shape, items }) {
  const [texts, separator] = [items.map(({ text }) => text), OWN_LISTS.get(fold(key.text))];
  if (shape !== "scalar") return texts;
  return (separator ? texts[0].split(separator) : texts).map((text) => text.trim()).filter(Boolean);
}

/**
 * Makes a list of a value that is typed as one text.
 * @param {string} yaml
 * @param {Entry} entry
 * @returns {[string, Entry]}
 */
export function asList(yaml, entry) {
  if (entry.shape !== "scalar") return [yaml, entry];
  const sources = chipTexts(entry).map((text) => spell(text, "", true));
  const listed = setValue(yaml, entry, sources.length ? `[${sources.join(", ")}]` : "");
  return [listed, readEntries(listed).entries.find(({ from }) => from === entry.from) ?? entry];
}

/** @implements {Field} */
export class ListField {
  dom = element("span", { className: "property-list" });
  /** @type {Chip[]} One more than there are items. */
  #chips = [];
  #row;

  /** @param {Row} row */
  constructor(row) {
    this.#row = row;
    this.dom.addEventListener("click", ({ target }) => target === this.dom && enter(this.#last));
  }

  /** @param {Entry} entry */
  show(entry) {
    const texts = chipTexts(entry);
    while (this.#chips.length <= texts.length) this.#addChip();
    for (const { dom } of this.#chips.splice(texts.length + 1)) dom.remove();
    this.dom.classList.toggle("property-tags", fold(entry.key.text) === "tags");
    for (const [index, { field, button }] of this.#chips.entries()) {
      const text = texts[index] ?? "";
      field.show(text);
      button.hidden = index === texts.length;
      button.ariaLabel = button.title = say(this.#row.form.view.state, "property_remove", { name: asShown(text) });
    }
  }

  get #last() {
    return this.#chips[this.#chips.length - 1].field.input;
  }

  #addChip() {
    const { form } = this.#row;
    let [like, written] = ["", /** @type {string | null} */ (null)];
    const field = new TextField({
      hasLinks: true,
      list: form.suggestions,
      suggest: async (query, onlyPages) => {
        const found = await form.vault.values(this.#row.name, query, onlyPages);
        return found.filter(({ text }) => !this.#chips.some((other) => other.field.text === text));
      },
      onChange: (typed) => {
        const [first, ...more] = this.#parts(typed);
        if (first !== typed) field.reset(first);
        if (!first && field.input === this.#last && !more.some(Boolean)) return;
        this.#row.change((before, entry) => {
          const [yaml, list] = asList(before, entry);
          const item = list.shape === "scalar" ? undefined : list.items[this.#chips.indexOf(chip)];
          if (item?.source !== written) like = item?.source ?? "";
          written = spell(first, like, list.shape === "flow");
          return item ? setItem(yaml, item, written) : addItem(yaml, list, written);
        }, true);
        for (const text of more.filter(Boolean)) {
          this.#row.change((yaml, list) => addItem(yaml, list, spell(text, "", list.shape === "flow")), true);
        }
        if (more.length) enter(this.#last);
      },
    });
    const button = plainButton(X, () => {
      this.#last.focus();
      this.#remove(chip);
    });
    button.tabIndex = -1;
    const chip = { field, button, dom: element("span", { className: "property-chip" }, field.dom, button) };
    onLeave(field.input, () => written !== null && !field.text.trim() && this.#remove(chip));
    field.input.addEventListener("keydown", (event) => this.#press(event, chip));
    this.#chips.push(chip);
    this.dom.append(chip.dom);
  }

  /**
   * A pasted line is an item, and a tag or a class ends at a space or a comma.
   * @param {string} typed
   */
  #parts(typed) {
    const name = fold(this.#row.name);
    return typed.split((name !== "aliases" && OWN_LISTS.get(name)) || /\s*\n\s*/);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Chip} chip
   */
  #press(event, chip) {
    if (event.key !== "Backspace" || event.isComposing || chip.field.input.value) return;
    event.preventDefault();
    const before = this.#chips[this.#chips.indexOf(chip) - 1];
    const gone = chip.field.input === this.#last ? before : chip;
    if (gone === chip) (before?.field.input ?? this.#last).focus();
    // A held key stops at each chip.
    if (gone && (gone === chip || !event.repeat)) this.#remove(gone);
  }

  /** @param {Chip} chip */
  #remove(chip) {
    const index = this.#chips.indexOf(chip);
    if (index < 0 || chip.field.input === this.#last) return;
    this.#chips.splice(index, 1);
    chip.dom.remove();
    this.#row.change((yaml, entry) => removeItem(...asList(yaml, entry), index), false);
  }
}

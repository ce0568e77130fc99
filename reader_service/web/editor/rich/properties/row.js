// One property: its type, its name, its value and a button that removes it.
import { Braces, X } from "lucide";

import { element, icon } from "../elements.js";
import { addEntry, rename, setValue } from "./edits.js";
import { checkbox, date, datetime, number, text } from "./fields.js";
import { enter, INPUTS, mainInput, onLeave, plainButton } from "./focus.js";
import { asList, ListField } from "./list-field.js";
import { SourceField } from "./source-field.js";
import { spell } from "./spelling.js";
import { TextField } from "./text-field.js";
import { fits, ICONS, OWN_LISTS, textsOf, typeOf } from "./types.js";
import { fold, LONGEST_NAME } from "./vault.js";

/** @import { Entry } from "./entries.js" */
/** @import { Field } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Type } from "./types.js" */

/** @type {Record<Type, (row: Row) => Field>} */
const FIELDS = { text, list: (row) => new ListField(row), number, checkbox, date, datetime };

export class Row {
  /** @type {Entry | undefined} A new row has none until its name is typed. */
  entry;
  /** As the note has it. */
  name = "";
  #icon = element("span");
  #types = element("select");
  #value = element("div", { className: "property-value" });
  #message = element("p", { className: "property-message property-fault", role: "status" });
  /** @type {Field | undefined} */
  #field;
  /** @type {Type | "complex" | undefined} */
  #shown;
  /** @type {Type | undefined} */
  #settled;
  #isWriting = false;
  /** @type {Entry["key"] | undefined} What a name that cannot be used goes back to. */
  #keyBefore;
  #isRenamed = false;
  #nameField;
  #remove;

  /** @param {Form} form */
  constructor(form) {
    this.form = form;
    this.#nameField = new TextField({
      list: form.suggestions,
      suggest: (query) => form.vault.names(query, form.names),
      onChange: (typed) => this.#rename(typed.replace(/\s*\n\s*/g, " ").trim()),
    });
    const [ariaLabel, placeholder] = [form.say("property_name"), form.say("property_name_hint")];
    Object.assign(this.nameInput, { ariaLabel, placeholder, maxLength: LONGEST_NAME, spellcheck: false });
    this.#nameField.dom.classList.add("property-name");
    onLeave(this.nameInput, () => this.#finishName());
    this.#types.append(...Object.keys(ICONS).map((type) => new Option(form.say(`property_${type}`), type)));
    this.#types.addEventListener("change", () => this.#retype(/** @type {Type} */ (this.#types.value)));
    this.#remove = plainButton(X, () => form.remove(this));
    const type = element("span", { className: "property-type" }, this.#icon, this.#types);
    const parts = [type, this.#nameField.dom, this.#value, this.#remove, this.#message];
    this.dom = element("div", { className: "property" }, ...parts);
    onLeave(this.dom, () => this.entry || form.remove(this));
  }

  get nameInput() {
    return this.#nameField.input;
  }

  /** @param {Entry} [entry] */
  show(entry) {
    const { form } = this;
    this.entry = entry;
    this.name = entry?.key.text ?? "";
    this.#nameField.show(this.name);
    const usage = form.vault.usage(this.name);
    const found = entry ? typeOf(entry, usage, this.#settled) : (this.#settled ?? "text");
    const type = this.#isWriting ? this.#shown : entry?.shape === "complex" ? "complex" : found;
    if (type && type !== this.#shown) this.#setField(type);
    this.#value.inert = !entry;
    if (entry) this.#field?.show(entry);
    const isFixed = type === "complex" || OWN_LISTS.has(fold(this.name)) || (usage?.declared && usage.type === type);
    this.#types.disabled = Boolean(isFixed);
    for (const option of this.#types.options) {
      option.disabled = entry ? !fits(/** @type {Type} */ (option.value), entry) : false;
    }
    const name = this.name || form.say("property_new");
    this.#types.ariaLabel = this.#types.title = form.say("property_type", { name });
    this.#remove.ariaLabel = this.#remove.title = form.say("property_remove", { name });
    for (const input of this.#value.querySelectorAll(INPUTS)) input.ariaLabel = name;
    const last = mainInput(this.#value);
    if (last instanceof HTMLTextAreaElement) last.placeholder = type === "list" ? "+" : "—";
  }

  /**
   * @param {(yaml: string, entry: Entry) => string} edit
   * @param {boolean} isTyped
   */
  change(edit, isTyped) {
    if (!this.entry) return;
    if (this.#shown !== "complex") this.#settled = this.#shown;
    this.#isWriting = true;
    this.form.write(edit(this.form.yaml, this.entry), isTyped);
    this.#isWriting = false;
  }

  /** @param {string} key Of the words; empty for none. */
  tell(key) {
    this.#message.textContent = key && this.form.say(key);
  }

  /** Goes on from the name to the value, unless the name cannot be used. */
  leaveName() {
    const isNew = !this.entry || (this.#isRenamed && !this.#keyBefore);
    if (isNew && !this.nameInput.value.trim()) this.form.remove(this);
    else if (this.#hasName) enter(mainInput(this.dom));
  }

  /** Whether the note has the name that is typed. */
  get #hasName() {
    return this.entry !== undefined && this.#nameField.text.replace(/\s*\n\s*/g, " ").trim() === this.name.trim();
  }

  /** @param {Type | "complex"} type */
  #setField(type) {
    const hadFocus = this.#value.contains(document.activeElement);
    this.#shown = type;
    this.#field = type === "complex" ? this.#sourceField() : FIELDS[type](this);
    this.#value.replaceChildren(this.#field.dom);
    this.#icon.replaceChildren(icon(type === "complex" ? Braces : ICONS[type]));
    this.#types.value = type;
    this.tell("");
    if (hadFocus) queueMicrotask(() => mainInput(this.dom)?.focus());
  }

  /** @returns {Field} */
  #sourceField() {
    const [{ form }, field] = [this, new SourceField(this.form)];
    return {
      dom: field.dom,
      show({ colon, to }) {
        const from = colon + (/\s/.test(form.yaml[colon]) ? 1 : 0);
        field.show(form.yaml, { from, to: to - 1 }, form.say("property_complex"));
      },
    };
  }

  /** @param {string} name */
  #rename(name) {
    const { form, entry, name: old } = this;
    if (!this.#isRenamed) [this.#isRenamed, this.#keyBefore] = [true, entry?.key];
    const isTaken = fold(name) !== fold(old) && form.names.some((other) => fold(other) === fold(name));
    this.tell(isTaken ? "property_taken" : name || !this.#keyBefore ? "" : "property_unnamed");
    if (isTaken || !name) return;
    const [source, first] = [spell(name, this.#keyBefore?.source), form.entries[0]];
    this.name = name;
    if (form.write(entry ? rename(form.yaml, entry, source) : addEntry(form.yaml, first, source), true)) return;
    this.name = old;
    this.tell("property_odd_name");
  }

  /** The note has the last name that could be used, which may be half of one. */
  #finishName() {
    const [{ form, entry }, before] = [this, this.#keyBefore];
    if (!this.#isRenamed || !entry) return;
    this.#isRenamed = false;
    if (this.#hasName) form.learn();
    else if (before) {
      this.name = before.text;
      form.write(rename(form.yaml, entry, before.source), true);
    } else if (!textsOf(entry).length) form.remove(this);
    this.#nameField.reset(this.name);
    this.tell("");
  }

  /** @param {Type} type */
  #retype(type) {
    const { form, entry } = this;
    this.#settled = type;
    if (entry) {
      const [value = ""] = textsOf(entry);
      const source = value ? (type === "text" ? spell(value) : value) : type === "checkbox" ? "false" : "";
      const [listed] = asList(form.yaml, entry);
      form.write(type === "list" ? listed : setValue(form.yaml, entry, source), false);
    }
    this.show(this.entry);
  }
}

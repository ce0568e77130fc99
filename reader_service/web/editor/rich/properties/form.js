// The frontmatter as a form. Its elements stay while the text changes, so the focus and an input method's word stay too.
import { Plus } from "lucide";

import { context, say } from "../../context.js";
import { element } from "../elements.js";
import { removeEntry } from "./edits.js";
import { readEntries } from "./entries.js";
import { enter, mainInput, plainButton } from "./focus.js";
import { removeFrontmatter, writeYaml, yamlOf } from "./frontmatter.js";
import { listen } from "./keys.js";
import { Row } from "./row.js";
import { SourceField } from "./source-field.js";
import { Suggestions } from "./suggestions.js";
import { Vault } from "./vault.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Entry } from "./entries.js" */

export class Form {
  yaml = "";
  /** @type {Entry[]} */
  entries = [];
  /** @type {Row[]} */
  rows = [];
  #list = element("div");
  #fields = element("fieldset");
  dom = element("div", { className: "surface-properties" }, this.#fields);
  /** @type {SourceField | null} */
  #source = null;
  /** @type {string | null} What a source field wrote. The form keeps its shape until that field is left. */
  #held = null;
  #add;

  /** @param {EditorView} view */
  constructor(view) {
    this.view = view;
    this.vault = new Vault(view);
    this.suggestions = new Suggestions(this.say("suggestions"));
    this.#add = plainButton(Plus, () => this.add());
    this.#add.append(this.say("property_add"));
    // A row that has no name yet would go with the focus, and move the button from under the pointer.
    this.#add.addEventListener("mousedown", (event) => event.preventDefault());
    this.#add.classList.add("property-add");
    this.#fields.ariaLabel = this.say("properties");
    this.#fields.append(this.#list, this.#add);
    listen(this);
    this.show();
    this.learn();
  }

  get names() {
    return this.entries.map(({ key }) => key.text);
  }

  /** The elements that the up and down keys pass, in their order. */
  get stops() {
    return this.#source ? [mainInput(this.#source.dom)] : [...this.rows.map(({ dom }) => mainInput(dom)), this.#add];
  }

  /** @type {(key: string, values?: Record<string, string | number>) => string} */
  say(key, values) {
    return say(this.view.state, key, values);
  }

  async learn() {
    await this.vault.load(this.names);
    if (this.dom.isConnected) this.show();
  }

  show() {
    const yaml = yamlOf(this.view.state);
    this.#fields.disabled = this.view.state.readOnly;
    if (yaml === this.#held || (yaml === this.yaml && this.#source?.isAhead)) return;
    const { entries, problem, line = 1 } = readEntries(yaml);
    [this.yaml, this.entries, this.#held] = [yaml, entries, null];
    this.#add.hidden = Boolean(problem);
    if (problem) {
      this.rows = [];
      this.#source ??= new SourceField(this);
      this.#source.show(yaml, { from: 0, to: yaml.length - 1 }, this.say(`property_${problem}`, { line }));
    } else {
      this.#source = null;
      this.#showRows();
    }
    const wanted = this.#source ? [this.#source.dom] : this.rows.map(({ dom }) => dom);
    for (const child of [...this.#list.children]) if (!wanted.some((dom) => dom === child)) child.remove();
    for (const [index, dom] of wanted.entries()) {
      if (this.#list.children[index] !== dom) this.#list.insertBefore(dom, this.#list.children[index]);
    }
  }

  /** A row follows its name. If that is gone, as after an undo, it takes a new name in the same place. */
  #showRows() {
    const [old, names] = [this.rows, new Set(this.names)];
    const byName = new Map(old.filter((row) => row.entry || row.name).map((row) => [row.name, row]));
    this.rows = this.entries.map((entry, index) => {
      const spare = old[index]?.entry && !names.has(old[index].name) ? old[index] : undefined;
      const row = byName.get(entry.key.text) ?? spare ?? new Row(this);
      row.show(entry);
      return row;
    });
    for (const row of old.filter(({ entry }) => !entry)) {
      row.show();
      this.rows.push(row);
    }
  }

  /** @type {(yaml: string, isTyped: boolean) => boolean} */
  write(yaml, isTyped) {
    return writeYaml(this.view, yaml, isTyped);
  }

  /** @param {string} yaml */
  writeSource(yaml) {
    const before = this.#held;
    this.#held = yaml;
    if (this.write(yaml, true)) this.yaml = yaml;
    else this.#held = before;
    return this.#held === yaml;
  }

  release() {
    this.#held = null;
    this.show();
  }

  add() {
    this.release();
    if (!this.#source && this.rows.every(({ entry }) => entry)) this.rows.push(new Row(this));
    this.show();
    enter(this.#source ? this.stops[0] : this.rows.at(-1)?.nameInput);
  }

  /** @param {Row} row */
  remove(row) {
    this.release();
    const [index, { entry }] = [this.rows.indexOf(row), row];
    if (index < 0) return;
    const hadFocus = row.dom.contains(document.activeElement);
    this.rows.splice(index, 1);
    if (!this.rows.length && (entry || !this.yaml.trim())) {
      removeFrontmatter(this.view);
      if (hadFocus) this.view.focus();
      return;
    }
    if (entry && !this.write(removeEntry(this.yaml, entry), false)) {
      this.rows.splice(index, 0, row);
      this.view.state.facet(context).notify(this.say("property_needed"));
    }
    this.show();
    if (hadFocus && !row.dom.isConnected) this.stops[index]?.focus();
  }
}

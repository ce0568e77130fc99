// The one Editor.js tool. A block changes its kind in place, so Editor.js never has to save, clean or convert it.
import { draw, read } from "./field.js";
import { isRich, newBlock } from "./markdown.js";

const LEVELS = [1, 2, 3, 4];
const TEMPLATES = {
  list: ["•", "- "],
  quote: ["❝", "> "],
  callout: ["!", "> [!note]\n> "],
  table: ["▦", "|  |  |\n| --- | --- |\n|  |  |"],
  code: ["{ }", "```\n\n```"],
  diagram: ["◇", "```mermaid\nflowchart LR\n  A --> B\n```"],
  comment: ["%%", "%%\n\n%%"],
};
const byElement = new WeakMap();

export const glyph = (text) => `<span class="surface-glyph" aria-hidden="true">${text}</span>`;

/** The block that holds this part of the page. */
export const blockAround = (node) =>
  byElement.get((node?.closest ? node : node?.parentElement)?.closest(".surface-block"));

export class Block {
  #data;
  #words;

  constructor(data, words) {
    this.#words = words;
    this.element = Object.assign(document.createElement("div"), { className: "surface-block" });
    byElement.set(this.element, this);
    this.data = newBlock(data);
  }

  /** As it is on the page now. */
  get data() {
    return { ...this.#data, nodes: read(this.field) };
  }

  set data(data) {
    if (data.kind !== this.#data?.kind || data.level !== this.#data.level) this.#makeField(data);
    this.#data = data;
    this.field.replaceChildren(...draw(data.nodes));
  }

  update(changes) {
    this.data = { ...this.data, ...changes };
  }

  #makeField({ kind, level }) {
    const label = this.#words[`surface_${kind}`];
    const field = document.createElement(level ? `h${level}` : "div");
    field.className = { paragraph: "ce-paragraph", heading: "ce-header" }[kind] ?? "ce-source";
    field.contentEditable = this.field?.contentEditable ?? "true";
    field.dataset.hint = level ? label : this.#words.surface_placeholder;
    if (!level) Object.assign(field, { role: "textbox", ariaMultiLine: "true", ariaLabel: label });
    if (!isRich({ kind })) Object.assign(field, { spellcheck: false, autocapitalize: "off" });
    Object.assign(this.element.dataset, { block: kind, label });
    this.field = field;
    this.element.replaceChildren(field);
  }
}

export function blockTool(words, onLevel) {
  const textEntry = (level) => ({
    icon: glyph(level ? `H${level}` : "¶"),
    title: level ? words.surface_heading_level.replace("{level}", level) : words.surface_paragraph,
  });
  const sourceEntries = Object.entries(TEMPLATES).map(([kind, [sign, text]]) => ({
    icon: glyph(sign),
    title: words[`surface_${kind}`],
    data: { kind, nodes: [text] },
  }));
  const headingEntries = LEVELS.slice(0, 3).map((level) => ({ ...textEntry(level), data: { kind: "heading", level } }));

  return class {
    static toolbox = [textEntry(0), ...headingEntries, ...sourceEntries];
    static enableLineBreaks = true;
    static pasteConfig = false;

    constructor({ data }) {
      this.block = new Block(data, words);
    }

    render() {
      return this.block.element;
    }

    save() {
      return {};
    }

    renderSettings() {
      const { data } = this.block;
      return (isRich(data) ? [0, ...LEVELS] : []).map((level) => ({
        ...textEntry(level),
        isActive: level === data.level,
        closeOnActivate: true,
        onActivate: () => onLevel(this.block, level),
      }));
    }
  };
}

// Undo and redo for the whole note. The browser's own knows one field, and nothing of edits that a script made.

const MOST_STEPS = 200;
const PAUSE_MS = 700;

export class History {
  #sheet;
  #present;
  #past = [];
  #future = [];
  #typedAt = 0;

  constructor(sheet, text) {
    this.#sheet = sheet;
    this.#present = this.#state(text);
  }

  /** Call it before an edit, so that undoing the edit brings the caret back. */
  noteCaret() {
    this.#present.caret = this.#caret() ?? this.#present.caret;
  }

  /** Typing without a pause is one step. A change that leaves the text alone is none, unless it adds a block. */
  record(text, isTyping) {
    const state = this.#state(text);
    if (text !== this.#present.text || (!isTyping && state.blocks.length !== this.#present.blocks.length)) {
      const goesOn = isTyping && Date.now() - this.#typedAt < PAUSE_MS;
      if (!goesOn) this.#past = [...this.#past.slice(-MOST_STEPS), this.#present];
      this.#typedAt = isTyping ? Date.now() : 0;
      this.#future = [];
    }
    this.#present = state;
  }

  /** The same text is shown anew. */
  redrawn() {
    this.#present = this.#state(this.#present.text);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#present);
    this.#present = from.pop();
    this.#typedAt = 0;
    const { blocks, caret } = this.#present;
    this.#sheet.restore(blocks);
    const block = this.#sheet.blocks[Math.min((caret ?? to.at(-1).caret)?.index ?? 0, blocks.length - 1)];
    this.#sheet.place(block, caret?.to ?? 0);
    block.field.scrollIntoView({ block: "nearest" });
  }

  #caret() {
    const { caret, blocks } = this.#sheet;
    return caret && { index: blocks.indexOf(caret.block), to: caret.to };
  }

  #state(text) {
    return { text, blocks: this.#sheet.blocks.map((block) => block.data), caret: this.#caret() };
  }
}

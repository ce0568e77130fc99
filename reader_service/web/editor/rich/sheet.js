// The blocks on the page and the caret among them: all that the rest of the view needs of Editor.js.
import { blockAround } from "./block-tool.js";
import { select, selectionIn } from "./field.js";

export class Sheet {
  #editor;
  #holder;

  constructor(editor, holder) {
    this.#editor = editor;
    this.#holder = holder;
  }

  get blocks() {
    return [...this.#holder.querySelectorAll(".surface-block")].map(blockAround);
  }

  /** Those that are selected whole, as by dragging across them. */
  get selected() {
    return [...this.#holder.querySelectorAll(".ce-block--selected .surface-block")].map(blockAround);
  }

  /** {block, from, to}, or null if the selection is elsewhere. */
  get caret() {
    const selection = getSelection();
    const block = selection.rangeCount ? blockAround(selection.getRangeAt(0).startContainer) : null;
    const offsets = block && this.#holder.contains(block.element) && selectionIn(block.field);
    return offsets ? { block, ...offsets } : null;
  }

  get hasOpenMenu() {
    return Boolean(this.#holder.querySelector(".ce-toolbar .ce-popover--opened"));
  }

  neighbour(block, step) {
    const { blocks } = this;
    return blocks[blocks.indexOf(block) + step];
  }

  insert(index, data) {
    this.#editor.blocks.insert("paragraph", data, undefined, index, false);
    return this.blocks[index];
  }

  insertAfter(block, data) {
    return this.insert(this.blocks.indexOf(block) + 1, data);
  }

  remove(block) {
    this.#editor.blocks.delete(this.blocks.indexOf(block));
  }

  /** Changes only the blocks that differ. */
  restore(wanted) {
    const { blocks } = this;
    const same = (block, data) => JSON.stringify(block.data) === JSON.stringify(data);
    let shared = Math.min(blocks.length, wanted.length);
    let kept = 0;
    while (kept < shared - 1 && same(blocks.at(-1 - kept), wanted.at(-1 - kept))) kept += 1;
    shared -= kept;
    wanted.slice(0, wanted.length - kept).forEach((data, index) => {
      if (index >= shared) this.insert(index, data);
      else if (!same(blocks[index], data)) blocks[index].data = data;
    });
    for (const block of blocks.slice(shared, blocks.length - kept)) this.remove(block);
  }

  /** Anywhere else, the properties would be published as text. */
  keepPropertiesFirst() {
    const index = this.blocks.findIndex(({ element }) => element.dataset.block === "properties");
    if (index > 0) this.#editor.blocks.move(0, index);
  }

  place(block, from, to = from) {
    if (this.caret?.block !== block || this.selected.length) this.#editor.caret.setToBlock(this.blocks.indexOf(block));
    select(block.field, from, to);
  }

  closeToolbar() {
    this.#editor.toolbar.close();
  }
}

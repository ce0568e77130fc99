// The note as blocks, in Editor.js. The page itself holds the text: it is read from there whenever it is asked for.
import EditorJS from "@editorjs/editorjs";

import { blockAround } from "./block-tool.js";
import { editorOptions } from "./editor-options.js";
import { reread, setLevel, write } from "./edits.js";
import { hasFormat, toggleFormat } from "./formatting.js";
import { History } from "./history.js";
import { handleKeys } from "./keys.js";
import { askForLink } from "./link-form.js";
import { chained, isRich, newBlock, noteToMarkdown } from "./markdown.js";
import { lengthOf } from "./nodes.js";
import { Sheet } from "./sheet.js";
import { createSuggestions } from "./suggestions.js";
import { handleTransfers } from "./transfers.js";

const REFUSED_WHILE_READ_ONLY = ["keydown", "mousedown", "click", "paste", "cut"];

export async function createRichView(holder, layout, { words, service, onChange, onFiles }) {
  const blocks = chained(layout.blocks);
  const isBlank = !blocks.length;
  if (blocks.every(({ kind }) => kind === "properties")) blocks.push(newBlock());
  const actions = { format, isFormatted, setLevel: (block, level) => edit(() => setLevel(sheet, block, level)) };
  const data = { blocks: blocks.map((block) => ({ type: "paragraph", data: block })) };
  const editor = new EditorJS({ holder, data, ...editorOptions(words, actions) });
  await editor.isReady;
  // In a narrow pane Editor.js would move its buttons to the right, but there is room for them on the left.
  holder.querySelector(".codex-editor").classList.remove("codex-editor--narrow");

  const sheet = new Sheet(editor, holder);
  const edges = isBlank ? { lead: "", tail: "\n" } : layout;
  const written = () => noteToMarkdown(sheet.blocks.map((block) => block.data), edges);
  const text = () => written().text || (isBlank ? layout.tail : "");
  const history = new History(sheet, text());
  const listening = new AbortController();
  const touched = new WeakSet();
  let reported = text();
  let lastCaret = null;
  let isComposing = false;
  let isReadOnly = false;

  /** In the capturing phase, and so before Editor.js. */
  function listen(type, handle, target = holder) {
    target.addEventListener(type, handle, { capture: true, signal: listening.signal });
  }

  function changed(isTyping = false) {
    sheet.keepPropertiesFirst();
    const now = text();
    if (!isComposing) history.record(now, isTyping);
    if (now === reported) return;
    reported = now;
    const block = sheet.caret?.block;
    if (block) touched.add(block);
    onChange();
    if (isTyping) suggestions.onTyped();
  }

  function edit(change, { isTyping } = {}) {
    history.noteCaret();
    change();
    changed(isTyping);
  }

  function showAsRead(block, mayRedraw) {
    const isQuiet = () => !listening.signal.aborted && !isComposing && !isReadOnly && mayRedraw();
    reread(sheet, block, service, isQuiet).then(() => isQuiet() && history.redrawn());
  }

  function endOfNote() {
    const last = sheet.blocks.at(-1);
    const isFree = last.data.kind === "paragraph" && !lengthOf(last.data.nodes);
    return { block: isFree ? last : sheet.insertAfter(last, newBlock()), from: 0, to: 0 };
  }

  const knownCaret = () => sheet.caret ?? (lastCaret?.block.element.isConnected ? lastCaret : null);

  /** A click or a drop under the last block is meant for the end of the note. */
  function goesToEnd({ clientY }) {
    const isBelow = clientY > sheet.blocks.at(-1).element.getBoundingClientRect().bottom;
    if (isBelow) sheet.place(endOfNote().block, 0);
    return isBelow;
  }

  function paste(markdown) {
    if (!markdown) return;
    const caret = knownCaret() ?? endOfNote();
    edit(() => write(sheet, caret, markdown));
    showAsRead(caret.block, () => true);
  }

  function isFormatted(kind) {
    const { caret } = sheet;
    return Boolean(caret) && hasFormat(caret.block.data.nodes, caret.from, caret.to, kind);
  }

  /** False if there is nothing selected to format. */
  function format(kind) {
    const { caret } = sheet;
    if (!caret || !isRich(caret.block.data)) return false;
    const { block, from, to } = caret;
    if (kind === "link") askForLink(parts, caret);
    else if (from === to) return false;
    else {
      edit(() => {
        block.update({ nodes: toggleFormat(block.data.nodes, from, to, kind) });
        sheet.place(block, from, to);
      });
    }
    return true;
  }

  function blockAtLine(line, lines = written().lines) {
    return sheet.blocks[Math.max(0, lines.findLastIndex((start) => start <= line))];
  }

  for (const type of REFUSED_WHILE_READ_ONLY) {
    listen(type, (event) => isReadOnly && holder.contains(event.target) && event.stopPropagation(), window);
  }
  const parts = { sheet, history, holder, words, service, listen, edit, paste, format, isReadOnly: () => isReadOnly };
  const suggestions = createSuggestions(parts);
  handleKeys({ ...parts, suggestions });
  handleTransfers({ ...parts, onFiles, goesToEnd });
  listen("mousedown", (event) => event.target === holder && goesToEnd(event) && event.preventDefault());
  listen("input", (event) => blockAround(event.target) && changed(true));
  listen("compositionstart", () => {
    history.noteCaret();
    isComposing = true;
  });
  listen("compositionend", () => {
    isComposing = false;
    changed(true);
    // Whoever waited for the word to be finished has to hear of it, even if the text is as it was.
    onChange();
  });
  listen("selectionchange", () => (lastCaret = sheet.caret ?? lastCaret), document);
  listen("focusin", ({ target }) => {
    const entered = blockAround(target);
    for (const block of entered ? sheet.blocks : []) {
      if (block !== entered && touched.delete(block)) showAsRead(block, () => sheet.caret?.block !== block);
    }
  });
  // Editor.js reports the blocks that it adds, moves and deletes only after a delay.
  const observer = new MutationObserver(() => changed());
  observer.observe(holder.querySelector(".codex-editor__redactor"), { childList: true });

  return {
    mode: "rich",
    holder,
    text,
    isComposing: () => isComposing,
    insert(markdown) {
      paste(markdown);
      sheet.caret?.block.element.scrollIntoView({ block: "nearest" });
    },
    setDiagnostics(diagnostics) {
      const { lines } = written();
      const found = Map.groupBy(diagnostics, ({ line }) => blockAtLine(line, lines));
      for (const block of sheet.blocks) markProblems(block, found.get(block) ?? []);
    },
    setReadOnly(flag) {
      isReadOnly = flag;
      holder.classList.toggle("surface-read-only", flag);
      for (const { field } of sheet.blocks) field.contentEditable = String(!flag);
    },
    goToLine(line) {
      const block = blockAtLine(line);
      sheet.place(block, 0);
      block.element.scrollIntoView({ block: "center" });
    },
    focus() {
      const first = sheet.blocks.find((block) => isRich(block.data)) ?? sheet.blocks[0];
      const { block, from, to } = knownCaret() ?? { block: first, from: 0 };
      sheet.place(block, from, to);
    },
    destroy() {
      listening.abort();
      observer.disconnect();
      // A menu that is destroyed while open goes on swallowing the page's Enter and arrow keys.
      editor.toolbar.close();
      editor.inlineToolbar.close();
      editor.destroy();
    },
  };
}

function markProblems({ element }, diagnostics) {
  if (diagnostics.length) {
    element.dataset.problem = diagnostics.some(({ severity }) => severity === "error") ? "error" : "warning";
    element.title = diagnostics.map(({ message }) => message).join("\n");
  } else {
    delete element.dataset.problem;
    element.removeAttribute("title");
  }
}

// Typing. What a key means is taken from `beforeinput` where possible, since a phone's keyboard names no keys.
import { blockAround } from "./block-tool.js";
import { clearSelected, merge, split, write } from "./edits.js";
import { blockToMarkdown, isRich, newBlock } from "./markdown.js";
import { isEmphasis, lengthOf, shownText, slice, spansAt } from "./nodes.js";

const FORMATS = { formatBold: "bold", formatItalic: "italic" };
const SHORTCUTS = { b: "bold", i: "italic", k: "link" };
const STEPS = { Backspace: -1, Delete: 1, deleteContentBackward: -1, deleteContentForward: 1 };
const IME_KEY = 229;
// These only decide what Enter does. What the text is, the server says once the caret has left it.
const OPENS_LINES = /^(?:[-*+] |\d+[.)] |[>|]|```|~~~|\$\$$|%%$)/;
const FENCES = /^(?:```|~~~)/gm;

/** A browser goes on in the span beside the caret. That suits only the rest of a word in emphasis or code. */
function leavesSpan({ block, from, to }, text) {
  // A style that was just switched on has no markers yet, and lasts until it is switched off.
  if (from !== to || !block.field.querySelector("[data-kind]")) return false;
  const { nodes } = block.data;
  if (from === 0) return spansAt(nodes, 0).length > 0;
  const ending = spansAt(nodes, from - 1).filter(({ end }) => end === from);
  const continuesWord = /^[\p{L}\p{N}_]/u.test(text);
  const isFresh = !getSelection().anchorNode.parentElement.closest("[data-kind]");
  return !isFresh && ending.some(({ node }) => !continuesWord || !(isEmphasis(node) || node.kind === "code"));
}

export function handleKeys({ sheet, history, holder, listen, edit, paste, format, suggestions, isReadOnly }) {
  function mergeAtEdge(step) {
    const { caret } = sheet;
    if (!step || !caret || caret.from !== caret.to) return false;
    const { nodes } = caret.block.data;
    const atEdge = step < 0 ? caret.from === 0 : /^\n?$/.test(shownText(nodes).slice(caret.from));
    if (atEdge) edit(() => merge(sheet, caret.block, step));
    return atEdge;
  }

  function newLine(caret, startsBlock) {
    const { data } = caret.block;
    const [before, after] = [shownText(data.nodes).slice(0, caret.from), shownText(data.nodes).slice(caret.to)];
    const markdown = blockToMarkdown(data);
    // As paragraphs, the lines of a typed list, table or code would get blank lines and lose their indentation.
    if (data.kind === "paragraph" && caret.from === caret.to && !after.trim() && OPENS_LINES.test(markdown)) {
      caret.block.update({ kind: "source", prefix: "", nodes: [markdown], suffix: "" });
      return write(sheet, { block: caret.block, from: markdown.length, to: markdown.length }, "\n");
    }
    if (data.kind === "heading" || (startsBlock && isRich(data))) return split(sheet, caret);
    // Enter on an empty last line is the way out of a source block.
    const isInFence = data.kind === "source" && (before.match(FENCES) ?? []).length % 2 === 1;
    if (startsBlock && !isInFence && before.endsWith("\n") && !after.trim()) {
      caret.block.update({ nodes: slice(data.nodes, 0, caret.from - 1) });
      return sheet.place(sheet.insertAfter(caret.block, newBlock()), 0);
    }
    return write(sheet, caret, "\n");
  }

  /** Whether the key was used up. */
  function onKey(event) {
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && !event.altKey) {
      if (key === "z" || key === "y") {
        edit(() => (key === "y" || event.shiftKey ? history.redo() : history.undo()));
        return true;
      }
      if (SHORTCUTS[key] && !event.shiftKey) return format(SHORTCUTS[key]);
    }
    return !sheet.hasOpenMenu && (suggestions.onKey(event.key) || mergeAtEdge(STEPS[event.key]));
  }

  function onInput({ inputType, data }, caret) {
    if (inputType === "insertParagraph" || inputType === "insertLineBreak") {
      edit(() => newLine(caret, inputType === "insertParagraph"));
    } else if (inputType.startsWith("history")) {
      edit(() => (inputType === "historyUndo" ? history.undo() : history.redo()));
    } else if (inputType.startsWith("format")) {
      return !FORMATS[inputType] || !isRich(caret.block.data) || format(FORMATS[inputType]);
    } else if (inputType === "insertText" && data?.includes("\n")) {
      paste(data);
    } else if (inputType === "insertText" && data && leavesSpan(caret, data)) {
      edit(() => write(sheet, caret, data), { isTyping: true });
    } else {
      return mergeAtEdge(STEPS[inputType]);
    }
    return true;
  }

  /** Editor.js would act on these, and takes spaces and line breaks at a field's edge for nothing. */
  function isOursAlone({ key, target }) {
    const block = blockAround(target);
    if (!block || sheet.hasOpenMenu) return false;
    if (key === "/") return !isRich(block.data) || block.field.textContent !== "";
    const { caret } = sheet;
    if (key === "ArrowLeft") return caret?.from > 0;
    if (key === "ArrowRight") return caret?.to < lengthOf(block.data.nodes) - 1;
    return key in STEPS || key === "Enter";
  }

  /** The browser's caret stays in one of the selected blocks, and the key would otherwise act there alone. */
  function replaceSelected(event) {
    const { key, target } = event;
    const isHere = target === document.body || holder.contains(target);
    // An open menu shows its block as selected.
    if (!isHere || !sheet.selected.length || sheet.hasOpenMenu || isReadOnly()) return;
    const erases = key in STEPS || key === "Enter";
    const types = event.keyCode === IME_KEY || (key.length === 1 && !event.ctrlKey && !event.metaKey);
    if (!erases && !types) return;
    event.stopPropagation();
    if (erases) event.preventDefault();
    edit(() => clearSelected(sheet));
  }

  listen("keydown", replaceSelected, window);
  listen("keydown", (event) => {
    if (event.target.closest("input")) return;
    if (event.isComposing || event.keyCode === IME_KEY) return event.stopPropagation();
    const isUsed = onKey(event);
    if (isUsed) event.preventDefault();
    if (isUsed || isOursAlone(event)) event.stopPropagation();
  });
  listen("beforeinput", (event) => {
    const caret = blockAround(event.target) && !event.isComposing && sheet.caret;
    if (!caret) return;
    history.noteCaret();
    sheet.closeToolbar();
    if (onInput(event, caret)) event.preventDefault();
  });
}

// Copying, pasting and dropping. The clipboard gets Markdown, and neither the browser nor Editor.js inserts anything.
import { filesOf, markdownOf, plainTextOf } from "../clipboard.js";
import { blockAround } from "./block-tool.js";
import { clearSelected, write } from "./edits.js";
import { isRich, noteToMarkdown } from "./markdown.js";
import { slice, spansAt, toMarkdown } from "./nodes.js";

function claim(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function handleTransfers({ sheet, listen, edit, paste, onFiles, goesToEnd, isReadOnly }) {
  function selectedMarkdown() {
    const { selected, caret } = sheet;
    if (selected.length) return noteToMarkdown(selected.map(({ data }) => data), { lead: "", tail: "" }).text;
    return caret ? toMarkdown(slice(caret.block.data.nodes, caret.from, caret.to)) : "";
  }

  function isInProse() {
    const { caret } = sheet;
    const data = caret?.block.data;
    return !data || (isRich(data) && !spansAt(data.nodes, caret.from).some(({ node }) => node.kind === "code"));
  }

  function receive(transfer) {
    const files = filesOf(transfer);
    if (sheet.selected.length) edit(() => clearSelected(sheet));
    if (files.length) onFiles(files);
    else paste(isInProse() ? markdownOf(transfer) : plainTextOf(transfer));
  }

  // With whole blocks selected, no field has the focus, and these events go to the body.
  const onDocument = (type, handle) =>
    listen(type, (event) => (sheet.selected.length || blockAround(event.target)) && handle(event), document);

  for (const type of ["copy", "cut"]) {
    onDocument(type, (event) => {
      const markdown = selectedMarkdown();
      if (!markdown) return;
      claim(event);
      event.clipboardData.setData("text/plain", markdown);
      if (type === "cut") edit(() => (sheet.selected.length ? clearSelected(sheet) : write(sheet, sheet.caret, "")));
    });
  }
  onDocument("paste", (event) => {
    claim(event);
    receive(event.clipboardData);
  });
  listen("dragstart", claim);
  listen("dragover", claim);
  listen("drop", (event) => {
    claim(event);
    if (isReadOnly()) return;
    const point = !goesToEnd(event) && document.caretPositionFromPoint?.(event.clientX, event.clientY);
    if (point && blockAround(point.offsetNode)) getSelection().collapse(point.offsetNode, point.offset);
    receive(event.dataTransfer);
  });
}

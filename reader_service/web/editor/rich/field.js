// Nodes to the elements that are edited, and back. Text only ever enters the page as text nodes.
import { isText, lengthOf, MARKERS } from "./nodes.js";

const TAGS = { bold: "b", italic: "i", highlight: "mark", strike: "s", code: "code", link: "a" };
// The browser makes these itself, to go on in a style.
const NATIVE_KINDS = { B: "bold", STRONG: "bold", I: "italic", EM: "italic", S: "strike", STRIKE: "strike" };

export function draw(nodes) {
  return nodes.map((node) => {
    if (isText(node)) return document.createTextNode(node);
    const element = document.createElement(TAGS[node.kind] ?? "span");
    Object.assign(element.dataset, { kind: node.kind, open: node.open, close: node.close });
    element.append(...draw(node.children));
    return element;
  });
}

export function read(parent) {
  const nodes = [];
  for (const node of [...parent.childNodes].flatMap(readOne)) {
    if (isText(node) && isText(nodes.at(-1))) nodes.push(nodes.pop() + node);
    else if (node) nodes.push(node);
  }
  return nodes;
}

function readOne(child) {
  if (child.nodeType === Node.TEXT_NODE) return child.data;
  if (child.nodeName === "BR") return "\n";
  const kind = child.dataset?.kind ?? NATIVE_KINDS[child.nodeName];
  if (!kind) return read(child);
  const { open = MARKERS[kind], close = MARKERS[kind] } = child.dataset;
  return { kind, open, close, children: read(child) };
}

/** The offsets of the selection, if all of it is in the field. */
export function selectionIn(field) {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  if (!range || !field.contains(range.startContainer)) return null;
  const offsetOf = (container, offset) => {
    const before = new Range();
    before.selectNodeContents(field);
    // A triple click ends the selection just outside.
    if (field.contains(container)) before.setEnd(container, offset);
    return lengthOf(read(before.cloneContents()));
  };
  return { from: offsetOf(range.startContainer, range.startOffset), to: offsetOf(range.endContainer, range.endOffset) };
}

function pointAt(field, offset) {
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  let left = offset;
  while (walker.nextNode()) {
    if (left <= walker.currentNode.length) return [walker.currentNode, left];
    left -= walker.currentNode.length;
  }
  return [field, field.childNodes.length];
}

export function select(field, from, to = from) {
  field.focus({ preventScroll: true });
  getSelection().setBaseAndExtent(...pointAt(field, Math.max(from, 0)), ...pointAt(field, Math.max(to, 0)));
}

/** Puts a floating element under the selection, or above it where there is no room, as over a phone's keyboard. */
export function placeAtSelection(element, holder) {
  const range = getSelection().getRangeAt(0);
  const caret = range.getClientRects()[0] ?? document.activeElement.getBoundingClientRect();
  const frame = holder.getBoundingClientRect();
  const fitsBelow = caret.bottom + element.offsetHeight < visualViewport.offsetTop + visualViewport.height;
  const top = fitsBelow || caret.top < element.offsetHeight ? caret.bottom + 4 : caret.top - element.offsetHeight - 4;
  element.style.top = `${top - frame.top}px`;
  element.style.left = `${Math.max(0, Math.min(caret.left - frame.left, frame.width - element.offsetWidth))}px`;
}

// Reads and writes what an image or an embed says of itself: `description`, `description|200` or `200x80`.
import { enclosing } from "../tree.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */

/** @typedef {{description: string, size: string}} Caption */

const SIZE = /(?:^|\\?\|)\s*(\d{1,5}(?:\s*x\s*\d{1,5})?)\s*$/;
const BAR = /\\?\|/;
// Invisible, and keeps a description such as "2024" from being read as a width.
const WORD_JOINER = "\u2060";

/**
 * @param {Caption} caption
 * @param {{isWiki: boolean, isInTable: boolean}} where
 */
function labelFor({ description, size }, { isWiki, isInTable }) {
  const plain = description.replace(/\s+/g, " ").trim();
  // Between double brackets, only a percent sign can be escaped.
  const safe = isWiki
    ? plain
        .replaceAll("[", "(")
        .replaceAll("]", ")")
        .replace(/<(?=!--)|\\(?=[|%]|$)/g, `$&${WORD_JOINER}`)
        .replaceAll("%%", "\\%\\%")
    : plain.replace(/[\\[\]*_`<$&#]|([~=%])(?=\1)|(?<=([~=%]))\2/g, "\\$&");
  const label = [safe + (!size && SIZE.test(safe) ? WORD_JOINER : ""), size].filter(Boolean).join("|");
  return isInTable ? label.replaceAll("|", "\\|") : label;
}

/**
 * @param {EditorState} state
 * @param {SyntaxNode} node An Image or an Embed.
 * @returns {Caption & {target: string, from: number, to: number}} The label, with an embed's first bar.
 */
export function captionOf(state, node) {
  const text = state.sliceDoc(node.from, node.to);
  const isWiki = node.name === "Embed";
  const bar = isWiki ? text.search(BAR) : -1;
  const to = isWiki ? node.to - 2 : (node.getChildren("LinkMark")[1]?.from ?? node.to - 1);
  const from = isWiki ? (bar < 0 ? to : node.from + bar) : node.from + 2;
  const label = state.sliceDoc(from, to);
  const size = SIZE.exec(label);
  const typed = label.slice(0, size?.index).replace(isWiki ? BAR : "", "");
  const description = typed.replace(isWiki ? /\\([|%])/g : /\\([!-/:-@[-`{-~])/g, "$1").replaceAll(WORD_JOINER, "");
  const url = node.getChild("URL");
  const address = url ? state.sliceDoc(url.from, url.to).replace(/^<|>$/g, "") : description;
  const target = isWiki ? state.sliceDoc(node.from + 3, from).trim() : decoded(address);
  return { target, description: description.trim(), size: size?.[1] ?? "", from, to };
}

/**
 * The change that gives an image or an embed another description or size. The other one keeps its bytes.
 * @param {EditorState} state
 * @param {SyntaxNode} node
 * @param {Partial<Caption>} wanted
 */
export function recaption(state, node, wanted) {
  const { from, to, ...old } = captionOf(state, node);
  const where = { isWiki: node.name === "Embed", isInTable: enclosing(state, ["Table"], node.from) !== null };
  const [label, bar] = [state.sliceDoc(from, to), where.isInTable ? "\\|" : "|"];
  const typed = label.replace(SIZE, "").replace(where.isWiki ? BAR : "", "");
  const { description, size } = { ...old, ...wanted };
  const isKept = description === old.description && !SIZE.test(typed);
  const parts = isKept ? [typed, size].filter(Boolean).join(bar) : labelFor({ description, size }, where);
  if (where.isWiki) return { from, to, insert: parts && bar + parts };
  // In `![name]` and `![name][]`, the label is also the name of the definition.
  const isNamedByLabel = /^\](\[\])?$/.test(state.sliceDoc(to, node.to));
  return isNamedByLabel ? { from, to: node.to, insert: `${parts}][${label}]` } : { from, to, insert: parts };
}

/** @param {string} address */
function decoded(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

// Finds the characters that need a backslash to be read as themselves.
import { parse } from "../guard/glyphs.js";
import { punctuationIn } from "../guard/typing.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode, Tree } from "@lezer/common" */

// These have no node for their marks, and are undone by a backslash before their first character.
const UNMARKED = [
  "Entity",
  "HTMLTag",
  "HTMLBlock",
  "Tag",
  "BlockId",
  "FootnoteReference",
  "FootnoteLabel",
  "HardBreak",
  "HorizontalRule",
  "TaskMarker",
  "CalloutMark",
  "LinkLabel",
];
const BRACKETS = ["LinkMark", "WikilinkMark", "FootnoteMark"];
// Each round uncovers one more level of markup in markup.
const MOST_ROUNDS = 8;

/**
 * What the character at a position helps to spell, if it is not just text.
 * @param {Tree} tree
 * @param {number} position
 * @returns {SyntaxNode | null}
 */
export function spelt(tree, position) {
  const node = tree.resolveInner(position, 1);
  if (node.name === "Escape") return node;
  if (UNMARKED.includes(node.name)) return position === node.from || position === node.to - 1 ? node : null;
  return node.name.endsWith("Mark") || node.name === "TableDelimiter" ? node.parent : null;
}

/**
 * @param {Tree} tree
 * @param {string} text
 * @param {number} position
 */
function needsEscape(tree, text, position) {
  const { name, from } = tree.resolveInner(position, 1);
  if (UNMARKED.includes(name)) return position === from;
  if (BRACKETS.includes(name)) return "[<".includes(text[position]);
  if (name === "CommentMark") return "%<".includes(text[position]);
  return spelt(tree, position) !== null;
}

/**
 * The positions in a text that need a backslash, for none of the suspects to be markup.
 * @param {EditorState} state
 * @param {string} text
 * @param {number[]} [suspects] In order. Without them, all of the punctuation.
 */
export function escapesIn(state, text, suspects = punctuationIn(text)) {
  /** @type {Set<number>} */
  const escapes = new Set();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let [escaped, read] = ["", 0];
    const moved = suspects.map((position) => {
      escaped += text.slice(read, position) + (escapes.has(position) ? "\\" : "");
      read = position;
      return escaped.length;
    });
    escaped += text.slice(read);
    const tree = parse(state, escaped);
    const more = suspects.filter((at, index) => tree && !escapes.has(at) && needsEscape(tree, escaped, moved[index]));
    if (!more.length) break;
    for (const position of more) escapes.add(position);
  }
  return [...escapes];
}

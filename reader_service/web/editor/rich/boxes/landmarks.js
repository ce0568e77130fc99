// Finds the nodes that matter far from where they stand. The parser reuses trees, so only new ones are searched.

/** @import { SyntaxNode, Tree } from "@lezer/common" */
/** @typedef {{name: string, from: number, to: number}} Landmark */

const NAMES = new Set([
  ...["Comment", "CommentBlock", "UnclosedComment"],
  ...["FootnoteReference", "InlineFootnote", "FootnoteDefinition", "FootnoteLabel"],
]);

/** @type {WeakMap<Tree, Landmark[]>} Placed from the start of their tree. */
const known = new WeakMap();

/**
 * @param {SyntaxNode} node
 * @returns {Landmark[]}
 */
function search(node) {
  const found = NAMES.has(node.name) ? [{ name: node.name, from: 0, to: node.to - node.from }] : [];
  const cursor = node.cursor();
  for (let more = cursor.firstChild(); more; more = cursor.nextSibling()) {
    const shift = cursor.from - node.from;
    for (const { name, from, to } of (cursor.tree && known.get(cursor.tree)) ?? search(cursor.node)) {
      found.push({ name, from: from + shift, to: to + shift });
    }
  }
  if (node.tree) known.set(node.tree, found);
  return found;
}

/**
 * The comments and the parts of footnotes, in the order of the text.
 * @param {Tree} tree
 */
export const landmarks = (tree) => known.get(tree) ?? search(tree.topNode);

// Questions about the syntax tree.
import { syntaxTree } from "@codemirror/language";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */

/**
 * The innermost node with one of the names that holds or touches the position.
 * @param {EditorState} state
 * @param {string[]} names
 * @param {number} [position] The caret's, if none is given.
 * @returns {SyntaxNode | null}
 */
export function enclosing(state, names, position = state.selection.main.head) {
  for (const side of /** @type {const} */ ([-1, 1])) {
    /** @type {SyntaxNode | null} */
    let node = syntaxTree(state).resolveInner(position, side);
    while (node && !names.includes(node.name)) node = node.parent;
    if (node) return node;
  }
  return null;
}

/**
 * The block of the note itself that holds or touches the position.
 * @param {EditorState} state
 * @param {number} position
 * @returns {SyntaxNode | null}
 */
export function topBlock(state, position) {
  const block = syntaxTree(state).topNode.childBefore(position + 1);
  return block && block.to >= position ? block : null;
}

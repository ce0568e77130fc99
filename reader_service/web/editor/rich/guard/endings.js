// Hidden markup at the end of a line only works there, so it follows the end when lines are joined or split.
import { syntaxTree } from "@codemirror/language";

import { glyphsOf } from "./glyphs.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Glyph } from "./glyphs.js" */

// An empty line, or the marker of a new item.
const NEW_BLOCK = /^\n[ \t>]*(\n|[-+*] |\d+[.)] )/;

/**
 * Moves the endings among the glyphs on both sides of a change. Links point at a block's id, so it is never dropped.
 * @param {EditorState} state
 * @param {Glyph[]} left
 * @param {Glyph[]} right
 * @param {string} insert
 * @returns {boolean} False if two ids would have to share a block.
 */
export function keepEndings(state, left, right, insert) {
  /** @type {(name: string, glyph?: Glyph) => boolean} */
  const is = (name, glyph) =>
    glyph?.type === "unseen" && !!glyph.at && syntaxTree(state).resolveInner(glyph.at.to, -1).name === name;
  if (NEW_BLOCK.test(insert)) {
    if (is("HardBreak", left.at(-1))) left.pop();
    if (is("HardBreak", right[0])) right.shift();
    if (is("BlockId", right[0])) left.push(...right.splice(0, 1));
  } else if (is("BlockId", left.at(-1)) && (right.length || insert)) {
    if (is("BlockId", right.at(-1))) return false;
    right.push(...left.splice(-1).map((glyph) => ({ ...glyph, at: undefined })));
  } else if (is("BlockId", right[0]) && insert && right[0].text[0] === "^") right.unshift(...glyphsOf(" ", []));
  return true;
}

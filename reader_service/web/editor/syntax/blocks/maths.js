// `$$x$$` on lines of its own.
import { formula } from "../inline/spans.js";

/** @import { BlockRule, BlockState } from "./state.js" */

/**
 * A formula's lines are often not indented under their list item, but the next item is none of them.
 * @param {BlockState} state
 * @param {number} line
 */
const leavesContainer = (state, line) =>
  state.isOutdented(line) && (state.isEmpty(line - 1) || state.match(/[-*] /y, line));

/** @type {BlockRule} */
export function mathsBlock(state, start, end) {
  const opening = state.match(/\$\$\s*(\S?)/y, start);
  const closedAt = opening && !state.isCode(start) && state.scanner.mathsEnd(opening.index);
  if (!opening || !closedAt) return null;
  const last = state.note.lineAt(closedAt);
  if (last >= end || state.text.slice(closedAt, state.line(last).end).trim()) return null;
  // `$$ for dinner` must not pair with a formula some paragraphs below, and show the comments between.
  const allowsBlankLines = !opening[1] || opening[1] === "\\";
  for (let line = start + 1; line <= last; line++) {
    if (state.isEmpty(line) ? !allowsBlankLines : leavesContainer(state, line)) return null;
  }
  return () => {
    const excerpt = state.excerpt(opening.index, closedAt);
    state.next = last + 1;
    return formula("MathsBlock", excerpt, 2, 0, excerpt.text.length);
  };
}

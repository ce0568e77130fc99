// The lists, headings and definitions that MkDocs reads otherwise than CommonMark.
import { fencedCode } from "../blocks/code.js";
import { linkDefinition as commonDefinition } from "../blocks/definitions.js";
import { heading as spacedHeading } from "../blocks/heading.js";
import { blocksAfterMarker, item, listMarker } from "../blocks/list.js";
import { columnAfter } from "../blocks/state.js";
import { node } from "../nodes.js";
import { endOf, skip } from "../text.js";

/** @import { BlockRule, BlockState } from "../blocks/state.js" */

const UNSPACED_HEADING = /(#{1,6})([^\s#!][^#]*)(?:(#+)[ \t]*)?$/y;
const DEFINITION_LINE = /\[[^[\]^][^[\]]*\]: *\S+(?: +(?:["'(].*["')] *)?)?$/y;
const DEFINITION_MARKER = /:(?=[ \t]+\S)/y;
const TEXT_BLOCKS = ["Paragraph", "Task", "CommentBlock"];

/**
 * An item's content is indented by four spaces whatever its marker, or by as little as CommonMark allows.
 * @param {BlockState} state
 * @param {number} line
 * @param {number} end
 * @param {RegExpExecArray} marker
 * @param {string} above
 */
function itemContent(state, line, end, marker, above) {
  const [column, start] = [state.line(line).indent, skip(state.text, endOf(marker))];
  const width = columnAfter(state.text, marker.index, start, column) + Number(start === endOf(marker));
  const usual = Math.min(state.indent + state.slack, column) + 4;
  const indent = Math.max(Math.min(width, usual), column + 1);
  const container = { indent, listIndent: state.indent, slack: Math.max(usual - indent, 0) };
  let blocks = blocksAfterMarker(state, line, end, { start, indent }, { ...container, above });
  // A fence right below an item's text belongs to the item, even if it is not indented.
  while (state.next < end && !state.isEmpty(state.next - 1) && TEXT_BLOCKS.includes(blocks.at(-1)?.name ?? "")) {
    state.belowText = state.next;
    const read = !state.isOutdented(state.next) && fencedCode(state, state.next, end);
    if (!read) break;
    blocks = blocks.concat(read(), state.blocks(state.next, end, container));
  }
  return blocks;
}

/** @type {BlockRule} */
export function listItem(state, line, end, within) {
  const marker = listMarker(state, line, within);
  return marker && (() => item(state, line, marker, () => itemContent(state, line, end, marker, "item")));
}

/** @type {BlockRule} A single `#` before a word is Obsidian's tag, except on a note's first line. */
export function heading(state, line, end, within) {
  const found = state.match(UNSPACED_HEADING, line);
  if (!found || (found[1] === "#" && (within || state.above !== "start"))) return spacedHeading(state, line, end);
  if (state.isCode(line)) return null;
  const from = found.index + found[1].length;
  const to = from + found[2].length;
  return () =>
    state.take(`ATXHeading${found[1].length}`, line, line, [
      node("HeaderMark", found.index, from),
      ...state.inlines(from, to),
      ...(found[3] ? [node("HeaderMark", to, to + found[3].length)] : []),
    ]);
}

/** @type {BlockRule} One that takes a single line may follow a line of text. */
export function linkDefinition(state, line, end, within) {
  if (within) return state.match(DEFINITION_LINE, line) && (() => state.take("LinkReference", line, line));
  return commonDefinition(state, line, end);
}

/** @type {BlockRule} It ends the terms above it, and is read with them. */
export function definitionMarker(state, line, _end, within) {
  const isMarker = within && state.match(DEFINITION_MARKER, line) && !state.isCode(line);
  return isMarker ? () => state.take("ForeignBlock", line, line) : null;
}

/**
 * A paragraph that `: a definition` follows is the terms of a definition list.
 * @param {BlockRule} paragraph
 * @returns {BlockRule}
 */
export const definedTerms = (paragraph) => (state, start, end) => {
  const read = paragraph(state, start, end);
  if (!read) return null;
  return () => {
    let block = read();
    while (!block.name.startsWith("Setext")) {
      const line = state.skipEmpty(state.next, end);
      const marker =
        line < end && !state.isOutdented(line) && !state.isCode(line) && state.match(DEFINITION_MARKER, line);
      if (!marker) break;
      const [last] = itemContent(state, line, end, marker, "").slice(-1);
      block = node("ForeignBlock", block.from, last.to);
    }
    return block;
  };
};

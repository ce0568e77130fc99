// Puts a new block into the note, with the blank lines that keep it apart from its neighbours.
import { nested } from "../prefixes.js";
import { command, Edit, gapAbove, gapBelow } from "./blocks/edit.js";
import { isEmpty, itemOf, prefixOf, rowAt } from "./blocks/rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Change } from "./blocks/edit.js" */

/**
 * What a new line must begin with to stay in the quotes, items and footnote around a position, such as `>   `.
 * @param {EditorState} state
 * @param {number} position
 */
export const containerPrefix = (state, position) => prefixOf(rowAt(state, position));

/**
 * Where, on the position's line, the markup of the quotes and items around it ends.
 * @param {EditorState} state
 * @param {number} position
 */
export const contentStart = (state, position) => rowAt(state, position).start;

/**
 * @param {EditorState} state
 * @param {string} before
 * @param {string} after
 * @returns {Change}
 */
export function blockInsertion(state, before, after) {
  const here = rowAt(state);
  const row = here.leaf && here.kind !== "title" ? rowAt(state, here.leaf.to) : here;
  const { line, levels } = row;
  const isFree = isEmpty(row) && row.kind !== "title";
  // The block takes the place of an empty item, whose marker it would hide.
  const depth = levels.length - Number(isFree && !!itemOf(row));
  const prefix = levels[depth - 1]?.prefix ?? "";

  const above = isFree ? gapAbove(state, row, depth) : row.kind === "title" ? null : prefix.trimEnd();
  const gap = above === null ? "" : `${above}\n`;
  const opening = levels[depth - 1]?.opens
    ? state.sliceDoc(line.from, levels[depth - 1].to).replace(/\S$/, "$& ")
    : prefix;
  const lead = isFree ? gap + opening : `\n${gap}${prefix}`;
  const below = line.to === state.doc.length ? "" : gapBelow(state, row, depth);

  const [from, head] = [isFree ? line.from : line.to, lead + nested(before, prefix)];
  const text = head + nested(after, prefix) + (below === null ? "" : `\n${below}`);
  return new Edit(state).replace(from, line.to, text).done(from, head.length);
}

/**
 * On an empty line the block takes its place. Anywhere else it follows the block that the caret is in, within the
 * same quotes and items. Each of its lines is given their prefix.
 * @param {EditorView} view
 * @param {string} before The block's text up to the caret.
 * @param {string} [after] The rest of it.
 */
export function insertBlock(view, before, after = "") {
  command((state) => blockInsertion(state, before, after))(view);
}

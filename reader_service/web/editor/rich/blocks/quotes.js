// Puts blocks into a quote or a callout, takes them out again, and turns the one into the other.
import { isUntitled, titleFor } from "./callout-types.js";
import { Edit } from "./edit.js";
import { liftQuoted } from "./lift.js";
import { calloutMark, endOf, isGap, rowAt, rowsIn, sharedDepth, widthOf } from "./rows.js";
import { selectedRows } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Row } from "./rows.js" */
/** @typedef {"quote" | "callout"} QuoteKind */

/** @param {EditorState} state */
const newCallout = (state) => `[!note]${titleFor(state, "note")}`;

/** @param {EditorState} state */
function selectionEnds(state) {
  const rows = selectedRows(state).filter(({ leaf }) => leaf?.name !== "Frontmatter");
  return rows.length ? { first: rows[0], last: rows[rows.length - 1] } : null;
}

/** @param {EditorState} state */
export const canQuote = (state) => selectionEnds(state) !== null;

/**
 * The innermost quote or callout that holds the whole selection.
 * @param {EditorState} state
 */
export function selectedQuote(state) {
  const ends = selectionEnds(state);
  if (!ends) return null;
  const depth = ends.first.levels
    .slice(0, sharedDepth(ends.first, ends.last))
    .map(({ kind }) => kind)
    .lastIndexOf("quote");
  const level = ends.first.levels[depth];
  return level ? { ...ends, depth, level, kind: calloutMark(level) ? "callout" : "quote" } : null;
}

/**
 * The rows of the whole blocks, at a depth, that reach from one row to another.
 * @param {EditorState} state
 * @param {Row} first
 * @param {Row} last
 * @param {number} depth
 */
function wholeBlocks(state, first, last, depth) {
  const [upper, lower] = [first, last].map(({ levels, leaf }) => levels[depth]?.node ?? leaf);
  return rowsIn(
    state,
    Math.min(upper?.from ?? Infinity, first.line.to),
    Math.max(lower ? endOf(lower) : 0, last.line.from),
  );
}

/**
 * @param {Edit} edit
 * @param {Row} title
 */
function dropTitleMark(edit, title) {
  const { line, mark, from, levels } = title;
  const isAlone = levels[levels.length - 1].node.to <= line.to;
  if (!isUntitled(edit.state, title)) return edit.replace(mark?.from ?? from, from);
  if (isAlone) return edit.replace(mark?.from ?? from, line.to);
  return edit.replace(title.start, rowAt(edit.state, line.to + 1).levels[levels.length - 1].to);
}

/**
 * Takes the selected blocks out of their quote. A callout goes as a whole, and its title stays as text.
 * @param {EditorState} state
 */
export function unquote(state) {
  const quote = selectedQuote(state);
  if (!quote) return null;
  const { first, last, depth, level } = quote;
  const edit = new Edit(state);
  if (quote.kind === "quote") return liftQuoted(edit, wholeBlocks(state, first, last, depth + 1), depth).done();
  const rows = rowsIn(state, level.node.from, level.node.to);
  const title = rowAt(state, calloutMark(level)?.from);
  dropTitleMark(edit, title);
  if (!isUntitled(state, title)) edit.partBelow(title, depth);
  return liftQuoted(edit, rows, depth).done();
}

/**
 * @param {EditorState} state
 * @param {Row} first
 * @param {Row} last
 * @param {QuoteKind} kind
 */
function wrap(state, first, last, kind) {
  // An item goes into the quote with its marker.
  const shared = sharedDepth(first, last);
  const inner = first.levels[shared - 1];
  const isOwnText =
    inner?.kind === "item" && state.doc.lineAt(inner.node.from).to >= (first.leaf?.from ?? first.line.from);
  const depth = shared - Number(isOwnText && shared === first.levels.length);
  const [edit, rows] = [new Edit(state), wholeBlocks(state, first, last, depth)];
  const prefix = first.levels[depth - 1]?.prefix ?? "";
  for (const [index, row] of rows.entries()) {
    const { line, levels, start } = row;
    const title = kind === "callout" && !index ? `${newCallout(state)}\n${prefix}> ` : "";
    if (isGap(row) && (levels.length <= depth || !line.length)) {
      edit.replace(line.from, line.to, rows.length > 1 ? `${prefix}>` : `${prefix}> ${title}`);
      continue;
    }
    const from = levels[depth - 1]?.to ?? line.from;
    // The mark moves the tab stops, so the nesting is kept in spaces.
    const column = (/** @type {number} */ at) => widthOf(line.text.slice(0, at - line.from));
    const spaced = state
      .sliceDoc(from, start)
      .replace(/\t/g, (_, at) => " ".repeat(column(from + at + 1) - column(from + at)));
    if (spaced.length === start - from) edit.replace(from, from, `> ${title}`);
    else edit.replace(from, start, `> ${title}${spaced}`);
  }
  return edit
    .partAbove(rows[0], depth)
    .partBelow(rows[rows.length - 1], depth)
    .done();
}

/**
 * @param {EditorState} state
 * @param {QuoteKind} kind
 */
export function toggleQuote(state, kind) {
  const [quote, ends] = [selectedQuote(state), selectionEnds(state)];
  if (!quote) return ends && wrap(state, ends.first, ends.last, kind);
  if (quote.kind === kind) return unquote(state);
  const { node, prefix } = quote.level;
  const top = rowAt(state, (calloutMark(quote.level) ?? node).from);
  if (kind === "quote") return dropTitleMark(new Edit(state), top).done();
  const { to } = top.levels[quote.depth];
  return new Edit(state).replace(to, to, `${newCallout(state)}\n${prefix}`).done();
}

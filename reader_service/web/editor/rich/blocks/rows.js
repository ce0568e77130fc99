// A line of the note, taken apart: the quotes and items around it, its markup, and its text.
import { syntaxTree } from "@codemirror/language";
import { countColumn } from "@codemirror/state";

import { writing } from "./writing.js";

/** @import { EditorState, Line } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */

/**
 * A container, with the part of one line that is its marker or its indentation.
 * @typedef {object} Level
 * @property {"quote" | "item" | "footnote"} kind
 * @property {SyntaxNode} node
 * @property {number} from
 * @property {number} to
 * @property {boolean} opens Whether this is its first line.
 * @property {string} prefix What a new line in it begins with.
 */

/**
 * @typedef {object} Row
 * @property {Line} line
 * @property {Level[]} levels From the outside in.
 * @property {"blank" | "text" | "heading" | "title" | "rule" | "other"} kind A title is a callout's. Code, tables and
 *   the like are `other`. An empty item is `blank`.
 * @property {SyntaxNode | null} leaf The block that the text belongs to.
 * @property {SyntaxNode | null} mark The `#`s, the task's box or the callout's type that stands before the text.
 * @property {number} start Where the containers' markup ends.
 * @property {number} from Where the text begins.
 * @property {number} to Where the text ends, before a heading's closing marks.
 */

/** @type {Record<string, Level["kind"]>} */
const CONTAINERS = { Blockquote: "quote", ListItem: "item", FootnoteDefinition: "footnote" };
const OWN_MARKS = ["QuoteMark", "ListMark", "FootnoteLabel"];
const LEADING_MARKS = ["HeaderMark", "TaskMarker", "CalloutMark"];

/** @param {string} text */
export const widthOf = (text) => countColumn(text, 4);

/** @param {SyntaxNode | null | undefined} node */
export const isList = (node) => node?.name === "BulletList" || node?.name === "OrderedList";

/**
 * The nearest block from this node on, past the containers' marks that the parser puts between blocks.
 * @param {SyntaxNode | null} node
 * @param {"prevSibling" | "nextSibling"} way
 */
export function blockFrom(node, way) {
  while (node && OWN_MARKS.includes(node.name)) node = node[way];
  return node;
}

/**
 * Where a block ends, without the empty lines of a quote that the parser counts to an item in it.
 * @param {SyntaxNode} node
 * @returns {number}
 */
export function endOf(node) {
  if (node.name !== "ListItem" && !isList(node)) return node.to;
  const last = blockFrom(node.lastChild, "prevSibling");
  return last ? endOf(last) : (node.firstChild ?? node).to;
}

/**
 * @param {EditorState} state
 * @param {SyntaxNode} container
 */
function prefixIn(state, container) {
  const mark = container.firstChild ?? container;
  const { from, text } = state.doc.lineAt(mark.from);
  const gap = container.name === "ListItem" && /^(?: {1,4}|\t)(?=\S)/.exec(text.slice(mark.to - from))?.[0];
  return `${text.slice(0, mark.to - from)}${gap || " "}`.replace(/\[\^.*?\]:\s*/g, "    ").replace(/[^>\t]/g, " ");
}

/**
 * @param {Line} line
 * @param {number} position
 * @param {number} [most]
 */
function pastSpace({ from, text }, position, most = text.length) {
  let end = position;
  while (end - position < most && (text[end - from] === " " || text[end - from] === "\t")) end++;
  return end;
}

/**
 * @param {EditorState} state
 * @param {Line} line
 * @param {SyntaxNode} node
 * @param {number} from
 * @returns {Level | null} Null if the line is not in the container.
 */
function levelOf(state, line, node, from) {
  const [kind, prefix, opens] = [CONTAINERS[node.name], prefixIn(state, node), node.from >= line.from];
  let to = from;
  if (opens) to = pastSpace(line, (node.firstChild ?? node).to, 1);
  else if (kind === "quote") {
    if (node.to < line.from) return null;
    const mark = pastSpace(line, from);
    if (line.text[mark - line.from] === ">") to = pastSpace(line, mark + 1, 1);
  } else {
    const isIndented = () => widthOf(line.text.slice(0, to - line.from)) >= widthOf(prefix);
    while (!isIndented() && pastSpace(line, to, 1) > to) to++;
    // An indented line that is still empty is not yet part of the item to the parser.
    if (!isIndented() && endOf(node) < line.from) return null;
  }
  return { kind, node, from, to, opens, prefix };
}

/**
 * @param {EditorState} state
 * @param {number} [position] The caret's, if none is given.
 * @returns {Row}
 */
export function rowAt(state, position = state.selection.main.head) {
  const [line, { head }] = [state.doc.lineAt(position), state.selection.main];
  /** @param {SyntaxNode} mark */
  const isUnfinished = (mark) => mark.to === line.to && head === line.to && state.field(writing, false);
  /** @param {SyntaxNode} parent */
  const within = (parent) => blockFrom(parent.childBefore(line.to + 1), "prevSibling");

  /** @type {Row} */
  const row = { line, levels: [], kind: "text", leaf: null, mark: null, start: line.from, from: 0, to: line.to };
  let node = within(syntaxTree(state).topNode);
  for (; node && (isList(node) || node.name in CONTAINERS); node = within(node)) {
    if (isList(node)) continue;
    const level = levelOf(state, line, node, row.start);
    if (!level) break;
    if (level.opens && isUnfinished(node.firstChild ?? node)) return { ...row, from: row.start };
    row.levels.push(level);
    row.start = level.to;
  }
  // A space before the text is hidden, as on the page, unless a deletion has left the caret in front of it.
  /** @param {number} from */
  const textFrom = (from) => (head >= from && head < pastSpace(line, from) ? head : pastSpace(line, from));
  if (!node || endOf(node) < line.from) return { ...row, kind: "blank", from: line.to };
  Object.assign(row, { leaf: node, from: textFrom(row.start) });
  if (node.name === "HorizontalRule") return isUnfinished(node) ? row : { ...row, kind: "rule" };
  if (!/^(?:Paragraph|Task|(?:ATX|Setext)Heading\d)$/.test(node.name))
    return { ...row, kind: "other", from: row.start };

  const { firstChild: first, lastChild: last } = node;
  if (node.name.startsWith("Setext")) {
    const isTyped = state.field(writing, false) && state.doc.lineAt(node.to).to === head;
    return isTyped ? row : { ...row, kind: "heading" };
  }
  if (!first || first.from < line.from || !LEADING_MARKS.includes(first.name) || isUnfinished(first)) return row;
  Object.assign(row, { mark: first, from: textFrom(pastSpace(line, first.to, 1)) });
  if (first.name === "CalloutMark") row.kind = "title";
  if (first.name !== "HeaderMark") return row;
  if (last?.name === "HeaderMark" && last.from > first.from && !isUnfinished(last)) {
    row.to = Math.max(first.to + 1, last.from - 1);
    row.from = Math.min(row.from, row.to);
  }
  return { ...row, kind: "heading" };
}

/**
 * @param {EditorState} state
 * @param {number} from
 * @param {number} to
 * @returns {Row[]}
 */
export function rowsIn(state, from, to) {
  const rows = [rowAt(state, from)];
  for (let end = rows[0].line.to; end < to; end = rows[rows.length - 1].line.to) rows.push(rowAt(state, end + 1));
  return rows;
}

/** @type {(state: EditorState, row: Row) => Row | null} */
export const rowAbove = (state, { line }) => (line.from ? rowAt(state, line.from - 1) : null);

/** @type {(state: EditorState, row: Row) => Row | null} */
export const rowBelow = (state, { line }) => (line.to < state.doc.length ? rowAt(state, line.to + 1) : null);

/**
 * Whether the row only parts two blocks. The first line of an empty item or quote does more.
 * @param {Row} row
 */
export const isGap = ({ kind, levels }) => kind === "blank" && !levels.at(-1)?.opens;

/**
 * With nothing to keep apart, a blank line is an empty paragraph.
 * @param {(Row | null | undefined)[]} neighbours
 */
export const parts = (...neighbours) => neighbours.some((row) => row && !isGap(row) && row.kind !== "title");

/** @param {Row} row */
export const prefixOf = ({ levels }) => levels.at(-1)?.prefix ?? "";

/**
 * What follows a heading's text: its closing `#`s, or the line under it.
 * @param {EditorState} state
 * @param {Row} row
 */
export function closingMarks({ doc }, { kind, leaf, mark, line, to }) {
  if (kind !== "heading" || !leaf) return null;
  if (!mark) return { from: doc.lineAt(leaf.to).from - 1, to: doc.lineAt(leaf.to).to };
  return to < line.to ? { from: to, to: line.to } : null;
}

/**
 * Whether the row holds text that runs on, or room for it.
 * @param {Row} row
 */
export const isProse = ({ kind }) => kind !== "other" && kind !== "rule";

/** @param {Row} row */
export const isEmpty = (row) =>
  isProse(row) && !row.line.text.slice(row.from - row.line.from, row.to - row.line.from).trim();

/**
 * The `[!type]` that makes a quote a callout.
 * @param {Level | undefined} level
 */
export function calloutMark(level) {
  const mark = level?.kind === "quote" ? blockFrom(level.node.firstChild, "nextSibling")?.firstChild : null;
  return mark?.name === "CalloutMark" ? mark : null;
}

/** @param {Level} level */
export const lookOf = (level) => (calloutMark(level) ? "callout" : level.kind);

/**
 * The item whose own text the row is, as opposed to a later block in it.
 * @param {Row} row
 */
export function itemOf({ levels, leaf }) {
  const level = levels.at(-1);
  if (level?.kind !== "item") return null;
  return level.opens || (leaf && leaf.from === blockFrom(level.node.firstChild, "nextSibling")?.from) ? level : null;
}

/**
 * How many containers two rows share.
 * @param {Row} one
 * @param {Row} other
 */
export function sharedDepth(one, other) {
  const apart = one.levels.findIndex(({ node }, depth) => node.from !== other.levels[depth]?.node.from);
  return apart < 0 ? one.levels.length : apart;
}

/**
 * The last line of a row, which for an underlined heading is the one below.
 * @param {EditorState} state
 * @param {Row} row
 */
export const lastRowOf = (state, row) => (row.kind === "heading" && row.leaf ? rowAt(state, row.leaf.to) : row);

/**
 * The first row above or below that is more than a blank line.
 * @param {EditorState} state
 * @param {Row} row
 * @param {-1 | 1} way
 */
export function nearestRow(state, row, way) {
  const step = way < 0 ? rowAbove : rowBelow;
  let next = step(state, row);
  while (next && isGap(next)) next = step(state, next);
  return next;
}

/**
 * Whether blank lines part the items of this one's list.
 * @param {EditorState} state
 * @param {SyntaxNode} item
 */
export function isLoose({ doc }, item) {
  const [first, second] = item.parent?.getChildren("ListItem") ?? [];
  return !!second && doc.lineAt(second.from).number > doc.lineAt(endOf(first)).number + 1;
}

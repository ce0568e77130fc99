// Moves items into and out of one another, with all that they hold.
import { context } from "../../context.js";
import { Edit } from "./edit.js";
import { following, markerOf, nextMarker, renumber } from "./markup.js";
import { blockFrom, endOf, isGap, isList, rowAt, rowsIn, widthOf } from "./rows.js";
import { selectedRows } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Level, Row } from "./rows.js" */

const TAB = 4;

/**
 * @param {EditorState} state
 * @param {number} position
 */
const columnAt = (state, position) => widthOf(state.sliceDoc(state.doc.lineAt(position).from, position));

/** @param {SyntaxNode} item */
const markStart = (item) => (item.firstChild ?? item).from;

/**
 * @param {EditorState} state
 * @param {SyntaxNode} item
 */
const hasTabs = (state, item) => state.sliceDoc(markStart(item) - 1, markStart(item)) === "\t";

/** @param {SyntaxNode} item */
function lastSubItem(item) {
  const list = blockFrom(item.lastChild, "prevSibling");
  return list && isList(list) ? blockFrom(list.lastChild, "prevSibling") : null;
}

/**
 * The white space that puts a row into the item at this depth, or before that item's marker. Code keeps its own.
 * @param {Row} row
 * @param {number} depth
 */
function indentOf({ line, levels, from: text }, depth) {
  const from =
    levels
      .slice(0, depth)
      .filter(({ kind, opens }) => kind === "quote" || opens)
      .at(-1)?.to ?? line.from;
  return { from, to: from + line.text.slice(from - line.from, text - line.from).search(/\S|$/) };
}

/**
 * @param {Edit} edit
 * @param {Row} row
 * @param {number} depth
 * @param {number} columns
 * @param {boolean} tabs
 */
function shift(edit, row, depth, columns, tabs) {
  const { from, to } = indentOf(row, depth);
  const start = columnAt(edit.state, from);
  const end = Math.max(start, columnAt(edit.state, to) + columns);
  const stops = tabs ? Math.floor(end / TAB) - Math.floor(start / TAB) : 0;
  edit.replace(from, to, "\t".repeat(stops) + " ".repeat(stops ? end % TAB : end - start));
}

/**
 * Moves what an item holds along with its marker, and further if a wider marker would leave it outside.
 * @param {Edit} edit
 * @param {Level} item
 * @param {string} marker
 * @param {number} [moved] By how many columns the marker moves.
 * @param {boolean} [tabs]
 */
export function makeRoomFor(edit, { node, prefix }, marker, moved = 0, tabs = undefined) {
  const { state } = edit;
  const [first, ...rest] = rowsIn(state, markStart(node), endOf(node));
  const depth = first.levels.findIndex((level) => level.node.from === node.from);
  const held = rest.filter((row) => !isGap(row) && row.levels[depth].to > row.levels[depth].from);
  const needed = widthOf(prefix) + marker.length - markerOf(state, node).length;
  const extra = held.reduce((most, row) => Math.max(most, needed - columnAt(state, indentOf(row, depth).to)), 0);
  if (!moved && !extra) return;
  for (const row of held) shift(edit, row, depth, moved + extra, tabs ?? row.line.text.startsWith("\t"));
}

/**
 * The selected items of the innermost list that holds the whole selection.
 * @param {EditorState} state
 */
export function selectedItems(state) {
  const rows = selectedRows(state);
  const [first, last] = [rows[0], rows[rows.length - 1]];
  /** @type {(level: Level, depth: number) => boolean} */
  const holdsBoth = ({ kind, node }, at) =>
    kind === "item" && last.levels[at]?.kind === "item" && node.parent?.from === last.levels[at].node.parent?.from;
  const depth = first.levels.map(holdsBoth).lastIndexOf(true);
  if (depth < 0) return null;
  const levels = [first, ...rows].flatMap(({ levels }) => levels[depth] ?? []);
  const items = [...new Map(levels.map((level) => [level.node.from, level])).values()];
  return { items, depth, outer: first.levels[depth - 1] };
}

/**
 * @param {EditorState} state
 * @param {Level[]} items
 * @param {number} depth
 * @param {{column: number, marker: string, tabs: boolean}} place That of the first item.
 */
function move(state, items, depth, { column, marker, tabs }) {
  const edit = new Edit(state);
  for (const item of items) {
    const from = markStart(item.node);
    const moved = column - columnAt(state, from);
    shift(edit, rowAt(state, from), depth, moved, tabs);
    edit.replace(from, from + markerOf(state, item.node).length, marker);
    makeRoomFor(edit, item, marker, moved, tabs);
    marker = following(marker);
  }
  return edit;
}

/**
 * How the list nests its items. One that has not yet done so takes Obsidian's tab, where a tab is four columns wide.
 * @param {EditorState} state
 * @param {SyntaxNode} item
 */
function indentation(state, item) {
  const parent = item.parent?.parent;
  const siblings = item.parent?.getChildren("ListItem") ?? [];
  const outer = parent?.name === "ListItem" ? parent : siblings.find(lastSubItem);
  const inner = outer && lastSubItem(outer);
  if (!inner) return { width: TAB, tabs: !parent?.parent && !state.facet(context).reading.mkdocs };
  return { width: columnAt(state, markStart(inner)) - columnAt(state, markStart(outer)), tabs: hasTabs(state, inner) };
}

/**
 * The item that the selected ones would go into. It may end a list of another kind just above.
 * @param {EditorState} state
 */
export function newParent(state) {
  const item = selectedItems(state)?.items[0].node;
  const list = item?.parent && blockFrom(item.parent.prevSibling, "prevSibling");
  return (
    blockFrom(item?.prevSibling ?? null, "prevSibling") ??
    (list && isList(list) ? blockFrom(list.lastChild, "prevSibling") : null)
  );
}

/** @param {EditorState} state */
export function indent(state) {
  const [selected, parent] = [selectedItems(state), newParent(state)];
  if (!selected || !parent) return null;
  const { items, depth } = selected;
  const sibling = lastSubItem(parent);
  if (sibling) {
    const place = {
      column: columnAt(state, markStart(sibling)),
      marker: nextMarker(state, sibling),
      tabs: hasTabs(state, sibling),
    };
    return move(state, items, depth, place).done();
  }
  const { width, tabs } = indentation(state, items[0].node);
  const text = widthOf(rowAt(state, markStart(parent)).levels[depth].prefix);
  // Four columns past its parent's text, an item would be code.
  const column = Math.min(Math.max(text, columnAt(state, markStart(parent)) + width), text + TAB - 1);
  // Only a list that starts at 1 can begin right under a line of text.
  const marker = markerOf(state, items[0].node).replace(/\d+/, "1");
  return move(state, items, depth, { column, marker, tabs }).done();
}

/** @param {EditorState} state */
export function outdent(state) {
  const selected = selectedItems(state);
  if (selected?.outer?.kind !== "item") return null;
  const { items, depth, outer } = selected;
  if (state.doc.lineAt(outer.node.from).to >= items[0].node.from) return null;
  const [column, marker] = [columnAt(state, markStart(outer.node)), nextMarker(state, outer.node)];
  const edit = move(state, items, depth, { column, marker, tabs: hasTabs(state, items[0].node) });
  // The items below become the last one's own.
  const { node } = items[items.length - 1];
  if (!lastSubItem(node)) renumber(edit, blockFrom(node.nextSibling, "nextSibling"), 1);
  return edit.done();
}

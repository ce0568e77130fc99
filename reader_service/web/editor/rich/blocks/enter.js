// Enter begins a paragraph or an item, and Shift-Enter a line.
import { context } from "../../context.js";
import { paragraphBreak } from "../../prefixes.js";
import { replaceSeen } from "../guard/edits.js";
import { stretchAt } from "../guard/markup.js";
import { enclosing } from "../tree.js";
import { andThen, Edit, gapAbove, gapBelow } from "./edit.js";
import { clearHeadings } from "./headings.js";
import { liftItems, liftQuoted } from "./lift.js";
import { withoutBreak } from "./lines.js";
import { boxOf } from "./lists.js";
import { keepLiteral, markerOf, nextMarker } from "./markup.js";
import { outdent } from "./nesting.js";
import { openRoom } from "./room.js";
import {
  blockFrom,
  closingMarks,
  endOf,
  isEmpty,
  isGap,
  isList,
  isLoose,
  itemOf,
  lastRowOf,
  prefixOf,
  rowAbove,
  rowAt,
  rowBelow,
} from "./rows.js";
import { isAtEnd, isAtStart } from "./selected.js";
import { goOn } from "./writing.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Change, Step } from "./edit.js" */
/** @import { Level, Row } from "./rows.js" */

/**
 * What ends an item's line and begins the next item.
 * @param {EditorState} state
 * @param {Level} item
 * @param {boolean} [hasBox]
 */
function itemBreak(state, item, hasBox = !!boxOf(item)) {
  const { node, prefix } = item;
  const [old, next] = [markerOf(state, node), nextMarker(state, node)];
  // What the item holds goes to the new one, and would fall out of it behind a longer number.
  const marker = next.length > old.length && endOf(node) > rowAt(state).line.to ? old : next;
  const indent = prefix.slice(0, prefix.length - old.length - spaceAfter(state, item).length);
  const gap = isLoose(state, node) ? `\n${indent.trimEnd()}` : "";
  return `${gap}\n${indent}${marker}${spaceAfter(state, item)}${hasBox ? "[ ] " : ""}`;
}

/**
 * @param {EditorState} state
 * @param {Level} item
 */
function spaceAfter({ doc }, { node }) {
  const { to } = node.firstChild ?? node;
  return /^(?: {1,4}|\t)(?=\S)/.exec(doc.sliceString(to, doc.lineAt(to).to))?.[0] ?? " ";
}

/**
 * Breaks the row at the caret. Bold text, a link and the like are closed before the break and opened again after it.
 * @param {EditorState} state
 * @param {Row} row
 * @param {string} parting
 * @param {number} [to] The end of what the break replaces.
 */
function split(state, row, parting, to = undefined) {
  const { head } = state.selection.main;
  const end = to ?? head + state.sliceDoc(head, row.to).search(/\S|$/);
  const parted = replaceSeen(state, { from: head, to: end, insert: parting });
  const { changes } = parted;
  if (changes.empty) return parted;
  return andThen(state, parted, (next) => {
    const [edit, caret, closing] = [new Edit(next), next.selection.main.head, closingMarks(state, row)];
    if (next.sliceDoc(caret - parting.length, caret) === parting) keepLiteral(edit, caret);
    // The first half stays the heading.
    if (closing) {
      const { to: headingEnd } = next.doc.lineAt(changes.mapPos(row.line.from, -1));
      edit.replace(headingEnd, headingEnd, state.sliceDoc(closing.from, closing.to));
      edit.replace(changes.mapPos(closing.from, 1), changes.mapPos(closing.to));
    }
    if (row.kind === "heading") edit.partBelow(rowAt(next, changes.mapPos(lastRowOf(state, row).line.to)));
    return edit.done(caret);
  });
}

/**
 * Adds an empty line to write on after the row.
 * @param {EditorState} state
 * @param {Row} row
 * @param {string} parting
 * @param {string | null} [gap] The blank line to put below it.
 */
function append(state, row, parting, gap = null) {
  const { to } = lastRowOf(state, row).line;
  // A backslash that broke the line would now be text.
  const from = state.sliceDoc(to - 1, to) === "\\" && enclosing(state, ["HardBreak"], to) ? to - 1 : to;
  return new Edit(state).replace(from, to, parting + (gap === null ? "" : `\n${gap}`)).done(from, parting.length);
}

/**
 * @param {EditorState} state
 * @param {Row} row
 * @returns {Change}
 */
function enterOnEmpty(state, row) {
  const { levels, line } = row;
  const [inner, edit] = [levels.at(-1), new Edit(state)];
  if (row.kind === "heading") return clearHeadings(state, [row]);
  if (!inner) return openRoom(state, row) ?? edit.done();
  if (inner.kind === "item" && inner.opens) return outdent(state) ?? liftItems(edit, [inner]).done();
  // A new item would take what follows from this one, and lose it for having no text.
  if (inner.kind === "item" && endOf(inner.node) > line.to && isGap(rowBelow(state, row) ?? row))
    return openRoom(state, row) ?? edit.done();
  if (inner.kind === "item") return edit.replace(line.from - 1, line.to, itemBreak(state, inner)).done();
  return liftQuoted(edit, [row], levels.length - 1).done();
}

/**
 * Makes room above the row, whose text keeps its format and the caret.
 * @param {EditorState} state
 * @param {Row} row
 */
function enterAtStart(state, row) {
  const { line, levels, leaf } = row;
  const [inner, edit] = [levels.at(-1), new Edit(state)];
  if (inner?.kind === "item" && inner.opens) {
    const { to } = inner.node.firstChild ?? inner.node;
    // Outside a list, an item without text cannot begin right under a paragraph.
    if (!rowAbove(state, row)?.levels.some(({ kind }) => kind === "item")) edit.partAbove(row, levels.length - 1);
    return edit
      .replace(to, inner.to, ` ${boxOf(inner) ? "[ ] " : ""}${itemBreak(state, inner, false).replace(/\s+$/, " ")}`)
      .done();
  }
  if (leaf && leaf.from < line.from) {
    const item = itemOf(row);
    const above = rowAbove(state, row) ?? row;
    return edit
      .replace(
        above.line.from + above.line.text.trimEnd().length,
        row.from,
        item ? itemBreak(state, item) : paragraphBreak(prefixOf(row)),
      )
      .done();
  }
  const depth = inner?.opens ? levels.length - 1 : levels.length;
  const prefix = levels[depth - 1]?.prefix ?? "";
  const gap = gapAbove(state, row, depth);
  const at = levels[depth - 1]?.to ?? line.from;
  return edit.gapAt(line.from, gap).replace(at, at, paragraphBreak(prefix)).done();
}

/**
 * Whether the row goes on in a new item. A step that has code or more text under it gets a paragraph instead.
 * @param {Row} row
 */
function endsItem({ levels, leaf }) {
  const next = blockFrom(leaf?.nextSibling ?? null, "nextSibling");
  return levels.at(-1)?.kind === "item" && (!next || isList(next));
}

/** @type {Step} */
export function newParagraph(state) {
  const row = rowAt(state);
  if (row.kind === "other") return null;
  if (row.kind === "rule") return openRoom(state, row);
  const isTitle = row.kind === "title";
  if (isEmpty(row) && !isTitle) return enterOnEmpty(state, row);
  if (!isEmpty(row) && isAtStart(state, row)) return enterAtStart(state, row);

  const isItem = endsItem(row);
  const parting = isItem
    ? itemBreak(state, row.levels[row.levels.length - 1])
    : isTitle
      ? `\n${prefixOf(row)}`
      : paragraphBreak(prefixOf(row));
  if (!isAtEnd(state, row) && state.sliceDoc(state.selection.main.head, row.to).trim())
    return split(state, row, parting);
  const [last, below] = [lastRowOf(state, row), rowBelow(state, row)];
  if (isTitle && below && isGap(below) && below.line.to === row.levels.at(-1)?.node.to) {
    return new Edit(state).done(below.line.to);
  }
  // An empty item would lose the sub-items that a blank line parts from it, so the new one goes among them.
  const subItem =
    isItem && below && isGap(below) && blockFrom(row.leaf?.nextSibling ?? null, "nextSibling")?.firstChild;
  if (subItem) {
    const { line, start, mark } = rowAt(state, subItem.firstChild?.from);
    return append(
      state,
      row,
      `\n${below.line.text}\n${state.sliceDoc(line.from, start)}${mark?.name === "TaskMarker" ? "[ ] " : ""}`,
    );
  }
  // Styled text that runs over the line's end cannot have an empty paragraph in it.
  if (below && stretchAt(state, row.from).to > row.line.to) return split(state, row, parting, below.from);
  return append(state, row, parting, isItem ? null : gapBelow(state, last));
}

/** @type {Step} */
export function newLine(state) {
  const row = rowAt(state);
  if (row.kind === "other") return null;
  if (itemOf(row) && isEmpty(row)) return new Edit(state).done();
  if (row.kind !== "text" || isAtStart(state, row)) return newParagraph(state);
  const { strictLineBreaks, mkdocs } = state.facet(context).reading;
  // A backslash would be seen until the next line has text, and MkDocs does not know it.
  const parting = `${strictLineBreaks || mkdocs ? "  " : ""}\n${prefixOf(row)}`;
  const isLast = isAtEnd(state, row);
  // A block's id must stay at its end, so no line can follow it.
  if (isLast && enclosing(state, ["BlockId"], row.to)) return newParagraph(state);
  const change = isLast ? append(state, row, parting) : split(state, row, parting);
  return { ...change, effects: [goOn.of(null)] };
}

/**
 * The step takes the place of what is selected, which is deleted as any other key would delete it.
 * @param {Step} step
 * @returns {Step}
 */
export const replacing = (step) => (state) => {
  const { from, to, empty } = state.selection.main;
  if (empty) return step(state);
  if (rowAt(state, from).kind === "other" && to <= (rowAt(state, from).leaf?.to ?? 0)) return null;
  return andThen(state, deleteSelection(state), step);
};

/**
 * Makes room for what takes the selection's place.
 * @param {EditorState} state
 * @returns {Change}
 */
export function deleteSelection(state) {
  const { from, to } = withoutBreak(state, state.selection.main);
  const { changes, newSelection } = state.update({
    changes: { from, to },
    selection: { anchor: from },
    userEvent: "delete.selection",
  });
  return { changes, selection: newSelection };
}

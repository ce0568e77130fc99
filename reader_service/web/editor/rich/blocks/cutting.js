// Copies, cuts and deletes whole lines.
import { EditorView } from "@codemirror/view";

import { copyOf } from "../guard/copy.js";
import { pastUnseen } from "../guard/markup.js";
import { andThen, blankLine, command, Edit } from "./edit.js";
import { deleteSelection } from "./enter.js";
import { clearHeadings } from "./headings.js";
import { leavesCallout, wholeLines } from "./lines.js";
import { markerOf, renumber } from "./markup.js";
import {
  blockFrom,
  endOf,
  isEmpty,
  isGap,
  isProse,
  itemOf,
  lastRowOf,
  nearestRow,
  rowAbove,
  rowAt,
  rowBelow,
  rowsIn,
} from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Step } from "./edit.js" */
/** @import { Row } from "./rows.js" */

/** Whole lines with their markup. The plain text of just one has only its words, which is what a field or a sentence wants. */
export const LINES_TYPE = "application/x-pressmark-lines";

/**
 * The selection as Markdown that stands by itself: with the markup of its first line, and out of the items around it.
 * @param {EditorState} state
 * @returns {string | null} Null if it does not begin with a whole line.
 */
export function copyLines(state) {
  const { from, to, empty } = state.selection.main;
  const [lines, first] = [wholeLines(state), rowAt(state, from)];
  const last = lines ? lastRowOf(state, lines.last) : rowAt(state, to);
  if (empty || !isProse(first) || isGap(first) || pastUnseen(state, from, false) > first.from) return null;
  if ((!lines && to <= first.line.to) || first.levels.some(({ kind }) => kind === "footnote")) return null;
  if (leavesCallout({ first, last }) && last.line.from === first.line.from) return null;
  const inner = first.levels.at(-1);
  const isOwn = inner && (inner.opens || inner.kind === "quote");
  const outer = first.levels.slice(0, isOwn ? -1 : undefined);
  const rows = rowsIn(state, from, last.line.to);
  const body = copyOf(state, { from, to: lines ? last.line.to : to }).split("\n");
  const start =
    inner?.kind === "item" && isOwn
      ? (inner.node.firstChild ?? inner.node).from
      : (outer.at(-1)?.to ?? first.line.from);
  const text = body.map((line, index) => {
    if (!index) return state.sliceDoc(start, Math.min(from, first.from)) + line;
    const row = rows[index];
    const shared = row?.levels.filter(({ node }, depth) => node.from === outer[depth]?.node.from).at(-1);
    return shared ? line.slice(shared.to - row.line.from) : line;
  });
  const spare = start - (outer.at(-1)?.to ?? first.line.from);
  return text.join("\n").replace(new RegExp(`\n {0,${spare}}`, "g"), "\n") + (lines?.hasBreak ? "\n" : "");
}

/**
 * What the removed items held goes to the item above, or else moves out. A list keeps its first number.
 * @param {Edit} edit
 * @param {Row} first
 * @param {Row} next The first row that stays.
 */
function keepRest(edit, first, next) {
  const { state } = edit;
  const isGone = (/** @type {{from: number}} */ { from }) => from >= first.line.from && from < next.line.from;
  const lost = next.levels.filter(({ kind, node }) => kind === "item" && isGone(node));
  const [item, above] = [itemOf(next), nearestRow(state, first, -1)];
  const heir = lost.length === 1 && above?.levels[next.levels.indexOf(lost[0])];
  const isAdopted = item?.opens && heir && heir.kind === "item" && heir.prefix.length <= lost[0].prefix.length;
  if (lost.length && !isAdopted) {
    for (const { levels } of rowsIn(state, next.from, endOf(lost[0].node)))
      for (const { node, from, to } of levels)
        if (lost.some((one) => one.node.from === node.from)) edit.replace(from, to);
  }
  const head = item?.opens && blockFrom(item.node.parent?.firstChild ?? null, "nextSibling");
  if (head && isGone(head)) renumber(edit, item.node, lost.length ? 1 : Number.parseInt(markerOf(state, head), 10));
}

/**
 * Removes the selected lines, and the blank line that they leave too many.
 * @type {Step}
 */
export function removeLines(state) {
  const lines = wholeLines(state);
  if (!lines) return null;
  const [{ first }, last, edit] = [lines, lastRowOf(state, lines.last), new Edit(state)];
  if (leavesCallout(lines)) return edit.replace(first.from, last.line.to).done(first.from);
  const [above, below] = [rowAbove(state, first), rowBelow(state, last)];
  const [upper, lower] = [nearestRow(state, first, -1), nearestRow(state, last, 1)];
  const inner = first.levels.at(-1);
  const goesOn = inner && lower?.levels.some(({ node }) => node.from === inner.node.from);
  // The rest of an item's own text keeps the marker, and a callout keeps a line to write on.
  if (itemOf(first)?.opens && goesOn && lower?.kind === "text" && lower.levels.length === first.levels.length)
    return edit.replace(first.from, lower.from).done(first.from);
  if (above?.kind === "title" && first.kind === "text" && inner?.node.to === last.line.to && !inner.opens)
    return edit.replace(first.from, last.line.to).done(first.from);
  const isTop = !above || above.leaf?.name === "Frontmatter";
  let [from, to] = [first.line.from, below?.line.from ?? last.line.to];
  if (!isTop && isGap(above) && (!below || (isGap(below) && below.line.length <= above.line.length)))
    from = above.line.from;
  else if (below && isGap(below) && (isTop || isGap(above))) to = Math.min(below.line.to + 1, state.doc.length);
  if (!below && !isTop) from = Math.max(0, from - 1);
  const wouldJoin = !isTop && below && !isGap(above) && !isGap(below) && above.kind !== "title";
  // Right under a paragraph, an item without text would make a heading of it.
  const isItem =
    below && itemOf(below)?.opens && (!isEmpty(below) || above?.levels.some(({ kind }) => kind === "item"));
  const isParted = wouldJoin && !isItem && above.leaf?.from !== below.leaf?.from;
  edit.replace(from, to, isParted ? `${blankLine(above, below)}\n` : "");
  if (lower) keepRest(edit, first, lower);
  const goesUp =
    upper && isProse(upper) && (!lower || !isProse(lower) || (below && isGap(below) && above && !isGap(above)));
  return goesUp ? edit.done(upper.to) : edit.done(lower && isProse(lower) ? lower.from : from);
}

/**
 * Without their line break, the lines leave a place to type at. An empty heading would be out of sight.
 * @type {Step}
 */
export function deleteLines(state) {
  const lines = wholeLines(state);
  if (!lines || lines.hasBreak) return removeLines(state);
  if (lines.first.kind !== "heading") return null;
  return andThen(state, deleteSelection(state), (next) => {
    const row = rowAt(next);
    return row.kind === "heading" && isEmpty(row) ? clearHeadings(next, [row]) : null;
  });
}

/**
 * @param {ClipboardEvent} event
 * @param {EditorView} view
 */
function onCopy({ clipboardData, type }, view) {
  const { state } = view;
  const [lines, text] = [wholeLines(state), copyLines(state)];
  if (!clipboardData || !lines || !view.hasFocus) return false;
  const words = copyOf(state, { from: state.selection.main.from, to: lines.last.to });
  const isOneLine = !text?.includes("\n");
  if (isOneLine && text === words) return false;
  clipboardData.setData("text/plain", text && !isOneLine ? text : words);
  const isBlocks = (lines.last.leaf?.to ?? 0) <= lastRowOf(state, lines.last).line.to;
  if (text && (isOneLine || isBlocks)) clipboardData.setData(LINES_TYPE, text);
  if (type === "cut") command(removeLines)(view);
  return true;
}

export const cutting = EditorView.domEventHandlers({ copy: onCopy, cut: onCopy });

// Makes items of lines, turns one kind of item into another, and ticks boxes.
import { Edit } from "./edit.js";
import { liftItems } from "./lift.js";
import { following, markerOf, nextMarker, setMarkup } from "./markup.js";
import { makeRoomFor } from "./nesting.js";
import { blockFrom, isGap, isLoose, itemOf, lastRowOf, nearestRow, rowAt, sharedDepth } from "./rows.js";
import { itemsOf, selectedText } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Level, Row } from "./rows.js" */
/** @typedef {"bullets" | "numbers" | "checklist"} ListKind */

const FIRST_MARKERS = { bullets: "-", numbers: "1.", checklist: "-" };

/** @param {Level} item */
export function boxOf({ node }) {
  const box = blockFrom(node.firstChild, "nextSibling")?.firstChild;
  return box?.name === "TaskMarker" ? box : null;
}

/** @param {Level} item */
const isNumbered = ({ node }) => node.parent?.name === "OrderedList";

/**
 * @param {Level | null} item
 * @returns {ListKind | null}
 */
export const kindOf = (item) => item && (boxOf(item) ? "checklist" : isNumbered(item) ? "numbers" : "bullets");

/**
 * @param {EditorState} state
 * @param {ListKind} kind
 */
export const isListed = (state, kind) =>
  selectedText(state).length > 0 && selectedText(state).every((row) => kindOf(itemOf(row)) === kind);

/**
 * The nearest row above or below, and the item that it is in if that would be a sibling of an item on this row.
 * @param {EditorState} state
 * @param {Row} row
 * @param {-1 | 1} way
 * @param {number} depth
 */
function neighbour(state, row, way, depth) {
  const next = nearestRow(state, row, way);
  const level = next && sharedDepth(row, next) >= depth ? next.levels[depth] : null;
  return { next, item: level?.kind === "item" ? level : null };
}

/**
 * Makes items of the selected rows. Beside a list of their kind they join it.
 * @param {EditorState} state
 * @param {ListKind} kind
 * @param {string} [typed] The marker to use, in place of the list's own.
 */
export function makeItems(state, kind, typed) {
  const [edit, rows] = [new Edit(state), selectedText(state)];
  /** @type {Map<number, string>} The markers that were given, by where the row or the item starts. */
  const given = new Map();
  const selected = new Set(rows.map(({ line }) => line.from));
  /** @param {Level | null} item */
  const fits = (item) => !!item && isNumbered(item) === (kind === "numbers");
  /** @type {(upper: Row, lower: Row) => void} */
  const closeUp = (upper, lower) => void edit.replace(upper.line.to + 1, lower.line.from);

  for (const row of rows) {
    const own = itemOf(row);
    if (own && given.has(own.node.from)) continue;
    const first = own ? rowAt(state, own.node.firstChild?.from) : row;
    const depth = row.levels.length - (own ? 1 : 0);
    const { next: above, item: before } = neighbour(state, first, -1, depth);
    const last = lastRowOf(state, row);
    const { next: below, item: after } = neighbour(state, last, 1, depth);

    const isAfterNew =
      !!above &&
      selected.has(above.line.from) &&
      !itemOf(above) &&
      above.levels.length === depth &&
      sharedDepth(above, row) === depth;
    const previous = given.get((before?.node ?? (isAfterNew ? above.line : null))?.from ?? -1);
    const listed =
      before && fits(before)
        ? nextMarker(state, before.node)
        : after && fits(after) && !isNumbered(after)
          ? markerOf(state, after.node)
          : null;
    const keeps = own && (kind === "checklist" || fits(own));
    const marker = keeps
      ? markerOf(state, own.node)
      : (typed ?? (previous ? following(previous) : listed) ?? FIRST_MARKERS[kind]);
    const box = kind === "checklist" ? "[ ] " : "";
    given.set((own?.node ?? row.line).from, marker);

    if (own) {
      const mark = own.node.firstChild ?? own.node;
      edit.replace(mark.from, mark.to, marker);
      makeRoomFor(edit, own, marker);
      if (!boxOf(own) !== !box) setMarkup(edit, first, box);
      continue;
    }
    setMarkup(edit, row, `${marker} ${box}`);
    if (above && (isAfterNew || (before && fits(before) && !isLoose(state, before.node)))) closeUp(above, row);
    else if (!before) edit.partAbove(row);
    if (!below || (selected.has(below.line.from) && !after && sharedDepth(below, row) === depth)) continue;
    if (after && fits(after) && !isLoose(state, after.node) && !(isGap(row) && !before)) closeUp(last, below);
    else if (!after || (isGap(row) && !before)) edit.partBelow(last);
  }
  return edit.done();
}

/**
 * @param {EditorState} state
 * @param {ListKind} kind
 */
export function toggleList(state, kind) {
  return isListed(state, kind)
    ? liftItems(new Edit(state), itemsOf(selectedText(state))).done()
    : makeItems(state, kind);
}

/**
 * Ticks the boxes of these rows, or clears them if all are ticked.
 * @param {EditorState} state
 * @param {Row[]} rows
 */
export function toggleTasks(state, rows) {
  const boxes = itemsOf(rows).flatMap((item) => boxOf(item) ?? []);
  const empty = boxes.filter(({ from, to }) => state.sliceDoc(from, to) === "[ ]");
  const edit = new Edit(state);
  for (const { from, to } of empty.length ? empty : boxes) edit.replace(from + 1, to - 1, empty.length ? "x" : " ");
  return boxes.length ? edit.done() : null;
}

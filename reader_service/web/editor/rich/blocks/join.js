// Backspace at the start of a row and Delete at its end, which take a format off or join two rows.
import { replaceSeen } from "../guard/edits.js";
import { isUntitled } from "./callout-types.js";
import { andThen, Edit } from "./edit.js";
import { clearHeadings } from "./headings.js";
import { liftItems } from "./lift.js";
import { unquote } from "./quotes.js";
import {
  closingMarks,
  isGap,
  isProse,
  itemOf,
  lastRowOf,
  nearestRow,
  prefixOf,
  rowAbove,
  rowAt,
  rowBelow,
  rowsIn,
} from "./rows.js";
import { isAtEnd, isAtStart } from "./selected.js";
import { writing } from "./writing.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Change, Step } from "./edit.js" */
/** @import { Row } from "./rows.js" */

/**
 * Takes off the innermost format that begins on the caret's row.
 * @type {Step}
 */
function unformat(state) {
  const row = rowAt(state);
  const inner = row.levels.at(-1);
  if (row.kind === "heading" && row.leaf && row.leaf.from >= row.line.from) return clearHeadings(state, [row]);
  if (!inner?.opens || inner.kind === "footnote") return null;
  return inner.kind === "item" ? liftItems(new Edit(state), [inner]).done() : unquote(state);
}

/**
 * Brings the lower row's text up to the end of the upper's.
 * @param {EditorState} state
 * @param {Row} upper
 * @param {Row} lower
 */
function join(state, upper, lower) {
  const isOneBlock = upper.leaf?.from === lower.leaf?.from;
  const closing = isOneBlock ? null : closingMarks(state, upper);
  const joined = replaceSeen(state, { from: closing?.from ?? upper.to, to: lower.from, insert: "" });
  const { changes } = joined;
  if (isOneBlock || changes.empty) return joined;
  const [, ...rest] = rowsIn(state, lower.from, lower.leaf?.to ?? lower.to);
  return andThen(state, joined, (next) => {
    const [edit, { head }] = [new Edit(next), next.selection.main];
    const { to } = next.doc.lineAt(head);
    if (closing) edit.replace(to, to, state.sliceDoc(closing.from, closing.to));
    for (const { line, start } of rest) edit.replace(changes.mapPos(line.from), changes.mapPos(start), prefixOf(upper));
    return edit.done(head);
  });
}

/**
 * Removes a rule or an empty paragraph, and the blank line that it leaves too many.
 * @param {EditorState} state
 * @param {Row} row
 */
export function removeRow(state, row) {
  const [edit, { line, levels }] = [new Edit(state), row];
  const [above, below] = [rowAbove(state, row), rowBelow(state, row)];
  const isParting = above && below && !isGap(above) && !isGap(below);
  if (levels.at(-1)?.opens || isParting || (!above && !below)) return edit.replace(row.from, line.to);
  if (above && isGap(above) && (!below || isGap(below)))
    return edit.replace(Math.max(above.line.from - 1, 0), line.to + Number(!above.line.from && !!below));
  if (!above && below && isGap(below)) return edit.replace(0, Math.min(below.line.to + 1, state.doc.length));
  return above ? edit.replace(above.line.to, line.to) : edit.replace(0, line.to + 1);
}

/**
 * @param {EditorState} state
 * @param {Row} row
 */
const textEnd = (state, row) => closingMarks(state, row)?.from ?? row.to;

/**
 * @param {EditorState} state
 * @param {Row} row A blank one.
 * @returns {Change}
 */
function backFromGap(state, row) {
  const [above, below] = [rowAbove(state, row), rowBelow(state, row)];
  if (!above) return removeRow(state, row).done();
  const upper = nearestRow(state, row, -1);
  if (!isGap(above) && state.field(writing) && above.kind === "text") {
    const end = above.line.to - (/ {2,}$/.exec(above.line.text)?.[0].length ?? 0);
    return new Edit(state).replace(end, row.line.to).done(end);
  }
  // The one line that parts two blocks stays, as does the note's last line break.
  const edit = isGap(above) || (below && isGap(below)) ? removeRow(state, row) : new Edit(state);
  if (upper?.leaf?.name === "Frontmatter") return edit.done();
  return edit.done(upper && upper.line.number >= row.line.number - 2 ? textEnd(state, upper) : above.line.to);
}

/**
 * The empty paragraph between two rows, if there is room for one.
 * @param {EditorState} state
 * @param {Row | null} upper
 * @param {Row} lower
 */
function spareRow(state, upper, lower) {
  const blanks = lower.line.number - (upper?.line.number ?? 0) - 1;
  return blanks > (upper ? 1 : 0) ? rowAt(state, state.doc.line(lower.line.number - Math.min(blanks, 2)).from) : null;
}

/** @type {Step} */
export function joinBackward(state) {
  const row = rowAt(state);
  const { empty, head } = state.selection.main;
  if (!empty || row.kind === "other") return null;
  if (row.kind === "rule" && head > row.from) return removeRow(state, row).done();
  if (!isAtStart(state, row)) return null;
  const unformatted = unformat(state);
  if (unformatted) return unformatted;
  if (row.levels.at(-1)?.opens) return null;
  const above = rowAbove(state, row);
  if (above?.kind === "title" && isUntitled(state, above) && above.levels.length === row.levels.length)
    return unquote(state);
  if (isGap(row)) return andThen(state, backFromGap(state, row), tighten);
  const upper = nearestRow(state, row, -1);
  const spare = spareRow(state, upper, row) ?? (upper?.kind === "rule" ? upper : null);
  if (spare) return removeRow(state, spare).done();
  if (!upper || upper.leaf?.name === "Frontmatter") return new Edit(state).done();
  const isBody = upper.kind === "title";
  return isProse(upper) && isProse(row) && !isBody
    ? andThen(state, join(state, upper, row), tighten)
    : new Edit(state).done(textEnd(state, upper));
}

/**
 * Joins the caret's row to the one above, once all its own formats are off.
 * @type {Step}
 */
function pullUp(state) {
  const unformatted = unformat(state);
  if (unformatted) return andThen(state, unformatted, pullUp);
  const row = rowAt(state);
  const upper = nearestRow(state, row, -1);
  return upper && (isGap(row) ? backFromGap(state, row) : join(state, upper, row));
}

/**
 * Removes the blank line that came below an item while it was a paragraph.
 * @type {Step}
 */
function closeUp(state) {
  const { leaf, to } = rowAt(state);
  const gap = rowBelow(state, rowAt(state, leaf?.to ?? to));
  return gap && isGap(gap)
    ? new Edit(state).replace(gap.line.from - 1, gap.line.to).done(state.selection.main.head)
    : null;
}

/**
 * Closes a list's only gap, where a paragraph stood. It would space out every item on the page.
 * @type {Step}
 */
function tighten(state) {
  const item = itemOf(rowAt(state))?.node;
  const items = item?.parent?.getChildren("ListItem") ?? [];
  const spaced = items.slice(1).filter(({ from }) => isGap(rowAt(state, state.doc.lineAt(from).from - 1)));
  const at = items.findIndex(({ from }) => from === item?.from);
  return spaced.length === 1 && spaced[0] === items[at + 1] ? closeUp(state) : null;
}

/** @type {Step} */
export function joinForward(state) {
  const row = rowAt(state);
  const { empty, head } = state.selection.main;
  if (!empty || row.kind === "other") return null;
  if (row.kind === "rule" && head < row.to) return removeRow(state, row).done();
  if (!isAtEnd(state, row)) return null;
  const [stay, isLine] = [new Edit(state).done(), row.leaf && textEnd(state, row) > row.line.to];
  const last = isLine ? row : lastRowOf(state, row);
  const lower = nearestRow(state, last, 1);
  if (!lower) return isGap(row) && rowBelow(state, row) ? new Edit(state).replace(head, state.doc.length).done() : stay;
  if (isGap(row)) return removeRow(state, row).done(lower.from);
  const spare = spareRow(state, last, lower) ?? (lower.kind === "rule" ? lower : null);
  if (spare) return removeRow(state, spare).done(head);
  if (
    !isProse(row) ||
    !isProse(lower) ||
    row.kind === "title" ||
    lower.kind === "title" ||
    lower.levels.some(({ kind, opens }) => kind === "footnote" && opens)
  )
    return stay;
  const [own, next] = [itemOf(row), itemOf(lower)];
  if (next && lower.kind !== "heading" && own?.node.parent?.from === next.node.parent?.from)
    return join(state, row, lower);
  const joined = andThen(state, new Edit(state).done(lower.from), pullUp);
  const following = rowBelow(state, rowAt(state, lower.leaf?.to ?? lower.to));
  return own && following && itemOf(following) ? andThen(state, joined, closeUp) : joined;
}

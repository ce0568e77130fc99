// Makes headings of lines, and plain text of headings.
import { andThen, Edit } from "./edit.js";
import { liftItems } from "./lift.js";
import { keepLiteral, setMarkup } from "./markup.js";
import { lastRowOf } from "./rows.js";
import { itemsOf, selectedText } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Change } from "./edit.js" */
/** @import { Row } from "./rows.js" */

/** @param {Row} row */
const headingLevel = ({ kind, leaf }) => (kind === "heading" ? Number(leaf?.name.slice(-1)) : 0);

/**
 * @param {EditorState} state
 * @param {number} level
 */
export const isHeading = (state, level) =>
  selectedText(state).length > 0 && selectedText(state).every((row) => headingLevel(row) === level);

/**
 * @param {EditorState} state
 * @param {Row[]} rows
 */
export function clearHeadings(state, rows) {
  const edit = new Edit(state);
  for (const row of rows) {
    setMarkup(edit, row, "");
    keepLiteral(edit, row.from);
    edit.partAbove(row).partBelow(lastRowOf(state, row));
  }
  return edit.done();
}

/**
 * @param {EditorState} state
 * @param {number} level
 * @returns {Change}
 */
function setHeadings(state, level) {
  const [edit, marks] = [new Edit(state), "#".repeat(level)];
  for (const row of selectedText(state)) {
    if (row.mark?.name === "HeaderMark") edit.replace(row.mark.from, row.mark.to, marks);
    else setMarkup(edit, row, `${marks} `);
    if (row.kind !== "heading") edit.partAbove(row).partBelow(row);
  }
  return edit.done();
}

/**
 * @param {EditorState} state
 * @param {number} level
 */
export function toggleHeading(state, level) {
  const rows = selectedText(state);
  if (isHeading(state, level)) return clearHeadings(state, rows);
  const items = itemsOf(rows.filter(({ kind }) => kind !== "heading"));
  if (!items.length) return setHeadings(state, level);
  return andThen(state, liftItems(new Edit(state), items).done(), (next) => setHeadings(next, level));
}

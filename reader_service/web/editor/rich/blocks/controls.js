// The controls that give a line its format.
import {
  Heading1,
  Heading2,
  Heading3,
  Heading4,
  List,
  ListChecks,
  ListIndentDecrease,
  ListIndentIncrease,
  ListOrdered,
  MessageSquareWarning,
  Minus,
  Pilcrow,
  TextQuote,
} from "lucide";

import { andThen, command, Edit } from "./edit.js";
import { clearHeadings, isHeading, toggleHeading } from "./headings.js";
import { removeRow } from "./join.js";
import { liftItems } from "./lift.js";
import { isListed, toggleList } from "./lists.js";
import { indent, newParent, outdent, selectedItems } from "./nesting.js";
import { canQuote, selectedQuote, toggleQuote, unquote } from "./quotes.js";
import { rowAt } from "./rows.js";
import { insertRule } from "./rule.js";
import { itemsOf, selectedText } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { IconNode } from "lucide" */
/** @import { Control } from "../feature.js" */
/** @import { Step } from "./edit.js" */

/** @param {EditorState} state */
const hasText = (state) => selectedText(state).length > 0;

/** @param {EditorState} state */
const isPlain = (state) =>
  isHeading(state, 0) && !itemsOf(selectedText(state)).length && selectedQuote(state)?.kind !== "quote";

/** @type {Step} */
function toText(state) {
  const rows = selectedText(state);
  const [headings, items] = [rows.filter(({ kind }) => kind === "heading"), itemsOf(rows)];
  if (headings.length)
    return andThen(state, clearHeadings(state, headings), (next) => (items.length ? toText(next) : null));
  if (items.length) return liftItems(new Edit(state), items).done();
  return selectedQuote(state)?.kind === "quote" ? unquote(state) : null;
}

/**
 * @param {IconNode} icon
 * @param {number} index
 * @returns {Control}
 */
const heading = (icon, index) => ({
  id: `heading_${index + 1}`,
  icon,
  key: `Mod-Alt-${index + 1}`,
  run: command((state) => toggleHeading(state, index + 1)),
  active: (state) => isHeading(state, index + 1),
  enabled: hasText,
});

/**
 * @param {Parameters<typeof toggleList>[1]} id
 * @param {IconNode} icon
 * @param {string} key
 * @returns {Control}
 */
const list = (id, icon, key) => ({
  id,
  icon,
  key,
  run: command((state) => toggleList(state, id)),
  active: (state) => isListed(state, id),
  enabled: hasText,
});

/**
 * @param {Parameters<typeof toggleQuote>[1]} id
 * @param {IconNode} icon
 * @returns {Control}
 */
const quote = (id, icon) => ({
  id,
  icon,
  run: command((state) => toggleQuote(state, id)),
  active: (state) => selectedQuote(state)?.kind === id,
  enabled: canQuote,
});

/** @type {Control[]} */
export const controls = [
  { id: "text", icon: Pilcrow, key: "Mod-Alt-0", run: command(toText), active: isPlain, enabled: hasText },
  ...[Heading1, Heading2, Heading3, Heading4].map(heading),
  list("bullets", List, "Mod-Shift-8"),
  list("numbers", ListOrdered, "Mod-Shift-7"),
  list("checklist", ListChecks, "Mod-Shift-9"),
  quote("quote", TextQuote),
  quote("callout", MessageSquareWarning),
  {
    id: "divider",
    icon: Minus,
    run: command((state) => (rowAt(state).kind === "rule" ? removeRow(state, rowAt(state)).done() : insertRule(state))),
    active: (state) => rowAt(state).kind === "rule",
  },
  { id: "indent", icon: ListIndentIncrease, run: command(indent), enabled: (state) => newParent(state) !== null },
  {
    id: "outdent",
    icon: ListIndentDecrease,
    run: command(outdent),
    enabled: (state) => selectedItems(state)?.outer?.kind === "item",
  },
];

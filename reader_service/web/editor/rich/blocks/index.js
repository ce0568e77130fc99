// Paragraphs, headings, lists, quotes, callouts and rules.
import { EditorView, keymap } from "@codemirror/view";

import { context, say } from "../../context.js";
import { enclosing } from "../tree.js";
import { arrows } from "./arrows.js";
import { openPicker, picker } from "./callout-picker.js";
import { composing } from "./composing.js";
import { controls } from "./controls.js";
import { cutting, deleteLines } from "./cutting.js";
import { command, Edit } from "./edit.js";
import { newLine, newParagraph, replacing } from "./enter.js";
import { joinBackward, joinForward } from "./join.js";
import { layout } from "./layout.js";
import { toggleTasks } from "./lists.js";
import { margins } from "./margins.js";
import { indent, outdent, selectedItems } from "./nesting.js";
import { painters } from "./painters.js";
import { selectedRows } from "./selected.js";
import { shortcuts } from "./shortcuts.js";
import { keepApart, keepBreaksHidden } from "./typing.js";
import { writing } from "./writing.js";

/** @import { Feature } from "../feature.js" */
/** @import { Step } from "./edit.js" */

/**
 * A comment or a formula within a line has keys of its own.
 * @param {Step} step
 */
const key = (step) =>
  command((state) => {
    const { from, to } = state.selection.main;
    const box = enclosing(state, ["Comment", "Maths"]);
    return box && box.from < from && to < box.to ? null : step(state);
  });

/**
 * In a list, Tab is taken even where the item cannot move, or the focus would leave by surprise.
 * @param {Step} step
 */
const tab = (step) =>
  key((state) => {
    const isInList = selectedItems(state) && selectedRows(state)[0].kind !== "other";
    return isInList ? (step(state) ?? new Edit(state).done()) : null;
  });

/**
 * Elsewhere in the text Tab says what it is for, or the next words would go to a button and be lost.
 * @param {EditorView} view
 */
function explainTab({ state }) {
  if (state.readOnly || selectedRows(state)[0].kind === "other") return false;
  state.facet(context).notify(say(state, "tab_hint"));
  return true;
}

const keys = keymap.of([
  ...arrows,
  { key: "Enter", run: key(replacing(newParagraph)), shift: key(replacing(newLine)) },
  { key: "Mod-Enter", run: key((state) => toggleTasks(state, selectedRows(state))) },
  { key: "Mod-Enter", run: (view) => openPicker(view) },
  { key: "Tab", run: tab(indent), shift: tab(outdent) },
  { key: "Tab", run: explainTab },
  ...["", "Shift-", "Mod-", "Alt-"].map((held) => ({ key: `${held}Backspace`, run: key(deleteLines) })),
  ...["", "Mod-", "Alt-"].map((held) => ({ key: `${held}Delete`, run: key(deleteLines) })),
  ...["", "Shift-", "Mod-", "Alt-"].map((held) => ({ key: `${held}Backspace`, run: key(joinBackward) })),
  ...["", "Mod-", "Alt-"].map((held) => ({ key: `${held}Delete`, run: key(joinForward) })),
]);

/** @type {Feature} */
export const blocks = {
  painters,
  controls,
  extension: [
    writing,
    keys,
    shortcuts,
    keepBreaksHidden,
    keepApart,
    composing,
    cutting,
    layout,
    margins,
    picker,
    EditorView.perLineTextDirection.of(true),
  ],
};

// A table that is typed as Markdown. The line that is being typed stays plain text until the caret leaves it.
import { StateEffect, StateField } from "@codemirror/state";

import { goOn } from "../blocks/writing.js";
import { enclosing } from "../tree.js";
import { gridsIn } from "./grid.js";
import { reshapes } from "./reshapes.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */

const BETWEEN_PIPES = /^((?:[\s>]|(?:[-+*]|\d+[.)]) )*)\|.*[^\\]\|\s*$/;
const RULE = /^(?=.*\|)\|?(?:\s*:?-+:?\s*(?:\||$))+\s*$/;

/** @type {StateEffectType<null>} */
const typeOn = StateEffect.define();

/** @param {EditorState} state */
const caretLine = (state) => state.doc.lineAt(state.selection.main.head);

/** @param {EditorState} state */
const isInTable = (state) => gridsIn(state, state.selection.main.head).length > 0;

/** @type {StateField<number | null>} Where the line begins. */
export const typedLine = StateField.define({
  create: () => /** @type {number | null} */ (null),
  update(old, transaction) {
    const { startState, state, changes, effects } = transaction;
    const { from } = caretLine(state);
    if (effects.some((effect) => effect.is(typeOn))) return from;
    if (old !== null) return changes.mapPos(old, -1) === from && !transaction.isUserEvent("undo") ? from : null;
    return transaction.isUserEvent("input.type") && !isInTable(startState) && isInTable(state) ? from : null;
  },
});

/**
 * Enter after a typed row begins the next line, where it would begin a paragraph.
 * @param {EditorView} view
 */
export function nextTypedRow(view) {
  const { state } = view;
  const [line, { empty, head }] = [caretLine(state), state.selection.main];
  if (state.readOnly || !empty || head < line.to) return false;
  const isTyping = state.field(typedLine) !== null;
  const paragraph = enclosing(state, ["Paragraph"]);
  const start = BETWEEN_PIPES.exec(line.text)?.[1];
  // A header without outer pipes cannot be told from prose until the delimiter row follows it.
  const above = line.number > 2 && paragraph?.from === line.from ? state.doc.line(line.number - 2) : null;
  const isParted = above?.text.includes("|") && above.to + 2 === line.from && RULE.test(line.text);
  if (!isTyping && !isParted && !(paragraph && start !== undefined)) return false;
  const prefix = (start ?? /^[\s>]*/.exec(line.text)?.[0] ?? "").replace(/[^\s>]/g, " ");
  const changes = state.changes([
    { from: line.from - Number(Boolean(isParted)), to: line.from },
    { from: head, insert: `\n${prefix}` },
  ]);
  view.dispatch({
    changes,
    selection: { anchor: changes.mapPos(head, 1) },
    effects: line.text === prefix ? [] : [typeOn.of(null), goOn.of(null)],
    annotations: reshapes.of(true),
    scrollIntoView: true,
    userEvent: "control",
  });
  return true;
}

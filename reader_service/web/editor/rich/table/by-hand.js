// A table that is typed as Markdown. The line that is being typed stays plain text until the caret leaves it.
import { StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { goOn } from "../blocks/writing.js";
import { enclosing } from "../tree.js";
import { gridsIn } from "./grid.js";
import { reshapes } from "./reshapes.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */

const BETWEEN_PIPES = /^((?:[\s>]|(?:[-+*]|\d+[.)]) )*)\|.*[^\\]\|\s*$/;
export const RULE = /^(?=.*\|)\|?(?:\s*:?-+:?\s*(?:\||$))+\s*$/;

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
 * A header without outer pipes cannot be told from prose, so Enter has left a blank line after it.
 * @param {EditorState} state
 */
function followsHeader(state) {
  const { number, from } = caretLine(state);
  const above = number > 2 ? state.doc.line(number - 2) : null;
  return above?.to === from - 2 && above.text.includes("|") && enclosing(state, ["Paragraph"], above.to) !== null;
}

/** Three hyphens under a header may begin the delimiter row, so they do not become a divider at once. */
export const hyphens = EditorView.inputHandler.of((view, _from, _to, text, insert) => {
  const { state } = view;
  if (text !== "-" || caretLine(state).text !== "--") return false;
  if (state.field(typedLine) === null && !followsHeader(state)) return false;
  view.dispatch(insert());
  return true;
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
  const isParted = paragraph !== null && followsHeader(state) && RULE.test(line.text);
  if (!isTyping && !isParted && !(paragraph && start !== undefined)) return false;
  const prefix = (start ?? /^[\s>]*/.exec(line.text)?.[0] ?? "").replace(/[^\s>]/g, " ");
  const changes = state.changes([
    { from: line.from - Number(isParted), to: line.from },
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

// The keys that go by characters or words count only those in sight.
import { CharCategory, EditorSelection } from "@codemirror/state";
import { Direction } from "@codemirror/view";

import { pastParting } from "../blocks/arrows.js";
import { allowed, isSeamless } from "./caret.js";
import { markupIn, nextSeen, pastUnseen } from "./markup.js";

/** @import { EditorState, SelectionRange } from "@codemirror/state" */
/** @import { Command, EditorView, KeyBinding } from "@codemirror/view" */

/**
 * @param {EditorView} view
 * @param {SelectionRange} start
 * @param {boolean} forward
 * @returns {SelectionRange}
 */
function byCharacter(view, start, forward) {
  const { state } = view;
  const next = view.moveByChar(start, forward);
  const [from, to] = [Math.min(start.head, next.head), Math.max(start.head, next.head)];
  if (from === to) return next;
  const seen = pastUnseen(state, from, true, (markup) => markup.role === "prefix" || isSeamless(state, markup));
  return seen >= to ? byCharacter(view, next, forward) : next;
}

/**
 * The far end of the next word, or of the next run of punctuation.
 * @param {EditorState} state
 * @param {number} start
 * @param {boolean} forward
 */
function wordEnd(state, start, forward) {
  const categoryOf = state.charCategorizer(start);
  let [position, category] = [start, CharCategory.Space];
  for (;;) {
    const { from, to } = nextSeen(state, position, forward);
    const text = state.sliceDoc(from, to);
    const isEdge = text === "" || text.includes("\n") || markupIn(state, from, to).some(({ block }) => block);
    if (isEdge) return position === start ? (forward ? to : from) : position;
    const next = categoryOf(text[0]);
    if (category !== CharCategory.Space && next !== category) return position;
    [position, category] = [forward ? to : from, next];
  }
}

/**
 * @param {"left" | "right"} side
 * @param {{word?: boolean, extend?: boolean}} how
 * @returns {Command}
 */
const move =
  (side, { word, extend }) =>
  (view) => {
    const { state } = view;
    const { main } = state.selection;
    if (!main.empty && !extend) return false;
    const forward = (side === "right") === (view.textDirectionAt(main.head) === Direction.LTR);
    const next = word
      ? EditorSelection.cursor(wordEnd(state, main.head, forward), forward ? -1 : 1)
      : byCharacter(view, main, forward);
    const beyond = pastParting(state, next.head, forward);
    const place = beyond ? EditorSelection.cursor(forward ? beyond.from : beyond.to) : next;
    const range = extend ? EditorSelection.range(main.anchor, next.head) : place;
    // With nowhere further to go, the caret steps out of the style that the note ends in.
    const leaves = forward && !extend && pastUnseen(state, main.head, true) === state.doc.length;
    view.dispatch({
      selection: EditorSelection.create([leaves ? EditorSelection.cursor(allowed(state, next.head)) : range]),
      scrollIntoView: true,
      userEvent: "select",
      filter: !leaves,
    });
    return true;
  };

/**
 * @param {boolean} forward
 * @returns {Command}
 */
const deleteWord = (forward) => (view) => {
  const { head, empty } = view.state.selection.main;
  if (!empty || view.state.readOnly) return false;
  const end = wordEnd(view.state, head, forward);
  view.dispatch({
    changes: { from: Math.min(head, end), to: Math.max(head, end) },
    scrollIntoView: true,
    userEvent: forward ? "delete.forward" : "delete.backward",
  });
  return true;
};

/** @type {KeyBinding[]} */
export const keys = [
  .../** @type {const} */ (["left", "right"]).flatMap((side) => {
    const key = side === "left" ? "ArrowLeft" : "ArrowRight";
    const [run, shift] = [move(side, { word: true }), move(side, { word: true, extend: true })];
    return [
      { key, run: move(side, {}), shift: move(side, { extend: true }), preventDefault: true },
      { key: `Mod-${key}`, mac: `Alt-${key}`, run, shift, preventDefault: true },
    ];
  }),
  { key: "Mod-Backspace", mac: "Alt-Backspace", run: deleteWord(false) },
  { key: "Mod-Delete", mac: "Alt-Delete", run: deleteWord(true) },
];

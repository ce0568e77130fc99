// Takes typed text from the browser before it can disturb a box's hidden delimiters.
import { EditorView } from "@codemirror/view";

import { plainTextOf } from "../../clipboard.js";
import { INPUT_METHOD_KEY } from "../input-method.js";
import { enclosing } from "../tree.js";
import { focusHeading, leave, reshape } from "./actions.js";
import { bodyOf, boxAt, holds, markersOf, prefixAt } from "./box.js";
import { bodyIfSelected } from "./confine.js";
import { unescaped } from "./escapes.js";

/** @import { EditorState } from "@codemirror/state" */

/**
 * An opening delimiter gets its closer at once, or it would take in the rest of the note and turn other pairs around.
 * @param {EditorView} view
 * @param {number} from
 * @param {number} to
 * @param {string} text
 */
function closeDelimiter(view, from, to, text) {
  const { state } = view;
  if (view.composing || from < to || !/^[`~$%-]$/.test(text)) return false;
  const line = state.doc.lineAt(from);
  const before = state.sliceDoc(line.from, from) + text;
  const box = boxAt(state, from);
  if (box) {
    const endsFormula = box.kind === "maths" && from === box.to && before.endsWith("\\$$");
    if (endsFormula) reshape(view, { from: from - 2, to }, from - 2);
    const closed = endsFormula && boxAt(view.state);
    return closed ? leave(view, closed, 1) : false;
  }
  const mark = /(?<!\\)(?:```|~~~|\$\$|%%|<!--)$/.exec(before)?.[0];
  if (!mark || enclosing(state, ["InlineCode", "Maths", "URL"], from - 1)) return false;
  const [start, closer] = [from + 1 - mark.length, mark === "<!--" ? "-->" : mark];
  if (markersOf(before) + mark !== before || from < line.to) {
    return /[%<]/.test(mark) && reshape(view, { from, insert: text + closer }, from + 1);
  }
  const newLine = `\n${prefixAt(state, start)}`;
  const insert = text + newLine + newLine + closer + (from === state.doc.length ? "\n" : "");
  reshape(view, { from, insert }, from + 1 + newLine.length);
  // The language may follow, and then Enter, as in Markdown.
  if (/[`~]/.test(mark)) focusHeading(view);
  return true;
}

/** @param {EditorState} state Whether the browser's own editing could reach a box. */
function isAtRisk(state) {
  const { from, to } = state.selection.main;
  return (
    to > state.doc.lineAt(from).to ||
    [...new Set([from, to])].some((end) => boxAt(state, end)) ||
    !!bodyIfSelected(state)
  );
}

/**
 * Left to itself, the browser rewrites the lines around a selection, and the hidden delimiters with them.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function typeInBox({ inputType, data, isComposing, cancelable }, view) {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (inputType !== "insertText" || !data || isComposing || !cancelable || state.readOnly) return false;
  if (!isAtRisk(state)) return false;
  if (closeDelimiter(view, from, to, data)) return true;
  // Without a user event, nothing offers suggestions for the text or reads it as Markdown.
  const box = from === to && boxAt(state);
  const userEvent = box && holds(box, from) ? undefined : "input.type";
  view.dispatch(state.replaceSelection(data), { scrollIntoView: true, userEvent });
  return true;
}

/**
 * A composed word cannot be moved, so a selection across a comment's edge first becomes a caret in it.
 * @param {EditorView} view
 */
function clearForComposition(view) {
  const { state } = view;
  const [{ from, to, empty }, box] = [state.selection.main, boxAt(state)];
  if (state.readOnly || (empty ? box?.hasBody !== false : !isAtRisk(state))) return;
  const span = bodyIfSelected(state) ?? { from, to };
  if (box && empty) reshape(view, { from, insert: `\n${box.prefix}` }, from + 1 + box.prefix.length);
  else view.dispatch({ changes: span, selection: { anchor: span.from }, userEvent: "delete.selection" });
}

/**
 * A box takes plain text, and at the caret: CodeMirror would put a whole line that was copied above it.
 * @param {ClipboardEvent} event
 * @param {EditorView} view
 */
function pasteInBox({ clipboardData }, view) {
  const { state } = view;
  const { anchor, head } = state.selection.main;
  const text = clipboardData && plainTextOf(clipboardData);
  if (!text || state.readOnly || !(boxAt(state, anchor) ?? boxAt(state, head) ?? bodyIfSelected(state))) return false;

  view.dispatch(state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.paste" });
  return true;
}

/**
 * A part of a body is copied as it is shown, without the prefixes of its list or quote.
 * @param {ClipboardEvent} event
 * @param {EditorView} view
 */
function copyFromBox({ clipboardData, type }, view) {
  const { state } = view;
  const [{ main }, box] = [state.selection, boxAt(state)];
  if (!box || !holds(box, main.from) || !holds(box, main.to)) return false;
  if (main.empty) return true;
  const text = bodyOf(state, box, main);
  clipboardData?.setData("text/plain", box.kind === "comment" ? unescaped(text) : text);
  if (type === "cut" && !state.readOnly) view.dispatch(state.replaceSelection(""), { userEvent: "delete.cut" });
  return true;
}

export const typing = [
  EditorView.inputHandler.of(closeDelimiter),
  EditorView.domEventHandlers({ beforeinput: typeInBox, paste: pasteInBox, copy: copyFromBox, cut: copyFromBox }),
  EditorView.domEventObservers({
    // By the start of a composition Chromium has counted the characters before the caret, so its key is the better time.
    keydown({ keyCode, key, isComposing }, view) {
      if (keyCode === INPUT_METHOD_KEY && key !== "Unidentified" && !isComposing) clearForComposition(view);
    },
    compositionstart: (_event, view) => clearForComposition(view),
  }),
];

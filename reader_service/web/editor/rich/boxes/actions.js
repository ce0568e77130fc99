// What is done to a box as a whole.
import { isolateHistory } from "@codemirror/commands";

import { isBlank } from "../../prefixes.js";
import { bodyOf, closerOf, outerOf, prefixed } from "./box.js";
import { RESHAPE } from "./confine.js";
import { unescaped } from "./escapes.js";
import { withFences } from "./writing.js";

/** @import { ChangeSpec, EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Box } from "./box.js" */
/** @typedef {Pick<Box, "whole" | "prefix">} Block */

/**
 * @param {EditorView} view
 * @param {number} anchor
 */
export function moveTo(view, anchor) {
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
  return true;
}

/**
 * @param {EditorView} view
 * @param {ChangeSpec} changes
 * @param {number} anchor
 */
export function reshape(view, changes, anchor) {
  if (view.state.readOnly) return true;
  view.dispatch({
    changes,
    selection: { anchor },
    scrollIntoView: true,
    userEvent: RESHAPE,
    annotations: isolateHistory.of("full"),
  });
  view.focus();
  return true;
}

/**
 * @param {EditorView} view
 * @param {Block} block
 */
export function writeBefore(view, { whole, prefix }) {
  const { doc } = view.state;
  const line = doc.lineAt(whole.from);
  const lead = doc.sliceString(line.from, whole.from);
  // A list item or a footnote that starts with the box gets its text on the marker's line.
  if (!isBlank(lead)) return reshape(view, { from: whole.from, insert: `\n${prefix}` }, whole.from);
  const gap = `${prefix.trimEnd()}\n`;
  const head = (line.number > 1 && !isBlank(doc.line(line.number - 1).text) ? gap : "") + prefix;
  return reshape(view, { from: line.from, insert: `${head}\n${gap}` }, line.from + head.length);
}

/**
 * @param {EditorView} view
 * @param {Block} block
 * @param {string} [closer] Ends a box that was left open.
 */
export function writeAfter(view, { whole, prefix }, closer = "") {
  const { doc } = view.state;
  const line = doc.lineAt(whole.to);
  const gap = `\n${prefix.trimEnd()}`;
  const head = `${closer && `\n${prefix}${closer}`}${gap}\n${prefix}`;
  // An empty paragraph that is there already is used, so that leaving twice adds no more lines.
  const isFree = (/** @type {number} */ number) =>
    number <= doc.lines && doc.line(number).text.trimEnd() === prefix.trimEnd();
  const last = isFree(line.number + 1) && isFree(line.number + 2) ? doc.line(line.number + 2) : line;
  const tail = last.number < doc.lines && !isBlank(doc.line(last.number + 1).text) ? gap : "";
  // The note's final line break gives way, or the note would end in two.
  const to = !prefix && last === line && doc.length === line.to + 1 ? doc.length : last.to;
  if (doc.sliceString(line.to, to) === head + tail) return moveTo(view, to);
  return reshape(view, { from: line.to, to, insert: head + tail }, line.to + head.length);
}

/**
 * Puts the caret before a box or after it: beside one in a line, and on a new line by a block.
 * @param {EditorView} view
 * @param {Box} box
 * @param {-1 | 1} side
 */
export function leave(view, box, side) {
  if (!box.isBlock) return moveTo(view, side < 0 ? box.whole.from : box.whole.to);
  return side < 0 ? writeBefore(view, outerOf(box)) : writeAfter(view, outerOf(box), box.close ? "" : closerOf(box));
}

/**
 * A block leaves an empty line to write on.
 * @param {EditorView} view
 * @param {Box} box
 */
export function remove(view, box) {
  const { whole } = outerOf(box);
  return reshape(view, whole, whole.from);
}

/**
 * The one way for a comment's text to become the page's.
 * @param {EditorView} view
 * @param {Box} box
 */
export function publish(view, box) {
  const body = bodyOf(view.state, box);
  const plain = unescaped(body);
  // A delimiter without its partner would take in what follows it, and so keeps its backslash.
  const isPaired = [/%%/g, /```|~~~/g, /<!--|-->/g].every((mark) => (plain.match(mark)?.length ?? 0) % 2 === 0);
  const text = isPaired ? plain : body;
  const insert = prefixed(box.isBlock ? text.trim() : text, box.prefix);
  return reshape(view, { ...box.whole, insert }, box.whole.from + insert.length);
}

/**
 * Where a fence's language is written, or would be.
 * @param {EditorState} state
 * @param {Box} box
 */
export function languageOf({ doc }, { open, from }) {
  if (!open) return { from, to: from, name: "" };
  const [, space = "", name = ""] = /^(\s+(?=\S))?(\S*)/.exec(doc.sliceString(open.to, doc.lineAt(open.to).to)) ?? [];
  return { from: open.to + space.length, to: open.to + space.length + name.length, name };
}

/**
 * @param {EditorView} view
 * @param {Box} box
 * @param {string} typed
 */
export function setLanguage(view, box, typed) {
  const { state } = view;
  const [insert, { from, to, name }] = [typed.replace(/[\s`~]/g, ""), languageOf(state, box)];
  if (state.readOnly || insert === name) return;
  const { changes } = box.open
    ? { changes: { from, to, insert } }
    : withFences(state, box, insert, bodyOf(state, box), "");
  view.dispatch({ changes, userEvent: RESHAPE });
}

/**
 * Gives the keyboard to the language field, or the first button, of the box that the caret is in.
 * @param {EditorView} view
 */
export function focusHeading(view) {
  const first = view.contentDOM.querySelector(":is(.surface-box-open, .surface-comment-buttons) :is(input, button)");
  if (first instanceof HTMLElement) first.focus();
  return true;
}

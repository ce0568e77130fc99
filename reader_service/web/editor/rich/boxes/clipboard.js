// What was a comment where it was copied or dragged from is not published where it is put.
import { syntaxTree } from "@codemirror/language";
import { ViewPlugin } from "@codemirror/view";

import { plainTextOf } from "../../clipboard.js";
import { contentStart, insertBlock } from "../insert.js";
import { enclosing } from "../tree.js";
import { boxAt, holds } from "./box.js";
import { bodyIfSelected } from "./confine.js";
import { inlineComment } from "./create.js";
import { escaped } from "./escapes.js";
import { tell } from "./notices.js";
import { commentsOf } from "./secrecy.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Span } from "../paint.js" */

/**
 * @typedef {object} Origin Of a text that has a comment in it.
 * @property {boolean} isBare It is from within one comment, and so has no delimiters.
 * @property {string} rest The text without its comments.
 */

const FORMATS = ["Emphasis", "StrongEmphasis", "Strikethrough", "Highlight", "Link"];
const TYPE = "application/x-pressmark-comment";

/** @type {{text: string, origin: Origin} | null} A paste as plain text, or on a phone, brings no other type along. */
let latest = null;

/**
 * @param {EditorState} state
 * @returns {Origin | null}
 */
function originOfSelection(state) {
  const [{ main }, box] = [state.selection, boxAt(state)];
  if (box?.kind === "comment" && holds(box, main.from) && holds(box, main.to)) return { isBare: true, rest: "" };
  // With nothing selected, the caret's line is copied.
  const { from, to } = main.empty ? state.doc.lineAt(main.head) : main;
  const comments = commentsOf(state).filter((comment) => comment.from < to && comment.to > from);
  let [rest, at] = ["", from];
  for (const comment of comments) {
    if (at < comment.from) rest += state.sliceDoc(at, comment.from);
    at = Math.max(at, comment.to);
  }
  return comments.length ? { isBare: false, rest: rest + state.sliceDoc(Math.min(at, to), to) } : null;
}

/**
 * @param {DataTransfer} transfer
 * @returns {Origin | null}
 */
function originOf(transfer) {
  const noted = transfer.getData(TYPE);
  if (noted) return { isBare: noted[0] === "1", rest: noted.slice(1) };
  return latest?.text === plainTextOf(transfer) ? latest.origin : null;
}

/**
 * @param {EditorState} state
 * @param {Span} span What the new text replaces.
 * @param {boolean} isBare
 * @returns {"comment" | "literal" | "prose"} In a literal place, a comment's delimiters hide nothing.
 */
function placeOf(state, { from, to }, isBare) {
  const boxes = [from, to]
    .map((end) => boxAt(state, end))
    .filter((box) => box && (!box.open || from > box.whole.from || to < box.whole.to));
  if (boxes.some((box) => box?.kind === "comment") || (from < to && bodyIfSelected(state))) return "comment";
  if (boxes.length) return "literal";
  const probe = isBare ? inlineComment(state, from, "x") : "%%x%%";
  const tried = state.update({ changes: { from, to, insert: probe }, filter: false }).state;
  const { name } = syntaxTree(tried).resolveInner(from + probe.indexOf("x"), 1);
  return name.includes("Comment") ? "prose" : "literal";
}

/**
 * A comment of several lines falls apart if its delimiter comes to share a line with other text, or a format's marks.
 * @param {EditorState} state
 * @param {Span} span What the text replaces.
 * @param {string} text
 */
function needsOwnLines(state, { from, to }, text) {
  const lines = text.split("\n");
  if (lines.length === 1 || enclosing(state, ["Table"], from)) return false;
  /** @param {string} line */
  const hasHalf = (line) => (line.match(/%%|<!--|-->/g)?.length ?? 0) % 2 === 1;
  const isAfterText = from > contentStart(state, from) || enclosing(state, FORMATS, from);
  const isBeforeText = to < state.doc.lineAt(to).to || enclosing(state, FORMATS, to);
  return (isAfterText && hasHalf(lines[0])) || (isBeforeText && hasHalf(lines[lines.length - 1]));
}

/** @param {EditorView} view */
function clearSelection(view) {
  if (!view.state.selection.main.empty) view.dispatch(view.state.replaceSelection(""), { userEvent: "delete" });
}

/**
 * @param {EditorView} view
 * @param {string} text
 */
function putAsComment(view, text) {
  clearSelection(view);
  if (text.includes("\n")) return insertBlock(view, `%%\n${escaped({ mark: "%%", hasLastFence: true }, text)}`, "\n%%");
  const comment = inlineComment(view.state, view.state.selection.main.head, text);
  view.dispatch(view.state.replaceSelection(comment), { scrollIntoView: true, userEvent: "control" });
}

/** @param {Event} event */
const transferOf = (event) =>
  event instanceof DragEvent ? event.dataTransfer : /** @type {ClipboardEvent} */ (event).clipboardData;

/** @param {Event} event */
const isInField = ({ target }) => target instanceof Element && target.matches("input, textarea");

/**
 * @param {Event} event
 * @param {EditorView} view
 * @param {number | null} drop Where the text was dropped, if it was.
 */
function takeOver(event, view, drop) {
  event.preventDefault();
  event.stopPropagation();
  if (drop !== null && !isInField(event)) view.dispatch({ selection: { anchor: drop } });
}

/**
 * @param {Event} event A paste or a drop.
 * @param {EditorView} view
 */
function receive(event, view) {
  const [{ state }, transfer] = [view, transferOf(event)];
  if (!transfer || state.readOnly) return;
  const [text, origin] = [plainTextOf(transfer), originOf(transfer)];
  if (!origin && !/%%|<!--/.test(text)) return;
  const drop = event instanceof DragEvent ? view.posAtCoords({ x: event.clientX, y: event.clientY }, false) : null;
  const span = drop === null ? state.selection.main : { from: drop, to: drop };
  const place = isInField(event) ? "literal" : placeOf(state, span, Boolean(origin?.isBare));
  if (place === "comment") return;
  if (place === "prose" && !origin?.isBare) {
    if (!needsOwnLines(state, span, text)) return;
    takeOver(event, view, drop);
    clearSelection(view);
    return insertBlock(view, text);
  }
  // Code from elsewhere has these signs for reasons of its own, and must arrive whole.
  if (!origin) return view.dispatch({ effects: tell.of("comment_signs_published") });

  takeOver(event, view, drop);
  if (isInField(event)) {
    if (drop === null && origin.rest) document.execCommand("insertText", false, origin.rest);
  } else if (place === "prose") putAsComment(view, text);
  else if (origin.rest) {
    view.dispatch(view.state.replaceSelection(origin.rest), { scrollIntoView: true, userEvent: "input.paste" });
  }
  view.dispatch({ effects: tell.of(place === "prose" ? "comment_stays" : "comment_left_out") });
}

/** It listens around CodeMirror's own handlers, which clear the clipboard and do not see the fields of widgets. */
export const clipboard = ViewPlugin.define((view) => {
  const listening = new AbortController();
  const [after, before] = [false, true].map((capture) => ({ capture, signal: listening.signal }));
  /** @type {Origin | null} */
  let origin = null;

  /** @param {Event} event */
  function note(event) {
    const transfer = transferOf(event);
    const text = transfer && plainTextOf(transfer);
    latest = origin && text ? { text, origin } : null;
    if (latest) transfer?.setData(TYPE, Number(latest.origin.isBare) + latest.origin.rest);
  }

  for (const type of ["copy", "cut", "dragstart"]) {
    view.dom.addEventListener(
      type,
      (event) => (origin = isInField(event) ? null : originOfSelection(view.state)),
      before,
    );
    view.dom.addEventListener(type, note, after);
  }
  for (const type of ["paste", "drop"]) view.dom.addEventListener(type, (event) => receive(event, view), before);
  return { destroy: () => listening.abort() };
});

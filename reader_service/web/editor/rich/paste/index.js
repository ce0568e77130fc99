// Pasting from other programs, with the formatting that a note can hold.
import { isolateHistory } from "@codemirror/commands";
import { Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { filesOf, plainTextOf } from "../../clipboard.js";
import { say } from "../../context.js";
import { nested } from "../../prefixes.js";
import { uploadAt } from "../../uploads.js";
import { LINES_TYPE } from "../blocks/cutting.js";
import { command } from "../blocks/edit.js";
import { beginsBlock, isItems, pasteBlocks } from "../blocks/pasting.js";
import { isEmpty, isGap, itemOf, rowAt } from "../blocks/rows.js";
import { isAtEnd, isAtStart } from "../blocks/selected.js";
import { boxAt } from "../boxes/box.js";
import { containerPrefix } from "../insert.js";
import { selectedLink } from "../links/link.js";
import { labelSpan, writeLink } from "../links/write.js";
import { enclosing } from "../tree.js";
import { convert, MOST_ELEMENTS } from "./convert.js";
import { PLACE } from "./pictures.js";
import { report, tell } from "./report.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Feature } from "../feature.js" */

const BLOCKS = /\n\n|^(?:#+|[-|>]|\d+\.) |^(?:```|---$)/m;
const FENCE = /^(?:%%|\$\$|```.*)$/m;
const ADDRESS = /^https?:\/\/\S{1,4000}$/;
const DRAWN = ["InlineCode", "Maths"];

/**
 * Each line stays in the quotes and items around the caret.
 * @param {EditorView} view
 * @param {string} text
 * @param {number} [from]
 */
function write(view, text, from = view.state.selection.main.from) {
  const insert = nested(text, containerPrefix(view.state, from));
  view.dispatch({
    changes: { from, to: view.state.selection.main.to, insert },
    selection: { anchor: from + insert.length },
    scrollIntoView: true,
    userEvent: "input.paste",
    annotations: isolateHistory.of("full"),
  });
}

/**
 * @param {EditorView} view
 * @param {string} markdown
 */
function placeBlocks(view, markdown) {
  if (enclosing(view.state, ["Table"])) return write(view, flattened(markdown));
  if (command((state) => pasteBlocks(state, markdown))(view)) return;
  const { from, to } = view.state.selection.main;
  const [first, last] = [rowAt(view.state, from), rowAt(view.state, to)];
  const [before, after] = [view.state.sliceDoc(first.from, from), view.state.sliceDoc(to, last.leaf?.to ?? to)];
  const lead = before.trim() || (first.leaf?.from ?? from) < first.from ? "\n\n" : "";
  write(view, lead + markdown + (after.trim() ? "\n\n" : ""), from - before.length + before.trimEnd().length);
}

/**
 * A table's cell holds only lines of text.
 * @param {string} markdown
 */
const flattened = (markdown) =>
  markdown
    .replace(/%%[\s\S]*?%%/g, (comment) => comment.replace(/\s*\n[\s>]*/g, " "))
    .replace(/^(?:> ?)+(?:\[![^\]\n]*\][+-]? ?)?/gm, "")
    .replace(/^ *(?:```.*|---)$\n?|^#{1,6} /gm, "")
    .replace(/^[ \t]*[-+*] (?:\[([ xX])\] )?/gm, (_, tick) => (tick ? (tick === " " ? "☐ " : "☑ ") : "• "))
    .trim();

/**
 * The blocks that pasted text stands for, where writing it at the caret would mix their markup with that of the line.
 * @param {EditorState} state
 * @param {string} plain
 * @param {string} lines The same with its markup, if it is whole lines from this editor.
 */
function blocksIn(state, plain, lines) {
  const { from, empty } = state.selection.main;
  const row = rowAt(state, from);
  const [isStart, isLines] = [from <= row.from || (empty && isAtStart(state, row)), plain.includes("\n")];
  if (lines) {
    const isEnd = isAtEnd(state, row) && state.sliceDoc(from - 1, from) !== " ";
    if (empty && row.kind !== "other" && (isStart || isEnd)) return lines.trimEnd();
    if (!isLines) return null;
  }
  if (isGap(row) && !row.levels.length) return null;
  const isBlocks = isLines
    ? beginsBlock(plain) ||
      FENCE.test(plain) ||
      (plain.endsWith("\n") && isStart && !isEmpty(row) && row.from > row.line.from && !itemOf(row))
    : isItems(plain) && itemOf(row) && isEmpty(row);
  return isBlocks ? plain.trimEnd() : null;
}

/**
 * @param {EditorView} view
 * @param {File[]} files
 */
function uploadPictures(view, files) {
  const pasted = view.state.sliceDoc(0, view.state.selection.main.head);
  const places = [...pasted.matchAll(new RegExp(PLACE, "g"))].slice(-files.length).map(({ index }) => index);
  const changes = places.map((from) => ({ from, to: from + 1 }));
  view.dispatch({ changes, filter: false, annotations: Transaction.addToHistory.of(false) });
  for (const [index, position] of places.entries()) uploadAt(view, files[index], position - index);
}

/**
 * @param {ClipboardEvent} event
 * @param {EditorView} view
 */
function onPaste({ clipboardData: transfer }, view) {
  const { state } = view;
  if (!transfer || state.readOnly || boxAt(state) || filesOf(transfer).length) return false;
  const { from, empty } = state.selection.main;
  const literal = enclosing(state, DRAWN, from);
  if (literal && literal.from < from && from < literal.to) return false;
  const plain = plainTextOf(transfer);
  if (!empty && ADDRESS.test(plain.trim()) && !selectedLink(state)) {
    writeLink(view, labelSpan(state), null, { address: plain.trim(), isPage: false });
    return true;
  }
  const converted = convert(transfer);
  if (typeof converted === "string") {
    const elements = MOST_ELEMENTS.toLocaleString("en");
    tell(view, converted === "plain" ? "" : say(state, "paste_too_large", { elements }));
    const blocks = blocksIn(state, plain, transfer.getData(LINES_TYPE));
    if (blocks) {
      placeBlocks(view, blocks);
      return true;
    }
    if (!plain.includes("\n") || !containerPrefix(state, from) || enclosing(state, ["Table"])) return false;
    write(view, plain);
    return true;
  }
  const { markdown, page } = converted;
  if (!markdown && !page.losses.size) return false;
  if (markdown) (BLOCKS.test(markdown) ? placeBlocks : write)(view, markdown);
  if (page.files.length) uploadPictures(view, page.files);
  const losses = [...page.losses].map((loss) => say(state, `paste_${loss}`)).join(say(state, "paste_separator"));
  tell(view, losses && say(state, "paste_left_out", { losses }));
  return true;
}

/** @type {Feature} */
export const paste = { extension: [report, EditorView.domEventHandlers({ paste: onPaste })] };

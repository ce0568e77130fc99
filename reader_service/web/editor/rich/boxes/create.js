// Makes new boxes: from a control, around the selection, or from the delimiter that was typed.
import { syntaxTree } from "@codemirror/language";

import { say } from "../../context.js";
import { insertBlock } from "../insert.js";

import { leave, reshape } from "./actions.js";
import { bodyOf, boxAt, prefixAt, prefixed } from "./box.js";
import { escaped, fenceAround } from "./escapes.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Span } from "../paint.js" */

const CONTAINER = /^(?:Document|Blockquote|BulletList|OrderedList|ListItem|FootnoteDefinition)$/;
const TEXT_BLOCK = /^(?:Paragraph|Task|TableCell|ATXHeading\d|SetextHeading\d)$/;
const FORMAT = /^(?:Emphasis|StrongEmphasis|Strikethrough|Highlight)$/;
const MARKER = /^(?:Frontmatter|\w+Mark|TaskMarker|FootnoteLabel)$/;

/**
 * The selection, grown to the whole of each child that it cuts, within the nearest node of a kind that holds it.
 * @param {EditorState} state
 * @param {(node: SyntaxNode) => boolean} isParent
 * @returns {(Span & {parent: SyntaxNode}) | null}
 */
function grown(state, isParent) {
  const { from, to } = state.selection.main;
  /** @type {SyntaxNode | null} */
  let parent = syntaxTree(state).resolveInner(from, 1);
  while (parent && !(parent.to >= to && isParent(parent))) parent = parent.parent;
  if (!parent) return null;
  const [first, last] = [parent.childAfter(from), parent.childBefore(to)];
  const start = first && MARKER.test(first.name) && first.from <= from ? first.to : Math.min(from, first?.from ?? from);
  const end = last && MARKER.test(last.name) && last.to >= to ? last.from : Math.max(to, last?.to ?? to);
  return start < end ? { from: start, to: end, parent } : null;
}

/**
 * The selection, if it lies in one line of text, with the whole of each link or format that it cuts.
 * @param {EditorState} state
 */
export function selectedWords(state) {
  const span = grown(state, ({ name }) => TEXT_BLOCK.test(name) || FORMAT.test(name));
  return span && span.to <= state.doc.lineAt(span.from).to ? { from: span.from, to: span.to } : null;
}

/**
 * @param {EditorView} view
 * @param {(text: string) => [string, string]} around Gives the fence and the body.
 */
function fenceBlocks(view, around) {
  const { state } = view;
  const span = grown(state, ({ name }) => CONTAINER.test(name));
  if (!span) return;
  const [first, last] = [span.parent.childAfter(span.from), span.parent.childBefore(span.to)];
  if (!first || !last || first.from >= last.to) return;
  const blocks = { from: first.from, to: last.to, prefix: prefixAt(state, first.from) };
  const [fence, body] = around(bodyOf(state, blocks));
  const head = prefixed(`${fence}\n${body}`, blocks.prefix);
  const insert = `${head}\n${blocks.prefix}${fence}`;
  reshape(view, { from: blocks.from, to: blocks.to, insert }, blocks.from + head.length);
}

/**
 * @param {EditorState} state
 * @param {number} position Where it will stand.
 * @param {string} text
 */
export function inlineComment(state, position, text) {
  const body = escaped({ mark: "%%", hasLastFence: false }, text);
  // A percent sign or a backslash beside a delimiter would be read as a part of it.
  const lead = /[%\\]/.test(state.sliceDoc(position - 1, position)) ? " " : "";
  return `${lead}%%${body.replace(/[%\\]$/, "$& ")}%%`;
}

/** @param {EditorView} view */
export function addComment(view) {
  const { state } = view;
  const box = boxAt(state);
  if (state.selection.main.empty) return void (box ? leave(view, box, 1) : insertBlock(view, "%%\n", "\n%%"));
  const words = selectedWords(state);
  if (!words) return fenceBlocks(view, (text) => ["%%", escaped({ mark: "%%", hasLastFence: true }, text)]);
  const insert = inlineComment(state, words.from, state.sliceDoc(words.from, words.to));
  reshape(view, { ...words, insert }, words.from + insert.length - "%%".length);
}

/** @param {EditorView} view */
export function addCode(view) {
  if (view.state.selection.main.empty) insertBlock(view, "```\n", "\n```");
  else fenceBlocks(view, (text) => [fenceAround("```", text), text]);
}

/** @param {EditorView} view */
export const addMathsBlock = (view) => insertBlock(view, "$$\n", "\n$$");

/**
 * @param {string} language
 * @param {string} example The key of its words.
 * @returns {(view: EditorView) => void}
 */
export const addExample = (language, example) => (view) =>
  insertBlock(view, `\`\`\`${language}\n${say(view.state, example)}`, "\n```");

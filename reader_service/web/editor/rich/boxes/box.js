// A box is a stretch of literal text between hidden delimiters: a comment, code, or the source of what is drawn.
import { syntaxTree } from "@codemirror/language";

import { isBlank } from "../../prefixes.js";
import { fenceKind } from "./languages.js";

/** @import { EditorState, Line } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Span } from "../paint.js" */

/**
 * @typedef {object} Box
 * @property {"comment" | "code" | "maths" | "diagram" | "query" } kind
 * @property {number} from Where the body, which the author edits, starts.
 * @property {number} to
 * @property {Span} whole With the delimiters.
 * @property {Span | null} open Indented code has none.
 * @property {Span | null} close
 * @property {string} mark The opening delimiter's text.
 * @property {string} prefix What starts each further line, in a list or a quote.
 * @property {boolean} isBlock It shares no line with other text.
 * @property {boolean} hasFirstFence The opening delimiter has a line of its own.
 * @property {boolean} hasLastFence
 * @property {boolean} hasBody Not so when one fence follows the other.
 */

/** @type {Record<string, string>} */
const MARKS = {
  Comment: "CommentMark",
  CommentBlock: "CommentMark",
  UnclosedComment: "CommentMark",
  MathsBlock: "MathsMark",
  FencedCode: "CodeMark",
};
export const BOX_NODES = [...Object.keys(MARKS), "CodeBlock"];

const FOOTNOTE_LABEL = /\[\^[^\]]+\]:[ \t]*/;
const CONTAINERS = new RegExp(String.raw`^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t]|${FOOTNOTE_LABEL.source})*`);

/**
 * Where a line's own text starts. A blank line often lacks a part of the prefix.
 * @param {Line} line
 * @param {string} prefix
 */
export function textStart({ from, text }, prefix) {
  let at = 0;
  for (const part of prefix.match(/[ \t]*>|[ \t]+$/g) ?? []) {
    const rest = text.slice(at);
    if (part.endsWith(">")) at += /^[ \t]*>/.exec(rest)?.[0].length ?? 0;
    else {
      const width = part.replaceAll("\t", "    ").length;
      for (let used = 0; used < width && /[ \t]/.test(text[at] ?? ""); at++) used += text[at] === "\t" ? 4 : 1;
    }
  }
  return from + at;
}

/**
 * The markers of the lists, quotes and footnote that a text starts with.
 * @param {string} text
 */
export const markersOf = (text) => CONTAINERS.exec(text)?.[0] ?? "";

/**
 * What starts the lines that continue the block at a position.
 * @param {EditorState} state
 * @param {number} position
 */
export function prefixAt({ doc }, position) {
  const markers = markersOf(doc.sliceString(doc.lineAt(position).from, position));
  return markers.replace(FOOTNOTE_LABEL, "    ").replace(/[^\t>]/g, " ");
}

/**
 * @param {string} text
 * @param {string} prefix
 */
export const prefixed = (text, prefix) => text.replaceAll("\n", `\n${prefix}`);

/**
 * @param {EditorState} state
 * @param {SyntaxNode} node
 * @returns {Box}
 */
export function boxOf(state, node) {
  const { doc } = state;
  const [first, last] = [doc.lineAt(node.from), doc.lineAt(node.to)];
  const before = doc.sliceString(first.from, node.from);
  const prefix = prefixAt(state, node.from);
  const whole = { from: node.from, to: node.to };
  const plain = { ...whole, whole, prefix, isBlock: true, hasFirstFence: false, hasLastFence: false, hasBody: true };
  if (node.name === "CodeBlock") return { ...plain, kind: "code", open: null, close: null, mark: "" };

  const marks = node.getChildren(MARKS[node.name]);
  const [open, close = null] = [marks[0], marks.slice(1).at(-1)].map((one) => one && { from: one.from, to: one.to });
  const opening = open ?? { from: node.from, to: node.from };
  const isCode = node.name === "FencedCode";
  const isBlock = isCode || (markersOf(before) === before && !doc.sliceString(node.to, last.to).trim());
  const isTall = isBlock && last.number > first.number;
  const info = doc.sliceString(opening.to, first.to);
  const hasFirstFence = isCode || (isTall && !info.trim());
  const hasLastFence = isTall && close !== null && isBlank(doc.sliceString(last.from, close.from));
  const to = hasLastFence ? last.from - 1 : (close?.from ?? node.to);
  const hasBody = !hasFirstFence || to > first.to;
  const from = !hasBody ? to : hasFirstFence ? Math.min(to, textStart(doc.line(first.number + 1), prefix)) : opening.to;
  const other = node.name === "MathsBlock" ? "maths" : "comment";
  const kind = isCode ? fenceKind(info, () => doc.sliceString(from, to)) : other;
  const mark = doc.sliceString(opening.from, opening.to);
  return { ...plain, kind, from, to, open: opening, close, mark, isBlock, hasFirstFence, hasLastFence, hasBody };
}

/**
 * The innermost box that a position belongs to: for a block, any place on its lines.
 * @param {EditorState} state
 * @param {number} [position] The caret's, if none is given.
 * @returns {Box | null}
 */
export function boxAt(state, position = state.selection.main.head) {
  const line = state.doc.lineAt(position);
  /** @type {Box | null} */
  let found = null;
  syntaxTree(state).iterate({
    from: line.from,
    to: line.to,
    enter({ name, node }) {
      const box = BOX_NODES.includes(name) && boxOf(state, node);
      if (box && (box.isBlock || holds(box, position))) found = box;
    },
  });
  return found;
}

/**
 * @param {Span} span
 * @param {number} position
 */
export const holds = ({ from, to }, position) => from <= position && position <= to;

/**
 * The place in the body that is nearest to a position.
 * @param {EditorState} state
 * @param {Box} box
 * @param {number} position
 */
export function within({ doc }, box, position) {
  const inside = Math.max(box.from, Math.min(box.to, position));
  return inside === box.from ? inside : Math.min(box.to, Math.max(inside, textStart(doc.lineAt(inside), box.prefix)));
}

/**
 * A part of the body, without the prefixes of its lines.
 * @param {EditorState} state
 * @param {Span & {prefix: string}} box
 * @param {Span} [span]
 */
export function bodyOf({ doc }, box, { from, to } = box) {
  const lines = [];
  for (let number = doc.lineAt(from).number; number <= doc.lineAt(to).number; number++) {
    const line = doc.line(number);
    lines.push(doc.sliceString(lines.length ? textStart(line, box.prefix) : from, Math.min(to, line.to)));
  }
  return lines.join("\n");
}

/** @param {Box} box */
export const closerOf = ({ mark }) => (mark === "<!--" ? "-->" : mark);

/** @param {Box} box Whether the page shows something else in place of the body. */
export const isDrawn = ({ kind }) => kind !== "comment" && kind !== "code";

/**
 * Where the box stands among other blocks. The indentation that makes code is a part of it.
 * @param {Box} box
 */
export function outerOf(box) {
  const prefix = box.open ? box.prefix : box.prefix.replace(/(?: {1,4}|\t)$/, "");
  return { prefix, whole: { from: box.whole.from - box.prefix.length + prefix.length, to: box.whole.to } };
}

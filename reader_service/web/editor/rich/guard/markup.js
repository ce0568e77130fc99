// Questions about the markup that the painters have hidden.
import { syntaxTree } from "@codemirror/language";
import { findClusterBreak } from "@codemirror/state";

import { drawing } from "../painting.js";
import { enclosing } from "../tree.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Role, Span } from "../paint.js" */

/** @typedef {Span & {role: Role, block: boolean, partner?: Span}} Markup */

/**
 * Two marks and what they make of the text between them.
 * @typedef {object} Pair
 * @property {string} kind The name of its node.
 * @property {string} open
 * @property {string} close
 * @property {Span} [inner] Where its text stands, if it is in the note already.
 */

/** The pairs that only change how text looks, with the mark that a new one gets. */
export const STYLES = new Map([
  ["StrongEmphasis", "**"],
  ["Emphasis", "*"],
  ["Strikethrough", "~~"],
  ["Highlight", "=="],
  ["InlineCode", "`"],
]);

/** @param {{kind: string}} pair */
export const isStyle = ({ kind }) => STYLES.has(kind);

/** @param {{kind: string}} pair Whether its edges are in sight, so that the caret stops on both sides of each. */
export const isBoxed = ({ kind }) => kind === "Comment" || kind === "InlineFootnote";

/** @param {{kind: string}} pair Whether marks in it would be read as text. */
export const isVerbatim = ({ kind }) =>
  kind === "InlineCode" || !(STYLES.has(kind) || kind === "Link" || kind === "InlineFootnote");

/** @param {Markup} markup Whether it takes no room in a line. */
export const isUnseen = ({ role, block }) => !block && role !== "widget";

/**
 * What touches the range, in order, without what lies in other markup.
 * @param {EditorState} state
 * @param {number} start
 * @param {number} [end]
 */
export function markupIn(state, start, end = start) {
  /** @type {Markup[]} */
  const found = [];
  state.field(drawing).hidden.between(start, end, (from, to, { spec: { role, block = false, partner } }) => {
    found.push({ from, to, role, block, partner: partner && { from: from + partner.from, to: from + partner.to } });
  });
  let reached = -1;
  return found
    .sort((one, other) => one.from - other.from || other.to - one.to || +other.block - +one.block)
    .filter(({ to }) => {
      const isNew = to > reached;
      reached = Math.max(reached, to);
      return isNew;
    });
}

/**
 * The name of the node that one of two marks belongs to.
 * @param {EditorState} state
 * @param {Markup} markup
 */
export function kindOf(state, { from, to, partner = { from, to } }) {
  let node = syntaxTree(state).resolveInner(Math.min(from, partner.from), 1);
  while (node.parent && node.to < Math.max(to, partner.to)) node = node.parent;
  return node.name;
}

/**
 * The whole lines around a position that no pair leads out of, and the pairs in them, the outer ones first.
 * @param {EditorState} state
 * @param {number} position
 * @returns {Span & {pairs: (Pair & {inner: Span})[]}}
 */
export function stretchAt(state, position) {
  const { doc } = state;
  let { from, to } = doc.lineAt(position);
  to = pastUnseen(state, to, true, ({ role, block }) => role === "mark" && !block);
  from = doc.lineAt(pastUnseen(state, from, false, ({ role, block }) => role === "mark" && !block)).from;
  const block = enclosing(state, ["Paragraph", "Task", "SetextHeading1", "SetextHeading2"], position) ?? { from, to };
  const opens = markupIn(state, Math.min(from, block.from), Math.max(to, block.to)).flatMap((open) =>
    open.role === "open" && open.partner ? [{ open, close: open.partner }] : [],
  );
  for (const { open, close } of opens) if (open.from < to && close.to > to) to = doc.lineAt(close.to).to;
  for (const { open, close } of [...opens].reverse()) {
    if (open.from < from && close.to > from) from = doc.lineAt(open.from).from;
  }
  const pairs = opens
    .filter(({ open }) => open.from >= from && open.from < to)
    .map(({ open, close }) => ({
      kind: kindOf(state, open),
      open: state.sliceDoc(open.from, open.to),
      close: state.sliceDoc(close.from, close.to),
      inner: { from: open.to, to: close.from },
    }));
  return { from, to, pairs };
}

/**
 * @template {Pair} T
 * @param {T[]} pairs
 * @param {number} from
 * @param {number} [to]
 */
export const holding = (pairs, from, to = from) =>
  pairs.filter(({ inner }) => inner && inner.from <= from && inner.to >= to);

/**
 * The first position from this one, in the given direction, that has something in sight next to it.
 * @param {EditorState} state
 * @param {number} position
 * @param {boolean} forward
 * @param {(markup: Markup) => boolean} [passes]
 * @returns {number}
 */
export function pastUnseen(state, position, forward, passes = isUnseen) {
  const next = markupIn(state, position).find(
    (markup) => (forward ? markup.to > position : markup.from < position) && passes(markup),
  );
  return next ? pastUnseen(state, forward ? next.to : next.from, forward, passes) : position;
}

/**
 * The next character or widget in sight. At an end of the note it is empty.
 * @param {EditorState} state
 * @param {number} position
 * @param {boolean} forward
 * @returns {Span}
 */
export function nextSeen(state, position, forward) {
  const near = pastUnseen(state, position, forward);
  const widget = markupIn(state, near).find(({ from, to }) => (forward ? from : to) === near);
  if (widget) return widget;
  const line = state.doc.lineAt(near);
  let far = line.from + findClusterBreak(line.text, near - line.from, forward);
  if (far === near) far = Math.max(0, Math.min(state.doc.length, near + (forward ? 1 : -1)));
  return { from: Math.min(near, far), to: Math.max(near, far) };
}

/**
 * Where the text of a line begins, after its prefixes.
 * @param {EditorState} state
 * @param {number} position
 */
export const textStart = (state, position) =>
  pastUnseen(state, state.doc.lineAt(position).from, true, ({ role }) => role === "prefix");

// Turns an edit of a box's body into the changes that keep it a box.
import { syntaxTree } from "@codemirror/language";
import { ChangeSet } from "@codemirror/state";

import { bodyOf, closerOf, outerOf, prefixAt, prefixed, textStart, within } from "./box.js";
import { escaped, fenceAround, hazards } from "./escapes.js";

/** @import { ChangeSpec, EditorState, Text } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Box } from "./box.js" */
/** @typedef {Span & {insert: string}} Edit */
/** @typedef {{changes: ChangeSet, caret: number}} Written */
/** @typedef {{ahead: ChangeSpec[], behind: ChangeSpec[]}} Repairs What goes before the caret, and after it. */

/**
 * Indented code can have no language, and cannot start or end with an empty line.
 * @param {EditorState} state
 * @param {Box} box
 * @param {string} language
 * @param {string} before The code up to the caret.
 * @param {string} after
 * @returns {Written}
 */
export function withFences(state, box, language, before, after) {
  const { prefix, whole } = outerOf(box);
  const fence = fenceAround("```", before + after);
  const head = prefixed(`${fence}${language}\n${before}`, prefix);
  const insert = head + prefixed(`${after}\n${fence}`, prefix);
  return { changes: state.changes({ ...whole, insert }), caret: whole.from + head.length };
}

/**
 * A comment in mid-line must end with its paragraph. So one that gains a line moves below it.
 * @param {EditorState} state
 * @param {Box} box
 * @param {string} before The comment's text up to the caret.
 * @param {string} after
 * @returns {Written}
 */
function belowItsBlock(state, box, before, after) {
  let block = syntaxTree(state).resolveInner(box.whole.from, 1);
  while (block.parent && !/^(?:Document|ListItem|Blockquote|FootnoteDefinition)$/.test(block.parent.name)) {
    block = block.parent;
  }
  const prefix = prefixAt(state, block.from);
  // An empty line would space out the whole list.
  const gap = block.parent?.name === "ListItem" && block.name !== "Table" ? "" : `\n${prefix.trimEnd()}`;
  const tall = { mark: box.mark, hasLastFence: true };
  const [body, split] = [escaped(tall, before + after), escaped(tall, before).length];
  const head = gap + prefixed(`\n${box.mark}\n${body.slice(0, split)}`, prefix);
  const insert = head + prefixed(`${body.slice(split)}\n${closerOf(box)}`, prefix);
  const from = state.doc.lineAt(block.to).to;
  const changes = state.changes([box.whole, { from, insert }]);
  return { changes, caret: from - (box.whole.to - box.whole.from) + head.length };
}

/**
 * The edit, with the prefixes of the lines that it adds or joins.
 * @param {EditorState} state
 * @param {Box} box
 * @param {Edit} edit
 * @returns {Edit}
 */
function fitted(state, box, edit) {
  const line = state.doc.lineAt(Math.max(box.from, edit.from));
  const to = within(state, box, edit.to);
  const joins = line.from > box.from && edit.from < textStart(line, box.prefix) && edit.from < edit.to;
  const from = joins && to <= textStart(line, box.prefix) ? line.from - 1 : within(state, box, edit.from);
  const lacking = from === line.to && box.prefix.startsWith(line.text) ? box.prefix.slice(line.length) : "";
  const lead = box.hasBody ? lacking : `\n${box.prefix}`;
  return { from, to, insert: edit.insert && lead + prefixed(edit.insert, box.prefix) };
}

/**
 * @param {Box} box
 * @param {ChangeSet} typed
 * @param {Text} doc With what was typed.
 * @param {Span} span Of what was typed.
 * @returns {Repairs}
 */
function longerFences({ mark, open, close }, typed, doc, span) {
  const start = Math.max(doc.lineAt(span.from).from, open?.to ?? 0);
  const fence = fenceAround(mark, doc.sliceString(start, doc.lineAt(span.to).to));
  /** @param {Span | null} old */
  const longer = (old) => (old ? [{ from: typed.mapPos(old.from), insert: fence.slice(old.to - old.from) }] : []);
  return { ahead: longer(open), behind: longer(close) };
}

/**
 * For a comment or a formula, whose delimiters cannot grow.
 * @param {Box} box
 * @param {ChangeSet} typed
 * @param {Text} doc With what was typed.
 * @param {Span} span Of what was typed.
 * @param {boolean} isThorough
 * @returns {Repairs}
 */
function escaping(box, typed, doc, span, isThorough) {
  /** @type {Repairs} */
  const { ahead, behind } = { ahead: [], behind: [] };
  if (!box.open) return { ahead, behind };
  const [end, newLine] = [typed.mapPos(box.to, 1), `\n${box.prefix}`];
  const gainsLine = doc.lineAt(span.from).to < span.to;
  if (gainsLine && !box.hasFirstFence) ahead.push({ from: box.from, insert: newLine });
  const start = box.mark === "<!--" && !box.hasFirstFence ? box.from - 2 : box.from;
  for (const index of hazards(box, doc.sliceString(start, end))) {
    const from = start + index;
    // What was typed can be the last character of a fence, or the first of a closer.
    const isTouched = from >= span.from - 2 && from <= span.to + 2;
    if (isThorough || isTouched) (from < span.to ? ahead : behind).push({ from, insert: "\\" });
  }
  const closer = box.close ? "" : closerOf(box);
  if (box.hasLastFence) return { ahead, behind };
  if (gainsLine || (closer && box.hasFirstFence)) behind.push({ from: end, insert: newLine + closer });
  else {
    const joinsCloser = end > box.from && /[%\\]/.test(doc.sliceString(end - 1, end));
    behind.push({ from: end, insert: (joinsCloser ? " " : "") + closer });
  }
  return { ahead, behind };
}

/**
 * @param {EditorState} state
 * @param {Box} box
 * @param {Edit} edit
 * @param {boolean} isThorough Also escapes what the edit did not touch, which it may have brought out of code.
 * @returns {Written}
 */
export function write(state, box, edit, isThorough) {
  const { from, to, insert } = fitted(state, box, edit);
  const typed = state.changes({ from, to, insert });
  if (!box.open || (!box.isBlock && insert.includes("\n"))) {
    const before = bodyOf(state, box, { from: box.from, to: from }) + edit.insert;
    const after = bodyOf(state, box, { from: to, to: box.to });
    if (box.open) return belowItsBlock(state, box, before, after);
    if (/^[ \t]*(?:\n|$)|\n[ \t]*$/.test(before + after)) return withFences(state, box, "", before, after);
  }

  const end = from + insert.length;
  const doc = typed.apply(state.doc);
  const { ahead, behind } = /^[`~]/.test(box.mark)
    ? longerFences(box, typed, doc, { from, to: end })
    : escaping(box, typed, doc, { from, to: end }, isThorough);
  const caret = ChangeSet.of(ahead, doc.length).mapPos(end, 1);
  return { changes: typed.compose(ChangeSet.of([...ahead, ...behind], doc.length)), caret };
}

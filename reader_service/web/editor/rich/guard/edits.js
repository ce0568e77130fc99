// Turns what the author types, deletes, pastes or drags into changes that leave the hidden markup whole.
import { isolateHistory } from "@codemirror/commands";
import { EditorSelection, StateEffect, Transaction } from "@codemirror/state";

import { isDirectEdit, listed } from "../../changes.js";
import { copyLines, removeLines } from "../blocks/cutting.js";
import { withoutBreak } from "../blocks/lines.js";
import { pasteBlocks } from "../blocks/pasting.js";
import { allowed, isBarred, isSeamless } from "./caret.js";
import { removable, seenRange, spareLine, wallsIn } from "./edges.js";
import { holding, isStyle, isVerbatim, markupIn, pastUnseen, stretchAt } from "./markup.js";
import { splice } from "./splice.js";
import { pending, setPending, wrote } from "./typing.js";

/** @import { ChangeSet, EditorState, TransactionSpec } from "@codemirror/state" */
/** @import { Change, Source } from "./splice.js" */

/** @typedef {{changes: ChangeSet, selection: EditorSelection, effects: StateEffect<unknown>[]}} Edit */

/**
 * @param {EditorState} state
 * @param {Change | Change[]} changes
 * @param {number} caret
 * @param {StateEffect<unknown>[]} [effects]
 * @returns {Edit}
 */
const edit = (state, changes, caret, effects = []) => ({
  changes: state.changes(changes),
  selection: EditorSelection.create([EditorSelection.cursor(caret, -1)]),
  effects,
});

/**
 * Replaces a range, closing and reopening the marks that it cuts. A line break in `insert` splits them.
 * It can be given to `dispatch`, and changes nothing if the markup cannot be kept whole.
 * @param {EditorState} state
 * @param {Change} change
 * @param {Source} [source]
 * @returns {Edit}
 */
export function replaceSeen(state, change, source = "other") {
  let { from, to, insert } = change;
  if (source === "other" && from === to && insert.includes("\n")) {
    // Half of a page's name would be a link to another page.
    const name = holding(stretchAt(state, from).pairs, from).find(
      (pair) => isVerbatim(pair) && !isStyle(pair) && pair.kind !== "Comment",
    );
    if (name && from > name.inner.from) from = to = name.inner.to + name.close.length;
  }
  const [part, ...others] = removable(state, { from, to });
  if (!part) {
    if (!insert || from < to) return edit(state, [], state.selection.main.head);
    const isBefore = wallsIn(state, change)[0].from === from;
    const text = isBefore ? insert.replace(/\n{0,2}$/, "\n\n") : insert.replace(/^\n{0,2}/, "\n\n");
    return edit(state, { from, to, insert: text }, from + (isBefore ? insert : text).length);
  }
  const first = splice(state, { ...part, insert }, source);
  const rest = others.map((other) => splice(state, { ...other, insert: "" }, "other"));
  if (!first || rest.includes(null)) return edit(state, [], state.selection.main.head);
  const changes = [first, ...rest].flatMap((one) => one?.changes ?? []);
  const effects = [setPending.of(first.pending ?? null), ...(first.written ? [wrote.of(first.written)] : [])];
  return edit(state, changes, first.caret, effects);
}

/**
 * @param {EditorState} state
 * @param {Change} change
 */
function deleteBeside(state, change) {
  const { head } = state.selection.main;
  const forward = change.from >= head;
  const range = seenRange(state, change, forward);
  const [wall] = wallsIn(state, range);
  if (!wall || range.to - range.from > 1 + (wall.to - wall.from) * +(range.from <= wall.from && range.to >= wall.to)) {
    return replaceSeen(state, { ...range, insert: "" });
  }
  // At a wall the key takes an empty line, or else only moves the caret: into a box, but never out of one.
  const spare = spareLine(state);
  if (spare && wall.role === (forward ? "closeFence" : "openFence"))
    return edit(state, { ...spare, insert: "" }, spare.from - +forward);
  if (wall.role === (forward ? "closeFence" : "openFence")) return edit(state, [], head);
  const place = allowed(state, forward ? wall.from : wall.to, forward);
  return spare ? edit(state, { ...spare, insert: "" }, place - +forward) : edit(state, [], place);
}

/**
 * @param {EditorState} state
 * @param {Change} removal
 * @param {Change} drop
 * @returns {Edit}
 */
function move(state, removal, drop) {
  const place = allowed(state, drop.from);
  const isLines = drop.insert.includes("\n") && drop.insert === copyLines(state);
  const { changes } = (isLines && removeLines(state)) || replaceSeen(state, removal);
  const from = changes.mapPos(place);
  const between = state.update({ changes, selection: { anchor: from }, filter: false }).state;
  const blocks = isLines && pasteBlocks(between, drop.insert.trimEnd());
  const insert = isLines ? `\n\n${drop.insert.trimEnd()}\n\n` : drop.insert;
  const dropped = blocks ? { ...blocks, effects: [] } : replaceSeen(between, { from, to: from, insert }, "paste");
  // Text that cannot be put down stays where it was.
  return dropped.changes.empty ? edit(state, [], place) : { ...dropped, changes: changes.compose(dropped.changes) };
}

/**
 * Whether a change takes one of two marks or fences, or text off a fence's line break.
 * @param {EditorState} state
 * @param {Change} change
 */
const cutsMarkup = (state, { from, to }) =>
  from < to &&
  markupIn(state, from, to).some(({ partner, ...markup }) => {
    const isTouched = markup.block ? markup.role !== "widget" : markup.from < to && markup.to > from;
    const other = partner ?? markup;
    const isWhole = from <= Math.min(markup.from, other.from) && to >= Math.max(markup.to, other.to);
    return isTouched && !isWhole && (partner || markup.block);
  });

/**
 * Whether the change needs no care. Most keys end here.
 * @param {EditorState} state
 * @param {Change} change
 */
function isHarmless(state, { from, to, insert }) {
  const near = markupIn(state, from, to);
  // A form or a grid changes the text that its widget stands for.
  const isInWidget = near.some(
    (markup) =>
      (markup.block || markup.role === "widget") &&
      (from === to
        ? markup.from < from && markup.to > to
        : markup.from <= from && markup.to >= to && markup.to - markup.from > to - from),
  );
  if (isInWidget || (from === to && from === state.selection.main.head && near.some(isBarred))) return true;
  // A comment is a box: it may be empty, and it looks after what is typed in it.
  const isComment = (/** @type {{kind: string}} */ { kind }) => kind === "Comment";
  if (!insert.includes("\n") && holding(stretchAt(state, from).pairs, from, to).some(isComment)) return true;
  if (state.field(pending) || near.some(({ role, to: end }) => role !== "prefix" || end > from)) return false;
  if (from === to && /^[\p{L}\p{N} ]*$/u.test(insert)) return true;
  return !stretchAt(state, from).pairs.length && !stretchAt(state, to).pairs.length;
}

/**
 * The browser may type on the other side of a hidden mark than the caret is on.
 * @param {EditorState} state
 * @param {Change} change
 * @returns {Change}
 */
function atCaret(state, change) {
  const { from, to, head, empty } = state.selection.main;
  /** @type {(one: number, other: number) => boolean} */
  const looksSame = (one, other) =>
    pastUnseen(state, Math.min(one, other), true, (markup) => markup.role === "prefix" || isSeamless(state, markup)) >=
    Math.max(one, other);
  if (empty) return change.from === change.to && looksSame(change.from, head) ? { ...change, from, to } : change;
  return looksSame(change.from, from) && looksSame(change.to, to) ? { ...change, from, to } : change;
}

/**
 * @param {EditorState} state
 * @param {Change} change
 * @param {Source} source
 * @returns {Edit | null} Null if the change is right as it is.
 */
export function mend(state, change, source) {
  const meant = source === "type" && change.insert ? atCaret(state, change) : change;
  const { to } = state.selection.main.empty || meant.insert.endsWith("\n") ? meant : withoutBreak(state, meant);
  if (to < meant.to) return replaceSeen(state, { ...meant, to }, source);
  if (meant.from === change.from && isHarmless(state, meant)) return null;
  const { empty, head } = state.selection.main;
  const isBeside = empty && !meant.insert && (meant.from === head || meant.to === head);
  return isBeside ? deleteBeside(state, meant) : replaceSeen(state, meant, source);
}

/**
 * @param {Transaction} transaction
 * @returns {Edit | null}
 */
function mended(transaction) {
  const { startState: state } = transaction;
  const changes = listed(transaction.changes);
  if (transaction.isUserEvent("move.drop") && changes.length === 2) {
    const [one, other] = changes;
    return one.insert ? move(state, other, one) : move(state, one, other);
  }
  if (changes.length > 1)
    return changes.some((one) => cutsMarkup(state, one)) ? edit(state, [], state.selection.main.head) : null;
  let [change] = changes;
  // A composed word is mended when it is finished.
  if (transaction.isUserEvent("input.type.compose") && !cutsMarkup(state, change)) return null;
  if (transaction.isUserEvent("input.drop") && change.from === change.to) {
    change = { ...change, from: allowed(state, change.from), to: allowed(state, change.from) };
    return replaceSeen(state, change, "paste");
  }
  const isTyped = transaction.isUserEvent("input.type") && !change.insert.includes("\n");
  return mend(state, change, isTyped ? "type" : transaction.isUserEvent("input.paste") ? "paste" : "other");
}

/**
 * @param {Transaction} transaction
 * @returns {Transaction | TransactionSpec | (Transaction | TransactionSpec)[]}
 */
export function guardEdits(transaction) {
  if (!transaction.docChanged || !isDirectEdit(transaction)) return transaction;
  const better = mended(transaction);
  if (!better) return transaction;
  const { doc } = transaction.startState;
  const { changes, selection, effects } = better;
  if (changes.apply(doc).eq(transaction.newDoc)) {
    // A command that put the caret somewhere of its own knows best.
    const isPlain = ["input.type", "delete"].some((name) => transaction.isUserEvent(name));
    return [transaction, { selection: isPlain ? selection : undefined, effects, sequential: true }];
  }
  const isolation = transaction.annotation(isolateHistory);
  return {
    changes,
    selection,
    effects: [
      ...StateEffect.mapEffects(transaction.effects, transaction.changes.invert(doc).compose(changes)),
      ...effects,
    ],
    annotations: isolation ? isolateHistory.of(isolation) : [],
    userEvent: transaction.annotation(Transaction.userEvent),
    scrollIntoView: transaction.scrollIntoView,
  };
}

/**
 * A line is not moved past a fence, nor out of a pair that spans lines.
 * @param {Transaction} transaction
 * @returns {Transaction | TransactionSpec}
 */
export function guardLineMoves(transaction) {
  if (!transaction.isUserEvent("move.line")) return transaction;
  return listed(transaction.changes).some((change) => cutsMarkup(transaction.startState, change)) ? {} : transaction;
}

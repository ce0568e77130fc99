// Keeps each edit that reaches a box within its body, and the caret off its delimiters.
import { isDirectEdit, listed } from "../../changes.js";
import { replaceSeen } from "../guard/edits.js";
import { boxAt, holds, markersOf, within } from "./box.js";
import { tell } from "./notices.js";
import { write } from "./writing.js";

/** @import { ChangeSet, EditorState, Transaction, TransactionSpec } from "@codemirror/state" */
/** @import { Box } from "./box.js" */
/** @import { Edit } from "./writing.js" */
/** @typedef {Edit & {isInside: boolean, takesCaret?: boolean}} Piece */

/** The user event of a command that changes a box as a whole. */
export const RESHAPE = "control.box";

/**
 * The comment that the selection starts or ends in.
 * @param {EditorState} state
 */
function commentAtHand(state) {
  const { anchor, head } = state.selection.main;
  return [...new Set([anchor, head])].map((end) => boxAt(state, end)).find((box) => box?.kind === "comment");
}

/**
 * A triple click or a drag over a comment takes its hidden delimiters too, but what is typed next is meant for it.
 * @param {EditorState} state
 */
export function bodyIfSelected(state) {
  const { from, to } = state.selection.main;
  const text = state.sliceDoc(from, Math.min(to, state.doc.lineAt(from).to));
  const opener = /%%|<!--/.exec(text);
  const box = opener && boxAt(state, from + opener.index + opener[0].length);
  if (box?.kind !== "comment" || box.whole.from < from || box.whole.to > to) return null;
  const isAlone = markersOf(text).length >= box.whole.from - from && !state.sliceDoc(box.whole.to, to).trim();
  return isAlone ? { from: box.from, to: box.to } : null;
}

/**
 * Cuts an edit at the edges of the boxes that it starts and ends in, and spares their delimiters.
 * @param {EditorState} state
 * @param {Edit} edit
 * @param {Box | null} [home] Takes the new text, if the edit touches it.
 * @returns {Piece[]}
 */
function cut(state, { from, to, insert }, home) {
  const { doc, selection } = state;
  /** @param {Box | null | undefined} box */
  const spared = (box) => (box && !(box.open && from <= box.whole.from && to >= box.whole.to) ? box : null);
  const target = home && from <= home.whole.to && to >= home.whole.from ? spared(home) : null;
  /** @type {(box: Box, text: string) => Piece} */
  const inside = (box, text) => {
    const clamp = (/** @type {number} */ position) => Math.max(box.from, Math.min(box.to, position));
    return {
      from: clamp(from),
      to: clamp(to),
      insert: text,
      isInside: true,
      takesCaret: box.from === target?.from || text !== "",
    };
  };
  const [first, last] = [spared(boxAt(state, from)), spared(boxAt(state, to))];
  const only = target && selection.main.empty ? target : first?.from === last?.from && first;
  if (only) return [inside(only, insert)];

  const boxes = [first, target, last].filter((box) => box !== null);
  const distinct = boxes.filter((box, index) => box.from !== boxes[index - 1]?.from);
  const taker = target ?? first;
  const [head, tail] = [distinct.find((box) => box.whole.from <= from || box === first), distinct.at(-1)];
  const outside = { from, to, insert: taker ? "" : insert, isInside: false };
  // The line breaks around a block stay, unless nothing would be left to join its fences.
  if (head) {
    const end = head.isBlock ? doc.lineAt(head.whole.to).to : head.whole.to;
    outside.from = head.isBlock && to < doc.lineAt(to).to ? end + 1 : end;
  }
  if (tail && tail !== head) {
    const start = tail.isBlock ? doc.lineAt(tail.whole.from).from : tail.whole.from;
    outside.to = tail.isBlock && (head || outside.insert || from > doc.lineAt(from).from) ? start - 1 : start;
  }
  const pieces = distinct.map((box) => inside(box, box.from === taker?.from ? insert : ""));
  if (outside.from < outside.to || (outside.insert && outside.from === outside.to)) pieces.push(outside);
  return pieces.sort((one, other) => one.from - other.from);
}

/**
 * Whether the box that was written in still ends where it should, and holds the caret.
 * @param {EditorState} state
 * @param {Box} old
 * @param {ChangeSet} changes
 * @param {number} caret
 */
function isIntact(state, old, changes, caret) {
  const box = boxAt(state, caret);
  if (box?.kind !== old.kind || !box.close) return false;
  const hasMoved = changes.touchesRange(old.whole.from + 1) === "cover";
  return hasMoved || !old.close || box.whole.to === changes.mapPos(old.whole.to, -1);
}

/**
 * @param {EditorState} state
 * @param {Edit} edit
 */
function writeOutside(state, edit) {
  const { changes, selection } = replaceSeen(state, edit);
  return { changes, caret: selection.main.head };
}

/**
 * @param {Transaction} transaction
 * @param {Piece[]} pieces
 * @returns {TransactionSpec}
 */
function rewritten(transaction, pieces) {
  const same = JSON.stringify(transaction.changes);
  let [state, changes, caret] = [transaction.startState, transaction.startState.changes(), -1];
  /** @param {ChangeSet} step */
  const after = (step) =>
    changes.empty && JSON.stringify(step) === same
      ? transaction.state
      : state.update({ changes: step, filter: false }).state;

  for (const piece of pieces) {
    const edit = { ...piece, from: changes.mapPos(piece.from, -1), to: changes.mapPos(piece.to, -1) };
    const box = piece.isInside ? boxAt(state, edit.from) : null;
    let step = box ? write(state, box, edit, false) : writeOutside(state, edit);
    let next = after(step.changes);
    if (box && (box.kind === "comment" || box.kind === "maths") && !isIntact(next, box, step.changes, step.caret)) {
      step = write(state, box, edit, true);
      next = after(step.changes);
      if (!isIntact(next, box, step.changes, step.caret)) return { effects: tell.of("box_would_break") };
    }
    caret = caret < 0 || piece.takesCaret ? step.caret : step.changes.mapPos(caret);
    [state, changes] = [next, changes.compose(step.changes)];
  }
  const { effects, scrollIntoView, selection } = transaction;
  const isSame = JSON.stringify(changes) === same;

  if (isSame && (!isDirectEdit(transaction) || transaction.isUserEvent("input.type.compose"))) return transaction;
  // Without its user event the edit passes the general guard, which would read the body as Markdown.
  const movesCaret = selection || transaction.isUserEvent("delete");
  return { changes, selection: movesCaret ? { anchor: caret } : undefined, effects, scrollIntoView };
}

/**
 * @param {Transaction} transaction
 * @returns {TransactionSpec}
 */
export function confineEdit(transaction) {
  if (!transaction.docChanged || transaction.isUserEvent(RESHAPE)) return transaction;
  const { startState: state, changes } = transaction;
  const [edits, home] = [listed(changes), commentAtHand(state)];
  if (!isDirectEdit(transaction)) {
    const box = edits.length === 1 && boxAt(state, edits[0].from);
    if (box && holds(box, edits[0].from) && holds(box, edits[0].to)) {
      return rewritten(transaction, [{ ...edits[0], isInside: true }]);
    }
    const isAimedAtComment = home && state.selection.main.empty && changes.touchesRange(home.from, home.to);
    return isAimedAtComment && transaction.isUserEvent("control")
      ? { effects: tell.of("comment_is_plain") }
      : transaction;
  }
  const isDrop = transaction.isUserEvent("input.drop") || transaction.isUserEvent("move");
  const body = !isDrop && edits.length === 1 && edits[0].insert && bodyIfSelected(state);
  if (body) return rewritten(transaction, [{ ...edits[0], ...body, isInside: true }]);
  const pieces = edits.flatMap((edit) => cut(state, edit, isDrop ? undefined : home));
  return pieces.some(({ isInside }) => isInside) ? rewritten(transaction, pieces) : transaction;
}

/**
 * @param {Transaction} transaction
 * @returns {TransactionSpec | TransactionSpec[]}
 */
export function confineCaret(transaction) {
  const { empty, head } = transaction.newSelection.main;
  const box = empty && transaction.selection && boxAt(transaction.state, head);
  const anchor = box ? within(transaction.state, box, head) : head;
  return anchor === head ? transaction : [transaction, { selection: { anchor }, sequential: true }];
}

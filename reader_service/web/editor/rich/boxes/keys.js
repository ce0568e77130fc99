// The keys within a box, and those that lead into one.
import { syntaxTree } from "@codemirror/language";
import { Direction } from "@codemirror/view";

import { isBlank } from "../../prefixes.js";
import { focusHeading, leave, moveTo, remove } from "./actions.js";
import { BOX_NODES, bodyOf, boxAt, boxOf, holds, isDrawn, markersOf, textStart } from "./box.js";
import { tell } from "./notices.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Command, EditorView, KeyBinding } from "@codemirror/view" */
/** @import { Box } from "./box.js" */
/** @typedef {(view: EditorView, box: Box) => boolean} BoxCommand */

const INDENT = "    ";

/**
 * @param {BoxCommand} command
 * @returns {Command}
 */
const inBox = (command) => (view) => {
  const { anchor, head } = view.state.selection.main;
  const box = boxAt(view.state, anchor) ?? boxAt(view.state, head);
  return box !== null && command(view, box);
};

/**
 * The part of a line that belongs to the body.
 * @param {EditorState} state
 * @param {Box} box
 * @param {number} [position]
 */
function lineIn({ doc, selection }, box, position = selection.main.head) {
  const line = doc.lineAt(position);
  return { from: Math.max(box.from, textStart(line, box.prefix)), to: Math.min(box.to, line.to) };
}

/**
 * @param {EditorView} view
 * @param {string} text
 */
function type(view, text) {
  if (view.state.readOnly) return true;
  view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input" });
  return true;
}

/** @type {BoxCommand} */
function newLine(view, box) {
  const { from } = view.state.selection.main;
  const before = box.kind === "comment" ? "" : view.state.sliceDoc(lineIn(view.state, box, from).from, from);
  return type(view, `\n${/^[ \t]*/.exec(before)?.[0]}`);
}

/**
 * @param {-1 | 1} side
 * @returns {BoxCommand}
 */
const indent = (side) => (view, box) => {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (state.readOnly) return false;
  const unit = /^\t/m.test(bodyOf(state, box)) ? "\t" : INDENT;
  if (side > 0 && from === to) return type(view, unit);
  const changes = [];
  for (let at = Math.max(from, box.from); at <= Math.min(to, box.to); at = state.doc.lineAt(at).to + 1) {
    const line = lineIn(state, box, at);
    const taken = side < 0 ? (/^(?:\t| {1,4})/.exec(state.sliceDoc(line.from, line.to))?.[0].length ?? 0) : 0;
    if (taken || side > 0) changes.push({ from: line.from, to: line.from + taken, insert: side > 0 ? unit : "" });
  }
  if (changes.length) view.dispatch({ changes, userEvent: "input.indent" });
  else if (box.kind === "code") focusHeading(view);
  return true;
};

/** @type {BoxCommand} A comment stays, or one key too many would publish the words that are typed next. */
function eraseEmpty(view, box) {
  if (box.kind !== "comment") return remove(view, box);
  view.dispatch({ effects: tell.of("comment_is_empty") });
  return true;
}

/**
 * At the edge of the body nothing is taken, unless the box is empty. Between lines the prefix goes with the break.
 * @param {-1 | 1} side
 * @returns {BoxCommand}
 */
const erase = (side) => (view, box) => {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const line = lineIn(state, box);
  if (!empty || state.readOnly) return false;
  if (side < 0 ? head <= box.from : head >= box.to) return side > 0 || box.from < box.to || eraseEmpty(view, box);
  if (head !== (side < 0 ? line.from : line.to)) return false;
  const [from, to] = side < 0 ? [state.doc.lineAt(head).from - 1, head] : [head, lineIn(state, box, head + 1).from];
  view.dispatch({ changes: { from, to }, selection: { anchor: from }, scrollIntoView: true, userEvent: "delete" });
  return true;
};

/**
 * @param {EditorState} state
 * @param {number} number Of a line.
 * @param {-1 | 1} side
 */
function pastBlankLines({ doc }, number, side) {
  while (number > 1 && number < doc.lines && isBlank(doc.line(number).text)) number += side;
  return number;
}

/**
 * The box that the caret stands next to, with nothing but blank lines between.
 * @param {EditorState} state
 * @param {-1 | 1} side
 */
function neighbour(state, side) {
  const { doc, selection } = state;
  const { head, empty } = selection.main;
  if (!empty || boxAt(state)) return null;
  const mark = syntaxTree(state).resolveInner(head, side);
  if (mark.parent?.name === "Comment") return boxOf(state, mark.parent);
  const line = doc.lineAt(head);
  if (side < 0 ? !isBlank(doc.sliceString(line.from, head)) : head < line.to) return null;
  const number = pastBlankLines(state, line.number + side, side);
  const box = number >= 1 && number <= doc.lines ? boxAt(state, doc.line(number).to) : null;
  return box?.isBlock ? box : null;
}

/**
 * Text is never joined to a box: the key leads into it, and an empty line is left to the usual rules.
 * @param {-1 | 1} side
 * @returns {Command}
 */
const eraseToward = (side) => (view) => {
  const box = neighbour(view.state, side);
  const { text } = view.state.doc.lineAt(view.state.selection.main.head);
  if (!box || (box.isBlock && (markersOf(text) === text || (side < 0 && markersOf(text))))) return false;
  return moveTo(view, side < 0 ? box.to : box.from);
};

/**
 * @param {EditorView} view
 * @param {-1 | 1} arrow Left or right.
 */
export const sideOf = (view, arrow) =>
  /** @type {-1 | 1} */ (view.textDirectionAt(view.state.selection.main.head) === Direction.LTR ? arrow : -arrow);

/**
 * Moves to the line beyond a block, if there is one.
 * @param {EditorView} view
 * @param {Box} box
 * @param {-1 | 1} side
 */
function stepOut(view, box, side) {
  if (!box.isBlock) return leave(view, box, side);
  const { doc } = view.state;
  let number = doc.lineAt(side < 0 ? box.whole.from : box.whole.to).number + side;
  if (number < 1 || number > doc.lines) return false;
  if (isBlank(doc.line(number).text) && number + side >= 1 && number + side <= doc.lines) number += side;
  const line = doc.line(number);
  return moveTo(view, side < 0 ? line.to : line.from + markersOf(line.text).length);
}

/**
 * The inside of a comment's edge and its outside are two places.
 * @param {-1 | 1} arrow
 * @returns {Command}
 */
const sideways = (arrow) => (view) => {
  const [{ state }, side] = [view, sideOf(view, arrow)];
  const { head, empty } = state.selection.main;
  const box = empty && boxAt(state);
  if (box) return head === (side < 0 ? box.from : box.to) && (stepOut(view, box, side) || true);
  const next = neighbour(state, side);
  return next !== null && !next.isBlock && moveTo(view, side < 0 ? next.to : next.from);
};

/**
 * CodeMirror would pass over a drawing, and could land on a fence.
 * @param {-1 | 1} side
 * @returns {Command}
 */
const vertically = (side) => (view) => {
  const { state } = view;
  const { main } = state.selection;
  if (!main.empty) return false;
  const [here, target] = [boxAt(state), view.moveVertically(main, side > 0).head];
  if (here?.isBlock) {
    const isLastRow = view.moveToLineBoundary(main, side > 0).head * side >= (side < 0 ? -here.from : here.to);
    return (isLastRow || !holds(here, target)) && (stepOut(view, here, side) || true);
  }
  /** @type {Box[]} */
  const passed = [];
  const reach = state.doc.line(pastBlankLines(state, state.doc.lineAt(target).number, side));
  const [from, to] = side < 0 ? [reach.to, main.head] : [main.head, reach.to];
  syntaxTree(state).iterate({
    from,
    to,
    enter: ({ name, node }) => void (BOX_NODES.includes(name) && passed.push(boxOf(state, node))),
  });
  const drawn = passed.filter(isDrawn).at(side < 0 ? -1 : 0);
  return drawn !== undefined && moveTo(view, side < 0 ? drawn.to : drawn.from);
};

/**
 * @param {-1 | 1} side
 * @param {boolean} extend
 * @returns {BoxCommand}
 */
const toRowEnd = (side, extend) => (view, box) => {
  const { main } = view.state.selection;
  if (!holds(box, main.head)) return false;
  const [line, row] = [lineIn(view.state, box), view.moveToLineBoundary(main, side > 0)];
  const head = Math.max(line.from, Math.min(line.to, row.head));
  view.dispatch({ selection: { anchor: extend ? main.anchor : head, head }, scrollIntoView: true });
  return true;
};

/** @type {BoxCommand} A second press selects the whole note. */
function selectBody(view, box) {
  const { from, to } = view.state.selection.main;
  if (from <= box.from && to >= box.to && box.from < box.to) return false;
  view.dispatch({ selection: { anchor: box.from, head: box.to } });
  return true;
}

/** @type {KeyBinding[]} */
export const BOX_KEYS = [
  { key: "Enter", run: inBox(newLine), shift: inBox(newLine) },
  { key: "Tab", run: inBox(indent(1)), shift: inBox(indent(-1)) },
  { key: "Mod-Enter", run: inBox((view, box) => leave(view, box, 1)) },
  { key: "Mod-Shift-Enter", run: inBox((view, box) => leave(view, box, -1)) },
  { key: "Escape", run: inBox((view, box) => (view.state.readOnly ? stepOut : leave)(view, box, 1)) },
  { key: "Alt-Enter", run: inBox(focusHeading) },
  { key: "Mod-a", run: inBox(selectBody) },
  { key: "Home", run: inBox(toRowEnd(-1, false)), shift: inBox(toRowEnd(-1, true)) },
  { key: "End", run: inBox(toRowEnd(1, false)), shift: inBox(toRowEnd(1, true)) },
  { key: "ArrowLeft", run: sideways(-1) },
  { key: "ArrowRight", run: sideways(1) },
  { key: "ArrowUp", run: vertically(-1) },
  { key: "ArrowDown", run: vertically(1) },
  ...["", "Shift-", "Mod-", "Alt-"].flatMap((held) => [
    { key: `${held}Backspace`, run: inBox(erase(-1)) },
    { key: `${held}Backspace`, run: eraseToward(-1) },
    { key: `${held}Delete`, run: inBox(erase(1)) },
    { key: `${held}Delete`, run: eraseToward(1) },
  ]),
];

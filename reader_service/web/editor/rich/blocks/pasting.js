// Puts pasted blocks beside the caret's own, so that neither takes the other's marker, tick or heading level.
import { nested, paragraphBreak } from "../../prefixes.js";
import { blockInsertion } from "../insert.js";
import { removeLines } from "./cutting.js";
import { andThen, Edit, gapAbove } from "./edit.js";
import { deleteSelection } from "./enter.js";
import { wholeLines } from "./lines.js";
import { following, markerOf, nextMarker } from "./markup.js";
import { endOf, isEmpty, isLoose, isProse, itemOf, prefixOf, rowAt, widthOf } from "./rows.js";
import { isAtEnd, isAtStart } from "./selected.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Change } from "./edit.js" */
/** @import { Level, Row } from "./rows.js" */

const MARKER = /^(?:[-+*]|\d{1,9}[.)])(?= )/;
const BLOCK_START = /^(?:(?:#{1,6}|[-+*]|\d{1,9}[.)]) |>)/;

/** @param {string} text */
export const beginsBlock = (text) => BLOCK_START.test(text);

/** @param {string} text */
export const isItems = (text) =>
  MARKER.test(text) && text.split("\n").every((line) => MARKER.test(line) || !/^\S/.test(line));

/**
 * Gives items the markers of the list that they join, or they would begin another.
 * @param {string} text
 * @param {string} marker The first one's.
 * @param {boolean} counts Whether the numbers go up.
 */
function remarked(text, marker, counts) {
  let wider = 0;
  const lines = text.split("\n").map((line) => {
    const own = MARKER.exec(line)?.[0];
    if (!own) return line.replace(/^\s+/, (space) => " ".repeat(Math.max(0, widthOf(space) + wider)));
    const item = marker + line.slice(own.length);
    [wider, marker] = [marker.length - own.length, counts ? following(marker) : marker];
    return item;
  });
  return { items: lines.join("\n"), next: marker };
}

/**
 * @param {EditorState} state
 * @param {Row} row
 * @param {Level} item
 * @param {string} text
 */
function asSiblings(state, row, { node, prefix, opens }, text) {
  const [edit, { from }, own] = [new Edit(state), node.firstChild ?? node, markerOf(state, node)];
  const indent = prefix.slice(0, from - state.doc.lineAt(from).from);
  const parting = `${isLoose(state, node) ? `\n${indent.trimEnd()}` : ""}\n${indent}`;
  const isAfter = !opens || !(isEmpty(row) || isAtStart(state, row));
  const { items, next } = remarked(text, isAfter ? nextMarker(state, node) : own, nextMarker(state, node) !== own);
  const insert = nested(items, indent);
  if (isAfter) {
    const { to } = state.doc.lineAt(Math.max(endOf(node), row.line.to));
    return edit.replace(to, to, parting + insert).done(to, parting.length + insert.length);
  }
  if (isEmpty(row)) return edit.replace(from, row.line.to, insert).done(from, insert.length);
  // What the item holds would fall out of it behind a longer number.
  const marker = next.length === own.length ? next : own;
  return edit.replace(from, from + own.length, insert + parting + marker).done(from, insert.length);
}

/**
 * @param {EditorState} state
 * @param {Row} row
 * @param {string} text
 * @param {number} depth How many of the row's containers the text goes in.
 */
function above(state, row, text, depth) {
  const level = row.levels[depth - 1];
  const [prefix, from] = [level?.prefix ?? "", level?.to ?? row.line.from];
  const gap = gapAbove(state, row, depth);
  const lead = (gap === null ? "" : `${gap}\n`) + state.sliceDoc(row.line.from, from) + nested(text, prefix);
  return new Edit(state).replace(row.line.from, from, lead + paragraphBreak(prefix)).done(row.line.from, lead.length);
}

/**
 * @param {EditorState} state
 * @param {string} text
 * @returns {Change | null} Null in the middle of a paragraph.
 */
function atCaret(state, text) {
  const row = rowAt(state);
  const item = itemOf(row);
  if (item && isItems(text)) return asSiblings(state, row, item, text);
  const isQuoted = row.levels.at(-1)?.kind === "quote" && /^(?!> ?\[!)(?:>.*(?:\n|$))+$/.test(text);
  if (isQuoted) text = text.replace(/^> ?/gm, "");
  if (!isProse(row) || isEmpty(row)) return blockInsertion(state, text, "");
  const [isStart, isEnd] = [isAtStart(state, row), isAtEnd(state, row)];
  if (isQuoted && row.kind === "text" && (isStart || isEnd) && !beginsBlock(text) && !text.includes("\n\n")) {
    const [at, lines] = [isStart ? row.from : row.line.to, nested(isStart ? `${text}\n` : `\n${text}`, prefixOf(row))];
    return new Edit(state).replace(at, at, lines).done(at, lines.length);
  }
  if (isStart && row.leaf && row.leaf.from >= row.line.from) {
    const opened = isQuoted && row.kind !== "title" ? -1 : row.levels.findIndex(({ opens }) => opens);
    return above(state, row, text, opened < 0 ? row.levels.length : opened);
  }
  const isInside = row.leaf?.name === "Paragraph" && row.kind === "text" && !(isEnd && row.leaf.to <= row.line.to);
  return isInside ? null : blockInsertion(state, text, "");
}

/**
 * @param {EditorState} state
 * @param {string} text Whole blocks.
 * @returns {Change | null} Null in the middle of a paragraph.
 */
export function pasteBlocks(state, text) {
  if (state.selection.main.empty) return atCaret(state, text);
  const removal = (wholeLines(state)?.hasBreak && removeLines(state)) || deleteSelection(state);
  const pasted = atCaret(state.update({ ...removal, filter: false }).state, text);
  return pasted && andThen(state, removal, () => pasted);
}

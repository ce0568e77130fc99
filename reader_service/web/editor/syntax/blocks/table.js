// GFM tables, in which a `|` in a wikilink or a comment splits no cell.
import { Excerpt } from "../excerpt.js";
import { node } from "../nodes.js";
import { opensComment, Scanner } from "../scanner.js";
import { endOf, exec, skip, skipBack } from "../text.js";
import { BLOCK_ID_LINE, Lines } from "./paragraph.js";

/** @import { Node } from "../nodes.js" */
/** @import { BlockRule, BlockState } from "./state.js" */

const DELIMITER_ROW = /(?!-[ \t])\|?(?:[ \t]*:?-+:?[ \t]*(?:\||$))+[ \t]*$/y;
const IN_ROW = /\\[^\n]|\||`+|%%|<!--|\[\[(?:(?!\[\[|\]\])[^\n])*\]\]/g;

/**
 * Where each cell of the line lies, with the empty ones that are outside the first and the last bar.
 * @param {BlockState} state
 * @param {number} line
 */
function split(state, line) {
  const [{ text, scanner }, { start, end }] = [state, state.line(line)];
  const cells = [];
  let [from, position, codeEnd] = [start, start, 0];
  const search = () => exec(IN_ROW, text, position, end);
  for (let match = search(); match; match = search()) {
    position = endOf(match);
    const isInCode = match.index < codeEnd;
    if (match[0] === "|" && !(isInCode && state.note.grammar.isMkDocs)) {
      cells.push({ from, to: match.index });
      from = position;
    } else if (!isInCode && match[0][0] === "`") codeEnd = scanner.codeEnd(match.index, position);
    else if (!isInCode && opensComment(match[0], 0))
      position = Math.min(scanner.commentEnd(match.index) || position, end);
  }
  return [...cells, { from, to: end }];
}

/**
 * The head needs a cell for each column, and any more must be comments.
 * @param {BlockState} state
 * @param {number} line
 * @param {number} columns
 */
function isHead(state, line, columns) {
  const cells = split(state, line).map(({ from, to }) => state.text.slice(from, to).trim());
  if (cells.length > 2 && !cells.at(-1)) cells.pop();
  if (cells.length > 1 && state.match(/\|/y, line)) cells.shift();
  /** @param {string} cell */
  const isComment = (cell) => opensComment(cell, 0) && new Scanner(cell).commentEnd(0) === cell.length;
  return cells.length >= columns && cells.slice(columns).every(isComment);
}

/**
 * @param {string} name
 * @param {BlockState} state
 * @param {number} line
 */
function row(name, state, line) {
  const children = [];
  for (const cell of split(state, line)) {
    const from = skip(state.text, cell.from, " \t", cell.to);
    const to = skipBack(state.text, cell.to, from);
    if (from < to) children.push(node("TableCell", from, to, state.inlines(from, to)));
    if (state.text[cell.to] === "|") children.push(node("TableDelimiter", cell.to, cell.to + 1));
  }
  return state.take(name, line, line, children);
}

/**
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 */
function readTable(state, start, end) {
  const rows = [[row("TableHeader", state, start), state.take("TableDelimiter", start + 1, start + 1)]];
  for (let line = state.next; line < end; line = state.next) {
    if (state.isEmpty(line) || state.isOutdented(line) || state.isCode(line) || state.match(BLOCK_ID_LINE, line)) break;
    const lines = new Lines(state);
    const last = lines.opensComment(line) ? lines.take(line) : line;
    if (lines.onlyComments) {
      const hidden = new Excerpt(state.text, [[state.line(line).start, state.line(last).end]]);
      rows.push(hidden.masked(0, hidden.text.length).comments);
      state.next = last + 1;
    } else if (last > line || state.interrupts("quote", line, end)) break;
    else rows.push([row("TableRow", state, line)]);
  }
  return state.take("Table", start, state.next - 1, rows.flat());
}

/** @type {BlockRule} */
export function table(state, start, end) {
  if (start + 1 >= end || !state.content(start).includes("|") || state.isCode(start)) return null;
  const delimiters = !state.isOutdented(start + 1) && !state.isCode(start + 1) && state.match(DELIMITER_ROW, start + 1);
  const isTable = delimiters && isHead(state, start, delimiters[0].split(/-+/).length - 1);
  return isTable ? () => readTable(state, start, end) : null;
}

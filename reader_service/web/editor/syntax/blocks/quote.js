// `> quote`, and the `[!type]- Title` that makes one a callout.
import { inject, node } from "../nodes.js";
import { endOf, skip } from "../text.js";
import { Lines } from "./paragraph.js";
import { columnAfter } from "./state.js";

/** @import { BlockRule, BlockState, Line } from "./state.js" */

const CALLOUT = /\[![^\]|%<]+(?:\|[^\]%<]*)?\][+-]?/y;
// Lines that have and lack their `>` in turn would each be read by all the quotes above them.
const MOST_RESUMPTIONS = 20;

/**
 * The line as the quote's content sees it. One column after the `>` belongs to the mark, even if it is part of a tab.
 * @param {string} text
 * @param {Line} line
 * @returns {Line}
 */
function unquoted(text, { start: mark, end, indent, origin }) {
  const start = skip(text, mark + 1);
  const [column, padding] = [origin + indent + 1, Number(start > mark + 1)];
  const isWhole = text[mark + 1] === " " || column % 4 === 3;
  return {
    from: mark + 1 + (isWhole ? padding : 0),
    start,
    end,
    indent: columnAfter(text, mark + 1, start, column) - column - padding,
    origin: indent + 1 + padding,
  };
}

/**
 * Takes the marks off the lines that the quote may hold, and gives those lines as they were.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 */
function enter(state, start, end) {
  const lines = [];
  for (let [number, resumptions, wasMarked] = [start, 0, true]; number < end && !state.isEmpty(number); number++) {
    const line = state.line(number);
    const isMarked = state.text[line.start] === ">";
    if (isMarked && !wasMarked && ++resumptions > MOST_RESUMPTIONS) break;
    wasMarked = isMarked;
    const isOwn = isMarked && !state.isOutdented(number);
    if (!isOwn && state.isEmpty(number - 1)) break;
    if (!isOwn && state.interrupts("quote", number, end)) return { lines, isInterrupted: true };
    state.lines.set(number, isOwn ? unquoted(state.text, line) : { ...line, indent: -1 });
    lines.push({ line, isOwn });
  }
  return { lines, isInterrupted: false };
}

/** @type {BlockRule} */
export function quote(state, start, end) {
  if (state.isCode(start)) return null;
  return () => {
    const { lines, isInterrupted } = enter(state, start, end);
    const after = start + lines.length;
    // A formula or a comment may reach the block that ends the quote, whose indentation counts from the quote's.
    const below = state.line(after);
    if (isInterrupted) state.lines.set(after, { ...below, indent: below.indent - state.indent });
    const blocks = state.blocks(start, after, {
      indent: 0,
      above: "quote",
      limit: isInterrupted ? after : state.limit,
    });
    state.lines.set(after, below);
    for (const [index, { line }] of lines.entries()) state.lines.set(start + index, line);
    const own = lines.slice(0, state.next - start).filter(({ isOwn }) => isOwn);
    const marks = own.map(({ line }) => node("QuoteMark", line.start, line.start + 1));
    const to = Math.max(own[own.length - 1].line.end, blocks.at(-1)?.to ?? 0);
    return inject(node("Blockquote", marks[0].from, to, blocks), marks);
  };
}

/** @type {BlockRule} The title is a paragraph of its own, which only a comment takes past its line. */
export function calloutTitle(state, start, end) {
  const mark = state.above === "quote" && !state.isCode(start) && state.match(CALLOUT, start);
  if (!mark) return null;
  return () => {
    const lines = new Lines(state);
    let last = lines.take(start);
    while (state.line(last).end < lines.readTo && state.note.lineAt(lines.readTo) < end) last = lines.take(last + 1);
    // A line without its `>` goes on with the callout, as it would with a paragraph.
    const below = state.line(last + 1);
    if (last + 1 < end && below.indent < 0) state.lines.set(last + 1, { ...below, indent: 0 });
    const title = state.inlines(endOf(mark), state.line(last).end, false);
    return state.take("Paragraph", start, last, [node("CalloutMark", mark.index, endOf(mark)), ...title]);
  };
}

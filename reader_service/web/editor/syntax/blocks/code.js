// Fenced and indented code, and the Admonition plugin's fence, whose content is Markdown.
import { node } from "../nodes.js";
import { endOf } from "../text.js";

/** @import { Node } from "../nodes.js" */
/** @import { BlockRule, BlockState } from "./state.js" */

const OPENING = /`{3,}(?!`)(?=[^`]*$)|~{3,}/y;
const CLOSING = /(`+|~+)[ \t]*$/y;
const ADMONITION = /^\s*ad-[\p{L}\p{N}_-]+(?!\S)/iu;
const PARAMETER = /title:|(?:collapse|icon|color|metadata):(?!.*(?:%%|<!--))/iy;

/**
 * The code of some lines, in as few pieces as their containers' prefixes allow.
 * @param {BlockState} state
 * @param {number} first
 * @param {number} last
 * @param {number} column
 */
function codeText(state, first, last, column) {
  /** @type {Node[]} */
  const pieces = [];
  for (let line = first; line <= last; line++) {
    const [from, to] = [state.positionAt(line, column), state.line(line).end + Number(line < last)];
    const previous = pieces.at(-1);
    if (previous?.to === from) previous.to = to;
    else if (from < to) pieces.push(node("CodeText", from, to));
  }
  return pieces;
}

/** @type {BlockRule} */
export function indentedCode(state, start, end) {
  if (!state.isCode(start)) return null;
  return () => {
    let last = start;
    for (let line = start + 1; line < end && (state.isEmpty(line) || state.isCode(line)); line++) {
      if (!state.isEmpty(line)) last = line;
    }
    const pieces = codeText(state, start, last, state.indent + state.slack + 4);
    return { ...state.take("CodeBlock", start, last, pieces), from: Math.min(pieces[0].from, state.line(start).start) };
  };
}

/**
 * Code is often pasted between two quoted fences without its `>`, and Obsidian shows it as one block.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @param {string} fence
 */
function adoptUnquotedLines(state, start, end, fence) {
  let closing = start + 1;
  while (closing < end && !state.content(closing).startsWith(fence.slice(0, 3))) closing++;
  for (let number = start + 1; number < closing && closing < end; number++) {
    const line = state.line(number);
    if (line.indent < 0) state.lines.set(number, { ...line, indent: state.indent });
  }
}

/**
 * The line after the code, and the closing fence if that line has one.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @param {string} fence
 */
function fenceEnd(state, start, end, fence) {
  // In MkDocs the closing line is indented like the opening one, however far that is.
  const deepest = (state.note.grammar.isMkDocs ? state.line(start).indent : state.indent) + 3;
  let after = start + 1;
  for (; after < end && (state.isEmpty(after) || !state.isOutdented(after)); after++) {
    const closing = state.match(CLOSING, after);
    if (closing?.[1].startsWith(fence) && state.line(after).indent <= deepest) return { after, closing };
  }
  return { after, closing: null };
}

/**
 * Such a fence is text to MkDocs. Those like it further down are left open too, and need not each read to the end.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @param {string} fence
 */
function isLeftOpen(state, start, end, fence) {
  const kind = [fence, state.line(start).indent, state.indent, state.depth, end].join();
  const known = state.openFences.get(kind) ?? 0;
  const { after, closing } = start < known ? { after: known, closing: null } : fenceEnd(state, start, end, fence);
  if (!closing) state.openFences.set(kind, after);
  state.scanner.reach = Math.max(state.scanner.reach, state.note.lineEnd(after));
  return !closing;
}

/** @type {BlockRule} */
export function fencedCode(state, start, end, within) {
  const opening = state.match(OPENING, start);
  if (!opening || state.isCode(start)) return null;
  const isPasted = !within && start + 1 < end && state.line(start + 1).indent < 0;
  if (!within && !isPasted && state.note.grammar.isMkDocs && isLeftOpen(state, start, end, opening[0])) return null;
  return () => {
    if (isPasted) adoptUnquotedLines(state, start, end, opening[0]);
    const { after, closing } = fenceEnd(state, start, end, opening[0]);
    const [info, last] = [state.excerpt(endOf(opening), state.line(start).end), closing ? after : after - 1];
    if (ADMONITION.test(info.masked(0, info.text.length).text.replaceAll("\0", ""))) {
      let first = start + 1;
      while (first < after && state.match(PARAMETER, first)) first++;
      // It may define a link, and a comment may run on past its closing fence.
      state.blocks(first, after, { limit: after });
      return state.take("ForeignBlock", start, Math.max(last, state.next - 1));
    }
    return state.take("FencedCode", start, last, [
      node("CodeMark", opening.index, endOf(opening)),
      ...(info.text ? [info.literal("CodeInfo", 0, info.text.length)] : []),
      ...codeText(state, start + 1, after - 1, state.indent),
      ...(closing ? [node("CodeMark", closing.index, closing.index + closing[1].length)] : []),
    ]);
  };
}

// The blocks that only MkDocs has. The server draws them, so all that is read here is how far they go.
import { BLANK_LINE, Lines } from "../blocks/paragraph.js";
import { node } from "../nodes.js";
import { endOf, exec } from "../text.js";

/** @import { BlockRule, BlockState } from "../blocks/state.js" */

const WORD = /[\p{L}\p{N}_-]+/u.source;
const REST = /[ \t]*(?:(?:%%|<!--).*)?$/.source;
const ADMONITION = new RegExp(`(?:!!!|\\?\\?\\?\\+?) *(?:${WORD}(?: +${WORD})*(?: *".*?")?|".+?")${REST}`, "uy");
const TAB = new RegExp(`===(\\+!?|!\\+?)? +".*?"${REST}`, "y");
const SLASHES = new RegExp(`(/{3,8}) *(${WORD}) *(?:\\|.*)?$`, "uy");
const SNIPPET = /-+8<-+([ \t]+(?:".+"|'.+'|\[[ \t]*(?:start|end)[ \t]*:[ \t]*[a-z][\w-]*[ \t]*\]))?[ \t]*$/iy;
const ABBREVIATION = /\*\[(?:(?!%%|<!--)[^\]\\]){1,100}\] ?:/y;
const FORMULA = /\\\[|\\begin\{([A-Za-z]{1,40}\*?)\}/y;
const METADATA =
  /(?=[\w-]+: )(?=((?:[\w-]+:(?: (?:(?!%%|<!--).)*)?\n(?: {4}(?:(?!%%|<!--).)+\n)*)+))\1(?=[ \t]*\n|#|[ \t]+$)/y;

/**
 * The line after the last of a run that is indented so far. Blank lines do not end the run.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @param {number} indent
 */
function indentedUntil(state, start, end, indent) {
  let after = start;
  for (let line = start; line < end && (state.isEmpty(line) || state.line(line).indent >= indent); line++) {
    if (!state.isEmpty(line)) after = line + 1;
  }
  return after;
}

/**
 * Reads what is indented below a header, since it may define a link or open a comment. Gives its last line.
 * @param {BlockState} state
 * @param {number} header
 * @param {number} end
 */
function lastIndented(state, header, end) {
  const [column, first] = [state.line(header).indent, state.skipEmpty(header + 1, end)];
  const indent = Math.max(Math.min(state.line(first).indent, column + 4), column + 1);
  let next = header + 1;
  for (;;) {
    const after = indentedUntil(state, next, end, indent);
    if (after === next) return next - 1;
    state.blocks(next, after, { indent });
    next = state.next;
  }
}

/**
 * @param {RegExp} header
 * @param {BlockState} state
 * @param {number} line
 */
const headerAt = (header, state, line) => (state.isCode(line) ? null : state.match(header, line));

/** @type {BlockRule} */
export function admonition(state, start, end) {
  return (
    headerAt(ADMONITION, state, start) && (() => state.take("ForeignBlock", start, lastIndented(state, start, end)))
  );
}

/** @type {BlockRule} Tabs that follow each other are one block. */
export function tabs(state, start, end) {
  if (!headerAt(TAB, state, start)) return null;
  return () => {
    for (let header = start; ; ) {
      const last = lastIndented(state, header, end);
      header = state.skipEmpty(last + 1, end);
      const next = header < end && !state.isOutdented(header) && headerAt(TAB, state, header);
      if (!next || next[1]?.includes("!")) return state.take("ForeignBlock", start, last);
    }
  };
}

/** @type {BlockRule} */
export function slashBlock(state, start, end) {
  const header = headerAt(SLASHES, state, start);
  const closer = header && state.scanner.find(`(?<=\\n)[ \\t>]*${header[1]}[ \\t]*(?![^\\n])`, endOf(header));
  const last = closer ? state.note.lineAt(closer.index) : end;
  if (last >= end || state.isOutdented(last)) return null;
  return () => {
    state.blocks(start + 1, last, {});
    return state.take("ForeignBlock", start, state.next === last ? last : state.next - 1);
  };
}

/** @type {BlockRule} */
export function snippet(state, start, end) {
  const directive = headerAt(SNIPPET, state, start);
  if (!directive) return null;
  let last = start;
  if (!directive[1])
    do last++;
    while (last < end && !state.match(/-+8<-+[ \t]*$/y, last));
  return last < end ? () => state.take("ForeignBlock", start, last) : null;
}

/** @type {BlockRule} */
export function pluginBlock(state, start, end) {
  if (!headerAt(/::: +\S/y, state, start)) return null;
  return () => {
    const [after, lines] = [indentedUntil(state, start + 1, end, state.line(start).indent + 1), new Lines(state)];
    let line = start;
    while (line < after) line = lines.take(line) + 1;
    return state.take("ForeignBlock", start, line - 1);
  };
}

/** @type {BlockRule} */
export function abbreviation(state, line) {
  return headerAt(ABBREVIATION, state, line) && (() => state.take("ForeignBlock", line, line));
}

/** @type {BlockRule} It is a whole paragraph, so `\[1\] Smith` stays text. */
export function formula(state, start, end) {
  const opener = headerAt(FORMULA, state, start);
  if (!opener) return null;
  const blank = state.scanner.find(BLANK_LINE, opener.index)?.index ?? state.text.length;
  const last = Math.min(state.note.lineAt(blank), end - 1);
  const closer = opener[1] ? `\\end{${opener[1]}}` : "\\]";
  return state.content(last).trimEnd().endsWith(closer) ? () => state.take("ForeignBlock", start, last) : null;
}

/** @type {BlockRule} MkDocs takes `author: Ann` lines that open a file for properties, and never shows them. */
export function metadata(state, line) {
  if (line || state.above !== "start") return null;
  state.scanner.find(BLANK_LINE, 0);
  const found = exec(METADATA, state.text, 0);
  if (!found) return null;
  return () => {
    state.next = state.note.lineAt(endOf(found));
    return node("ForeignBlock", 0, endOf(found) - 1);
  };
}

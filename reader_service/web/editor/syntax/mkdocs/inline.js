// What MkDocs adds to running text. But for formulas it becomes a ForeignInline, which the server draws.
import { runAt } from "../inline/emphasis.js";
import { formula, skipUnseen } from "../inline/spans.js";
import { node } from "../nodes.js";
import { opensComment } from "../scanner.js";
import { endOf } from "../text.js";

/** @import { Style } from "../inline/delimiters.js" */
/** @import { InlineRule, InlineState } from "../inline/state.js" */

/** @type {Record<string, Style>} */
const STYLES = {
  "~": { single: "ForeignInline" },
  "^": { single: "ForeignInline" },
  "^^": { double: "ForeignInline" },
};
/** @type {Record<string, RegExp>} A single mark takes no space but an escaped one, which keeps `~/a or ~/b` as it is. */
const WORDS = { "~": /~(?:\\.|[^\s\\~])+~/y, "^": /\^(?:\\.|[^\s\\^])+\^/y };
const KEY = /(?:[\p{L}\p{N}_-]+|"(?:(?!%%|<!--)[^"\n]){1,80}"|'(?:(?!%%|<!--)[^'\n]){1,80}')/u.source;
const KEYS = new RegExp(`\\+\\+${KEY}(?:\\+${KEY}){0,19}\\+\\+`, "uy");
// Only the server knows which names are emoji, so this takes what looks like one, and no time of day or `a::b::c`.
const SHORT_CODE = /(?<![A-Za-z\d]|[^\w]:):(?:[+-]1|100|(?=\d*[a-z])[\w+-]{1,100}):(?![A-Za-z\d]|\/\/)/y;
const ATTRIBUTE_LIST = /\{(?=((?:=(?:"[^"\n]*"|'[^'\n]*')|[^{}\n]){1,1000}))\1\}/y;
const TAKES_ATTRIBUTES = /^(?:Link|Image|URL|Autolink|InlineCode|ForeignInline|.*Emphasis|Strikethrough|Highlight)$/;

/**
 * @param {InlineState} state
 * @param {string} mark
 */
function single(state, mark) {
  const from = state.position;
  const closes = state.closingMarks[mark] === from;
  const word = !closes && state.match(WORDS[mark]);
  if (word) state.closingMarks[mark] = endOf(word) - 1;
  return (
    (closes || !!word) && state.delimiters.add({ style: STYLES[mark], from, to: from + 1, opens: !closes, closes })
  );
}

/** @type {InlineRule} */
export const subscript = (state) => !state.text.startsWith("~~", state.position) && single(state, "~");

/** @type {InlineRule} */
export function caret(state) {
  if (!state.text.startsWith("^^", state.position)) return single(state, "^");
  const run = runAt(state, STYLES["^^"]);
  return run.to === run.from + 2 ? state.delimiters.add(run) : state.pass(run.to);
}

/**
 * @param {RegExp} pattern
 * @returns {InlineRule}
 */
const foreign = (pattern) => (state) => {
  const found = state.match(pattern);
  return !!found && state.emit("ForeignInline", endOf(found));
};

export const keys = foreign(KEYS);
export const shortCode = foreign(SHORT_CODE);

/** @type {InlineRule} The `;` that keeps a line from being a snippet is not shown, like a backslash. */
export const snippetEscape = (state) => !!state.match(/(?<![^\n]);+-+8<-/y) && state.emit("Escape", state.position + 2);

/** @type {InlineRule} */
export function maths(state) {
  const { text, position, excerpt } = state;
  const closer = text.startsWith("\\(", position) && excerpt.scanner.find("(?<!\\\\)\\\\\\)", position + 2);
  if (!closer || endOf(closer) > text.length || closer.index === position + 2) return false;
  return state.advance(endOf(closer), formula("Maths", excerpt, 2, position, endOf(closer)));
}

/** @type {InlineRule} That of a block is not shown and may name it, as a BlockId does. Any other joins its element. */
export function attributeList(state) {
  const { text, position, excerpt, nodes } = state;
  const found = state.match(ATTRIBUTE_LIST);
  if (!found || /%%|<!--/.test(found[0])) return false;
  if (!state.depth && position && (state.run.isOneLine ? " \t" : "\n").includes(text[position - 1])) {
    const next = skipUnseen(excerpt, endOf(found));
    return (next === text.length || opensComment(text, next)) && state.emit("BlockId", endOf(found));
  }
  const [element, list] = [nodes.at(-1), excerpt.node("ForeignInline", position, endOf(found))];
  if (element?.to !== list.from || !TAKES_ATTRIBUTES.test(element.name)) return false;
  nodes[nodes.length - 1] = node(list.name, element.from, list.to);
  return state.advance(endOf(found));
}

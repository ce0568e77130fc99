// `*emphasis*`, `**strong**`, `~~strikethrough~~` and `==highlight==`.
import { characterAt, characterBefore, skip } from "../text.js";

/** @import { Run, Style } from "./delimiters.js" */
/** @import { InlineRule, InlineState } from "./state.js" */

/** @type {Record<string, Style>} */
const STYLES = {
  "*": { mark: "EmphasisMark", single: "Emphasis", double: "StrongEmphasis" },
  _: { mark: "EmphasisMark", single: "Emphasis", double: "StrongEmphasis" },
  "~": { mark: "StrikethroughMark", double: "Strikethrough" },
  "=": { mark: "HighlightMark", double: "Highlight" },
};
const CJK = /[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\u{20000}-\u{3ffff}]/u;
const SPACE = /^[\t-\r\p{Zs}]?$/u;
const PUNCTUATION = /[\p{P}\p{S}]/u;

/**
 * Whether a run leans on the character at one side, and so may open or close towards it.
 * @param {string} inner
 * @param {string} outer
 */
function flanks(inner, outer) {
  return !SPACE.test(inner) && (!PUNCTUATION.test(inner) || SPACE.test(outer) || PUNCTUATION.test(outer));
}

/**
 * @param {InlineState} state
 * @param {Style} [style]
 * @returns {Run}
 */
export function runAt(state, style = STYLES[state.text[state.position]]) {
  const { text, position: from, excerpt } = state;
  const to = skip(text, from, text[from]);
  const [before, after] = [characterBefore(text, from), characterAt(text, to)];
  let [opens, closes] = [flanks(after, before), flanks(before, after)];
  const beyond = characterAt(excerpt.text, to);
  if (text[from] === "_") {
    [opens, closes] = [opens && (!closes || PUNCTUATION.test(before)), closes && (!opens || PUNCTUATION.test(after))];
  } else if (state.note.grammar.isMkDocs && text[from] === "*" && to === from + 2) {
    // Punctuation does not stop `**Note:**this`, nor does a space stop `**this **one`.
    const { last } = state.delimiters;
    const isInBold = last?.style === style && last.to === last.from + 2 && last.opens && !last.closes;
    opens = !SPACE.test(beyond);
    closes = !SPACE.test(before) || (opens && isInBold);
  } else if (before.trim() && beyond.trim() && CJK.test(before + beyond)) {
    // Chinese puts no space after `**注意：**`, so beside it punctuation does not stop emphasis.
    opens = closes = true;
  }
  return { style, from, to, opens, closes };
}

/** @type {InlineRule} */
export const emphasis = (state) => state.delimiters.add(runAt(state));

/** @type {InlineRule} */
export const strikethrough = (state) => state.text.startsWith("~~", state.position) && emphasis(state);

/** @type {InlineRule} */
export function highlight(state) {
  const end = skip(state.text, state.position, "=");
  return end === state.position + 2 ? emphasis(state) : state.pass(end);
}

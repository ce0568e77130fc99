// A line as the author sees it: characters that each have their styles, with no marks between them.
import { language } from "@codemirror/language";

import { holding, isStyle, markupIn, STYLES } from "./markup.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Pair } from "./markup.js" */

/**
 * A character, a widget, or markup that is not of a pair.
 * @typedef {object} Glyph
 * @property {string} text Its Markdown.
 * @property {"text" | "widget" | "unseen"} type
 * @property {Pair[]} pairs Those that it is in.
 * @property {Span} [at] Where it stands, if it is in the note already.
 */

/** @param {Glyph} glyph */
export const isBlank = ({ text, type }) => type === "unseen" || !text.trim();

/**
 * @param {EditorState} state
 * @param {string} text
 */
export const parse = (state, text) => state.facet(language)?.parser.parse(text);

/**
 * @param {string} text
 * @param {Pair[]} pairs
 * @returns {Glyph[]}
 */
export const glyphsOf = (text, pairs) => [...text].map((character) => ({ text: character, type: "text", pairs }));

/**
 * @param {EditorState} state
 * @param {Span} span
 * @param {(Pair & {inner: Span})[]} pairs The marks of any other pair are read as text.
 */
export function readGlyphs(state, span, pairs) {
  /** @type {Glyph[]} */
  const glyphs = [];
  /** @type {(from: number, text: string, type: Glyph["type"]) => void} */
  const add = (from, text, type) => {
    const at = { from, to: from + text.length };
    glyphs.push({ text, type, at, pairs: holding(pairs, at.from, at.to) });
  };
  let position = span.from;
  /** @param {number} end */
  function addText(end) {
    for (const character of position < end ? state.sliceDoc(position, end) : "") {
      add(position, character, "text");
      position += character.length;
    }
  }
  for (const { from, to, role, partner } of markupIn(state, span.from, span.to)) {
    if (to <= position || from >= span.to) continue;
    addText(from);
    if (role === "open" || role === "close") {
      const pair = pairs.find(({ inner }) => (role === "open" ? inner.from === to : inner.to === from));
      if (!pair) continue;
      // A pair with no text has no glyph to keep it, unless it is being typed in.
      if (role === "open" && partner?.from === to && partner.to <= span.to) {
        add(from, pair.open + pair.close, "widget");
        position = partner.to;
        continue;
      }
    } else add(position, state.sliceDoc(position, Math.min(to, span.to)), role === "widget" ? "widget" : "unseen");
    position = to;
  }
  addText(span.to);
  return glyphs;
}

/**
 * Reads a line that is being pasted, so that its styles blend with those around it.
 * @param {EditorState} state
 * @param {string} text
 * @param {Pair[]} around
 */
export function pastedGlyphs(state, text, around) {
  /** @type {(Pair & {inner: Span})[]} */
  const own = [];
  parse(state, text)?.iterate({
    enter({ name, from, to, node: { firstChild, lastChild } }) {
      if (!STYLES.has(name) || !firstChild || !lastChild) return;
      const [open, close] = [text.slice(from, firstChild.to), text.slice(lastChild.from, to)];
      own.push({ kind: name, open, close, inner: { from: firstChild.to, to: lastChild.from } });
    },
  });
  const added = own.map(({ kind, open, close }) => around.find((pair) => pair.kind === kind) ?? { kind, open, close });
  // Code around other marks would show them.
  const kept = own.length ? around.filter((pair) => !isStyle(pair) || pair.kind !== "InlineCode") : around;
  let end = 0;
  return glyphsOf(text, kept).flatMap((glyph) => {
    const from = end;
    end += glyph.text.length;
    const isMark = own.some(
      ({ open, close, inner }) =>
        (from < inner.from && from >= inner.from - open.length) || (from >= inner.to && from < inner.to + close.length),
    );
    const pairs = new Set([...kept, ...holding(own, from, end).map((pair) => added[own.indexOf(pair)])]);
    return isMark ? [] : [{ ...glyph, pairs: [...pairs] }];
  });
}

/**
 * Makes one pair of two alike that meet before the glyph at the index.
 * @param {Glyph[]} glyphs
 * @param {number} index
 * @param {boolean} [overSpaces] Whether a style also reaches over spaces between them.
 */
export function fuse(glyphs, index, overSpaces = false) {
  let [left, right] = [index - 1, index];
  while (overSpaces && glyphs[left]?.text === " ") left--;
  while (overSpaces && glyphs[right]?.text === " ") right++;
  for (const one of glyphs[left]?.pairs ?? []) {
    const other = glyphs[right]?.pairs.find((pair) => pair.kind === one.kind);
    if (!other || (right - left > 1 && (!isStyle(one) || one.kind === "InlineCode"))) continue;
    const isSame = (one.kind === "Link" || one.kind === "Comment") && one.close === other.close;
    if (!isStyle(one) && !isSame) continue;
    // The marks that are in the note already are the ones to keep.
    const [kept, gone] = one.inner || !other.inner ? [one, other] : [other, one];
    glyphs.forEach((glyph, at) => {
      if (!glyph.pairs.includes(gone) && (at <= left || at >= right)) return;
      glyph.pairs = [...glyph.pairs.filter((pair) => pair !== gone && pair !== kept), kept];
    });
  }
}

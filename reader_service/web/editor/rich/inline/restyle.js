// Gives a style to the selected text, or takes it away.
import { syntaxTree } from "@codemirror/language";

import { fuse, isBlank, readGlyphs } from "../guard/glyphs.js";
import { STYLES, stretchAt } from "../guard/markup.js";
import { proofed } from "../guard/proofing.js";
import { changesTo } from "../guard/spelling.js";
import { enclosing } from "../tree.js";
import { escapesIn } from "./escapes.js";
import { characterOf } from "./painters.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Glyph } from "../guard/glyphs.js" */
/** @import { Span } from "../paint.js" */

const HOLDS_TEXT = /^(Paragraph|Task|TableCell|(ATX|Setext)Heading\d)$/;
const NOT_TEXT = ["HeaderMark", "TaskMarker", "CalloutMark", "QuoteMark", "BlockId", "Comment", "HardBreak"];
// A mark in the middle of one of these would undo it.
const WHOLE = ["Tag", "URL", "Autolink", "Wikilink", "Maths", "HTMLTag"];
const SPELT_CHARACTER = /^(\\.|&#?\w+;)$/;

/**
 * Tells whether a glyph of a stretch is selected text that can have the style.
 * @param {EditorState} state
 * @param {Span} span The selected part of the stretch.
 * @param {string} kind
 * @returns {(glyph: Glyph) => boolean}
 */
function takers(state, span, kind) {
  /** @type {[Span[], Span[]]} */
  const [texts, others] = [[], []];
  syntaxTree(state).iterate({
    ...span,
    enter({ name, from, to }) {
      if (HOLDS_TEXT.test(name)) texts.push({ from, to });
      else if (NOT_TEXT.includes(name) || (kind === "InlineCode" && name === "Wikilink")) others.push({ from, to });
    },
  });
  return ({ at, type, text }) => {
    /** @param {Span} outer */
    const isIn = (outer) => !!at && outer.from <= at.from && outer.to >= at.to;
    const fitsCode = type === "text" || SPELT_CHARACTER.test(text);
    return isIn(span) && texts.some(isIn) && !others.some(isIn) && (kind !== "InlineCode" || fitsCode);
  };
}

/**
 * Each stretch of the selection with its glyphs. They are read only as far as they are asked for.
 * @param {EditorState} state
 * @param {string} kind
 */
function* selected(state, kind) {
  const { main } = state.selection;
  const [first, last] = [main.from, main.to].map((position) => {
    const node = enclosing(state, WHOLE, position);
    return node && node.from < position && node.to > position ? node : { from: position, to: position };
  });
  for (let from = first.from; from < last.to; ) {
    const stretch = stretchAt(state, from);
    const span = { from, to: Math.min(last.to, stretch.to) };
    yield { stretch, span, glyphs: readGlyphs(state, stretch, stretch.pairs), takes: takers(state, span, kind) };
    from = stretch.to + 1;
  }
}

/**
 * @param {Glyph} glyph
 * @param {string} kind
 */
const has = ({ pairs }, kind) => pairs.some((pair) => pair.kind === kind);

/**
 * Whether the selected text has the style throughout. Punctuation at its edges may not have been able to take it.
 * @param {EditorState} state
 * @param {string} kind
 */
export function isStyled(state, kind) {
  let found = false;
  for (const { glyphs, takes } of selected(state, kind)) {
    for (const glyph of glyphs.filter((one) => takes(one) && !isBlank(one))) {
      if (has(glyph, kind)) found = true;
      else if (!/^[\p{P}\p{S}]/u.test(glyph.text)) return false;
    }
  }
  return found;
}

/**
 * What was code stays as it reads, so those of its characters that would now be markup are escaped.
 * @param {EditorState} state
 * @param {Glyph[]} freed
 */
function keepLiteral(state, freed) {
  const escapes = new Set(escapesIn(state, freed.map(({ text }) => text).join("")));
  let position = 0;
  for (const glyph of freed) {
    const { text } = glyph;
    // In a table, the backslash of `\|` is hidden in code too, and goes on doing its work.
    const isTablePipe = glyph.type === "unseen" || (text === "|" && freed[freed.indexOf(glyph) - 1]?.type === "unseen");
    if (escapes.has(position) && !isTablePipe) glyph.text = `\\${text}`;
    position += text.length;
  }
}

/**
 * @param {EditorState} state
 * @param {string} kind The name of the style's node.
 */
export function restyle(state, kind) {
  const [removes, mark] = [isStyled(state, kind), STYLES.get(kind) ?? ""];
  return [...selected(state, kind)].flatMap(({ stretch, span, glyphs, takes }) => {
    const added = { kind, open: mark, close: mark };
    const inSpan = glyphs.filter(({ at }) => at && at.from >= span.from && at.to <= span.to);
    const chosen = removes
      ? inSpan.filter((glyph) => has(glyph, kind))
      : inSpan.filter((glyph) => takes(glyph) && !has(glyph, kind));
    if (!chosen.length) return [];
    for (const glyph of chosen) {
      glyph.pairs = removes ? glyph.pairs.filter((pair) => pair.kind !== kind) : [...glyph.pairs, added];
      if (kind !== "InlineCode" || removes || glyph.type !== "widget") continue;
      const staysEscaped = glyph.text === "\\|" && enclosing(state, ["Table"], glyph.at?.from);
      Object.assign(glyph, { type: "text", text: staysEscaped ? glyph.text : characterOf(glyph.text) });
    }
    if (removes && kind === "InlineCode") keepLiteral(state, chosen);
    const isChosen = new Set(chosen);
    glyphs.forEach((glyph, index) => {
      if (!removes && isChosen.has(glyph) !== isChosen.has(glyphs[index - 1])) fuse(glyphs, index);
    });
    const spelling = proofed(state, glyphs, () => [readGlyphs(state, stretch, stretch.pairs)]);
    return spelling ? changesTo(state, stretch, spelling) : [];
  });
}

// What is copied, cut or dragged has both marks of each pair and both fences of each box that it has a part of.

import { wallsIn } from "./edges.js";
import { readGlyphs } from "./glyphs.js";
import { isStyle, isVerbatim, stretchAt } from "./markup.js";
import { proofed } from "./proofing.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */

/**
 * @param {EditorState} state
 * @param {Span} span
 * @param {ReturnType<typeof stretchAt>} stretch
 */
function balanced(state, span, stretch) {
  // A part of a page's name is no link, and a part of a comment alone is wanted for its words.
  const unwrapped = stretch.pairs.filter((pair) => {
    const { from, to } = pair.inner;
    const isPart = pair.kind === "Comment" ? span.from >= from && span.to <= to : span.from > from || span.to < to;
    return isVerbatim(pair) && !isStyle(pair) && isPart;
  });
  const glyphs = readGlyphs(state, span, stretch.pairs).map((glyph) => ({
    ...glyph,
    pairs: glyph.pairs.filter((pair) => !unwrapped.some((other) => other === pair)),
  }));
  return (
    proofed(state, glyphs, () => [readGlyphs(state, stretch, stretch.pairs)])?.text ??
    state.sliceDoc(span.from, span.to)
  );
}

/**
 * @param {EditorState} state
 * @param {Span} range
 */
export function copyOf(state, { from, to }) {
  const [first, last] = [stretchAt(state, from), stretchAt(state, to)];
  let text = balanced(state, { from, to: Math.min(to, first.to) }, first);
  if (to > first.to) text += state.sliceDoc(first.to, last.from) + balanced(state, { from: last.from, to }, last);
  for (const wall of wallsIn(state, { from, to })) {
    if (!wall.partner || wall.from < from || wall.to > to) continue;
    const fence = state.sliceDoc(wall.partner.from, wall.partner.to);
    text = wall.role === "openFence" ? `${text}\n${fence}` : `${fence}\n${text}`;
  }
  return text;
}

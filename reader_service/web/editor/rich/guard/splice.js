// Replaces a range of text so that every pair of marks that it cuts, empties or touches stays whole.
import { keepEndings } from "./endings.js";
import { fuse, glyphsOf, pastedGlyphs, readGlyphs } from "./glyphs.js";
import { holding, isBoxed, isStyle, isVerbatim, STYLES, stretchAt } from "./markup.js";
import { proofed } from "./proofing.js";
import { changesTo, placeBefore } from "./spelling.js";
import { pending, typedPunctuation } from "./typing.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Glyph } from "./glyphs.js" */
/** @import { Pair } from "./markup.js" */
/** @import { Pending } from "./typing.js" */

/** @typedef {Span & {insert: string}} Change */
/** @typedef {"type" | "paste" | "other"} Source */
/** @typedef {{changes: Change[], caret: number, written?: Span, pending?: Pending}} Splice The last three are of the new text. */

/**
 * The pairs that new text goes in: those around the range, with the styles of the first character that it replaces.
 * @param {EditorState} state
 * @param {Change} change
 * @param {(Pair & {inner: Span})[]} pairs
 * @param {Glyph} [replaced]
 * @returns {Pair[]}
 */
function pairsFor(state, { from, to, insert }, pairs, replaced) {
  const start = insert ? from : state.selection.main.empty ? state.selection.main.head : from;
  const around = [
    ...(replaced?.pairs ?? holding(pairs, from)).filter(isStyle),
    ...holding(pairs, start).filter((pair) => !isStyle(pair) && (isBoxed(pair) || pair.inner.to >= to)),
  ];
  const kinds = (insert || !replaced?.text.trim()) && state.field(pending)?.kinds;
  if (!kinds || around.some((pair) => isVerbatim(pair) && !isStyle(pair))) return around;
  const styles = kinds.map((kind) => {
    const mark = STYLES.get(kind) ?? "";
    return around.find((pair) => pair.kind === kind) ?? { kind, open: mark, close: mark };
  });
  return [...styles, ...around.filter((pair) => !isStyle(pair))];
}

/**
 * @param {EditorState} state
 * @param {Change} change
 * @param {Source} source
 * @returns {Splice | null} Null if there is no way to make the change without markup coming into sight.
 */
export function splice(state, change, source) {
  const { from, to } = change;
  const first = stretchAt(state, from);
  const last = to <= first.to ? first : stretchAt(state, to);
  // Markup that was just typed may yet turn out to be text, as in `_a_b`, or a part of other markup.
  const byHand = source === "type" ? state.field(typedPunctuation) : [];
  first.pairs = first.pairs.filter(({ inner }) => inner.to >= from || !byHand.includes(inner.to));
  const left = readGlyphs(state, { from: first.from, to: from }, first.pairs);
  for (const glyph of left) if (glyph.type === "widget" && byHand.includes(glyph.at?.from ?? -1)) glyph.type = "text";
  const right = readGlyphs(state, { from: to, to: last.to }, last.pairs);
  const removed = readGlyphs(state, { from, to: Math.min(to, first.to) }, first.pairs);
  const replaced = removed.find(({ type }) => type !== "unseen");
  const around = pairsFor(state, change, first.pairs, replaced);

  // A line break would end a comment or a name, and let the rest out.
  const isOneLine = source !== "other" && around.some((pair) => isVerbatim(pair) && !isStyle(pair));
  const insert = isOneLine ? change.insert.replace(/\s*\n\s*/g, " ") : change.insert;
  if (!keepEndings(state, left, right, insert)) return null;
  const lines = insert.split("\n");
  /** @type {(text: string, pairs: Pair[]) => Glyph[]} */
  const read = (text, pairs) =>
    source === "paste" && !pairs.some(isVerbatim) ? pastedGlyphs(state, text, pairs) : glyphsOf(text, pairs);
  const added = read(lines[0], around);
  const resumes = state.field(pending)?.resumes || (last !== first && !insert);
  const originals = () => [first, last].map((stretch) => readGlyphs(state, stretch, stretch.pairs));

  const ending = lines.length > 1 ? read(lines[lines.length - 1], []) : null;
  const glyphs = [...left, ...added, ...(ending ? [] : right)];
  fuse(glyphs, left.length, resumes);
  if (added.length) fuse(glyphs, left.length + added.length, resumes);
  let head = proofed(state, glyphs, originals);
  // A first backtick is escaped if it would pair with later code. The second makes the code that was meant.
  const opener = head?.glyphs[left.length]?.text === "\\`" ? left.map(({ text }) => text).lastIndexOf("\\`") : -1;
  if (insert === "`" && opener >= 0) {
    glyphs[opener] = glyphsOf("`", left[opener].pairs)[0];
    head = proofed(state, glyphs, originals);
  }
  const rest = ending && [...ending, ...right];
  if (rest) fuse(rest, ending.length);
  const tail = rest ? proofed(state, rest, originals) : head;
  if (!head || !tail) return null;

  const lead = ending ? [head.text, ...lines.slice(1, -1), ""].join("\n") : "";
  const whole = {
    text: lead + tail.text,
    glyphs: ending ? [...head.glyphs, ...tail.glyphs] : head.glyphs,
    starts: ending ? [...head.starts, ...tail.starts.map((start) => lead.length + start)] : head.starts,
  };
  const index = ending ? ending.length : left.length + added.length;
  const caret = lead.length + placeBefore(tail, index, ({ kind }) => around.some((pair) => pair.kind === kind));

  // A style that a space has pushed the caret out of goes on with the next word.
  const near = [...glyphs.slice(0, index).reverse(), undefined].find((glyph) => glyph?.text !== " ");
  const beside = [near, right.find(({ text }) => text !== " ")].flatMap((glyph) => glyph?.pairs ?? []);
  const isCorrection = state.selection.main.empty && !!replaced?.text.trim();
  const kinds = around
    .filter((pair) => isStyle(pair) && (insert || isCorrection || beside.some(({ kind }) => kind === pair.kind)))
    .map(({ kind }) => kind);
  const had = tail.runs.filter(({ pair, open, close }) => isStyle(pair) && open.to <= caret && close.from >= caret);
  const isPending = !ending && kinds.some((kind) => !had.some(({ pair }) => pair.kind === kind));
  const start = added.length ? head.starts[left.length] : caret;
  const isEscaped = added.some((glyph, at) => head?.glyphs[left.length + at].text !== glyph.text);
  return {
    changes: changesTo(state, { from: first.from, to: last.to }, whole),
    caret: first.from + caret,
    written: { from: first.from + (isEscaped ? caret : start), to: first.from + caret },
    pending: isPending ? { kinds, resumes: state.field(pending) ? !!state.field(pending)?.resumes : true } : undefined,
  };
}

// Whether a mark counts depends on its neighbours, so the parser reads each new spelling, and what it misreads is mended.
import { isBlank, parse } from "./glyphs.js";
import { isStyle, STYLES } from "./markup.js";
import { spell } from "./spelling.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Glyph } from "./glyphs.js" */
/** @import { Pair } from "./markup.js" */
/** @import { Spelling } from "./spelling.js" */

/** @typedef {Span & {pair?: Pair}} Fault The glyphs of a run or a widget that the parser does not find. */
/** @typedef {(glyphs: Glyph[], fault: Fault) => Glyph[]} Remedy */

// With a word before it and no line breaks, any text is read as one paragraph.
const LEAD = "a ";
const SPECIAL = /^[\\`*_~=$%&<>[\]!^|]$/;
const PUNCTUATION = /^[\p{P}\p{S}]/u;

/**
 * @param {EditorState} state
 * @param {Spelling} spelling
 * @returns {Fault[]}
 */
function faultsOf(state, { text, glyphs, starts, runs }) {
  /** @type {(Span & {name: string})[]} */
  const nodes = [];
  const isMark = new Uint8Array(text.length);
  parse(state, LEAD + text.replaceAll("\n", " "))?.iterate({
    enter({ name, from, to, node }) {
      nodes.push({ name, from: from - LEAD.length, to: to - LEAD.length });
      if (STYLES.has(node.parent?.name ?? "") && name.endsWith("Mark")) {
        isMark.fill(1, from - LEAD.length, to - LEAD.length);
      }
    },
  });
  /** @type {(from: number, to: number) => boolean} */
  const isNode = (from, to) => nodes.some((node) => node.from === from && node.to === to);
  const lost = runs.filter(({ pair, open, close }) => {
    if (!isStyle(pair) || pair.kind === "InlineCode") return !isNode(open.from, close.to);
    // In `***`, the parser may share out the stars in another way, to the same effect.
    const [first, last] = [isMark.indexOf(0, open.to), isMark.lastIndexOf(0, close.from - 1)];
    const isStyled = nodes.some(({ name, from, to }) => name === pair.kind && from < first && to > last);
    return !isStyled || [open, close].some(({ from, to }) => isMark.subarray(from, to).includes(0));
  });
  const broken = glyphs.flatMap(({ type, text: own }, index) =>
    type === "widget" && !isNode(starts[index], starts[index] + own.length) ? [{ from: index, to: index + 1 }] : [],
  );
  return [...lost, ...broken];
}

/**
 * @param {(glyph: Glyph, index: number, fault: Fault) => boolean} isSuspect
 * @returns {Remedy}
 */
const escaping = (isSuspect) => (glyphs, fault) =>
  glyphs.map((glyph, index) =>
    SPECIAL.test(glyph.text) && !glyph.pairs.some(isCodeOrName) && isSuspect(glyph, index, fault)
      ? { ...glyph, text: `\\${glyph.text}` }
      : glyph,
  );

/** @param {Pair} pair Whether a backslash in it would be in sight for good. */
const isCodeOrName = ({ kind }) => ["InlineCode", "Wikilink", "Autolink"].includes(kind);

/**
 * @param {Glyph[]} glyphs
 * @param {Fault} fault
 * @param {Pair[]} replacement
 */
const withPair = (glyphs, { pair, from, to }, replacement) =>
  glyphs.map((glyph, index) =>
    pair && index >= from && index < to && glyph.pairs.includes(pair)
      ? { ...glyph, pairs: [...glyph.pairs.filter((other) => other !== pair), ...replacement] }
      : glyph,
  );

/** @type {Remedy} An underscore does not work inside a word, and stars in a row can be shared out wrongly. */
function otherMark(glyphs, fault) {
  const { pair } = fault;
  if (!pair?.kind.endsWith("Emphasis")) return glyphs;
  const mark = (pair.open[0] === "_" ? "*" : "_").repeat(pair.open.length);
  return withPair(glyphs, fault, [{ ...pair, open: mark, close: mark }]);
}

/**
 * Between punctuation and a letter a mark does not work, so the punctuation goes without the style.
 * @param {boolean} atStart
 * @param {boolean} atEnd
 * @returns {Remedy}
 */
const withoutPunctuation = (atStart, atEnd) => (glyphs, fault) => {
  const { pair } = fault;
  if (!pair || !isStyle(pair)) return glyphs;
  /** @param {Glyph} glyph */
  const isPunctuation = (glyph) =>
    isBlank(glyph) ||
    PUNCTUATION.test(glyph.text) ||
    glyph.pairs.some((other) => other.kind === "InlineCode" || other.kind === "Wikilink" || other.kind === "Comment");
  let { from, to } = fault;
  while (atStart && from < to && isPunctuation(glyphs[from])) from++;
  while (atEnd && from < to && isPunctuation(glyphs[to - 1])) to--;
  return withPair(withPair(glyphs, { pair, from: fault.from, to: from }, []), { pair, from: to, to: fault.to }, []);
};

/** @type {Remedy} */
const withoutStyle = (glyphs, fault) => (fault.pair && isStyle(fault.pair) ? withPair(glyphs, fault, []) : glyphs);

/** @type {Remedy} A formula does not end before a digit. */
const spaceAfter = (glyphs, { pair, to }) =>
  glyphs.map((glyph, index) => (!pair && index === to ? { ...glyph, text: ` ${glyph.text}` } : glyph));

/** @type {Remedy[]} From the least loss to the most. */
const REMEDIES = [
  escaping(({ at }) => !at),
  escaping((_glyph, index, { from, to }) => [from - 1, from, to - 1, to].includes(index)),
  otherMark,
  escaping((_glyph, index, { from, to }) => index >= from - 2 && index <= to + 1),
  escaping(() => true),
  withoutPunctuation(false, true),
  withoutPunctuation(true, false),
  withoutPunctuation(true, true),
  spaceAfter,
  withoutStyle,
];

/**
 * A spelling that the parser reads as the glyphs. It is null if a link or a comment would fall apart.
 * @param {EditorState} state
 * @param {Glyph[]} glyphs
 * @param {() => Glyph[][]} originals What the glyphs were made from.
 * @returns {Spelling | null}
 */
export function proofed(state, glyphs, originals) {
  let spelling = spell(glyphs);
  if (!faultsOf(state, spelling).length) return spelling;
  /** @type {(within: Glyph[], fault: Fault) => Pair | number | undefined} */
  const identity = (within, { pair, from }) => pair ?? within[from].at?.from;
  // Some things, such as a link to a reference, are not found in a line that is read alone.
  const known = new Set(originals().flatMap((old) => faultsOf(state, spell(old)).map((one) => identity(old, one))));
  /** @param {Spelling} tried */
  const newFaults = (tried) => faultsOf(state, tried).filter((fault) => !known.has(identity(tried.glyphs, fault)));

  let faults = newFaults(spelling);
  /** @param {Remedy} remedy */
  const helps = (remedy) =>
    faults.some((fault) => {
      const mended = remedy(spelling.glyphs, fault);
      if (mended.every((glyph, index) => glyph === spelling.glyphs[index])) return false;
      const tried = spell(mended);
      const left = newFaults(tried);
      if (left.length >= faults.length && remedy !== withoutStyle) return false;
      [spelling, faults] = [tried, left];
      return true;
    });
  while (faults.length && REMEDIES.some(helps));
  return faults.some(({ pair }) => pair) ? null : spelling;
}

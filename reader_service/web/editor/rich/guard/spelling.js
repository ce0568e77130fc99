// Writes glyphs as Markdown. What was read and left alone comes out byte for byte.
import { isBlank } from "./glyphs.js";
import { isStyle, isVerbatim } from "./markup.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Span } from "../paint.js" */
/** @import { Glyph } from "./glyphs.js" */
/** @import { Pair } from "./markup.js" */

/** @typedef {Span & {pair: Pair}} Run Glyphs in a row, by their indexes, that one pair of marks stands around. */
/** @typedef {Run & {open: Span, close: Span}} SpeltRun */
/** @typedef {{text: string, glyphs: Glyph[], starts: number[], runs: SpeltRun[]}} Spelling */

/** @param {Pair} pair */
const isCode = ({ kind }) => kind === "InlineCode";

/** @param {Pair} pair Of two around the same text, the deeper is inside. */
const depth = (pair) => (isCode(pair) ? Number.MAX_SAFE_INTEGER : (pair.inner?.from ?? -1));

/** @param {Pair} pair Of two that overlap, the weaker is cut in two. */
const strength = (pair) => (isCode(pair) ? 0 : !isStyle(pair) ? 3 : pair.inner ? 2 : 1);

/** @type {(one: Run, other: Run) => number} */
const outerFirst = (one, other) => one.from - other.from || other.to - one.to || depth(one.pair) - depth(other.pair);

/** @param {Glyph[]} glyphs */
function runsOf(glyphs) {
  /** @type {Run[]} */
  const runs = [];
  /** @type {Map<Pair, Run>} */
  const latest = new Map();
  glyphs.forEach(({ pairs }, index) => {
    for (const pair of pairs) {
      let run = latest.get(pair);
      if (run?.to !== index) {
        run = { pair, from: index, to: index };
        runs.push(run);
        latest.set(pair, run);
      }
      run.to++;
    }
  });
  return runs;
}

/**
 * A mark of emphasis next to a space is no mark, so spaces at the edges are left outside.
 * @param {Run} run
 * @param {Glyph[]} glyphs
 * @returns {Run[]}
 */
function trimmed({ pair, from, to }, glyphs) {
  /** @type {(index: number, outward: number) => boolean} */
  const isLoose = (index, outward) =>
    isBlank(glyphs[index]) &&
    !glyphs[index].pairs.some(
      (other) =>
        isVerbatim(other) ||
        (!isStyle(other) && depth(other) > depth(pair) && !glyphs[index + outward]?.pairs.includes(other)),
    );
  if (isStyle(pair) && !isCode(pair)) {
    while (from < to && isLoose(from, -1)) from++;
    while (from < to && isLoose(to - 1, 1)) to--;
  }
  return from < to ? [{ pair, from, to }] : [];
}

/**
 * Cuts runs until each lies in or beside each other, and none lies in code.
 * @param {Glyph[]} glyphs
 */
function nested(glyphs) {
  const waiting = runsOf(glyphs).flatMap((run) => trimmed(run, glyphs));
  waiting.sort((one, other) => strength(one.pair) - strength(other.pair));
  /** @type {Run[]} */
  const placed = [];
  for (let run = waiting.pop(); run; run = waiting.pop()) {
    const { pair, from, to } = run;
    const [cut] = placed.flatMap((other) => {
      const edges = [other.from, other.to].filter((edge) => edge > from && edge < to);
      return isCode(pair) || other.from < from || other.to > to ? edges : [];
    });
    if (cut === undefined) placed.push(run);
    else waiting.push(...trimmed({ pair, from, to: cut }, glyphs), ...trimmed({ pair, from: cut, to }, glyphs));
  }
  return placed.sort(outerFirst);
}

/**
 * Code keeps its marks if they still hold its text, and else gets more backticks than the text has in a row.
 * @param {Pair} pair
 * @param {string} text
 */
function codeMarks({ open, close }, text) {
  const rows = new Set(text.match(/`+/g));
  let ticks = open.trim();
  while (rows.has(ticks)) ticks += "`";
  const space = /^`|`$|^ .*\S.* $/s.test(text) || (open !== open.trim() && text.trim()) ? " " : "";
  return ticks + space === open ? { open, close } : { open: ticks + space, close: space + ticks };
}

/**
 * @param {Glyph[]} glyphs
 * @returns {Spelling}
 */
export function spell(glyphs) {
  const waiting = nested(glyphs).reverse();
  /** @type {Spelling} */
  const spelling = { text: "", glyphs, starts: [], runs: [] };
  /** @param {string} text */
  function write(text) {
    spelling.text += text;
    return { from: spelling.text.length - text.length, to: spelling.text.length };
  }
  /** @type {{run: Run, open: Span, close: string}[]} */
  const opened = [];
  glyphs.forEach((glyph, index) => {
    for (let run = waiting.at(-1); run?.from === index; run = waiting.at(-1)) {
      waiting.pop();
      const inside = isCode(run.pair) && glyphs.slice(run.from, run.to).map(({ text }) => text);
      const { open, close } = inside ? codeMarks(run.pair, inside.join("")) : run.pair;
      opened.push({ run, open: write(open), close });
    }
    spelling.starts.push(write(glyph.text).from);
    for (let last = opened.at(-1); last?.run.to === index + 1; last = opened.at(-1)) {
      opened.pop();
      spelling.runs.push({ ...last.run, open: last.open, close: write(last.close) });
    }
  });
  return spelling;
}

/**
 * The position in the text, before the glyph at the index, that is in the wanted pairs and out of the others if it can be.
 * @param {Spelling} spelling
 * @param {number} index
 * @param {(pair: Pair) => boolean} isWanted
 */
export function placeBefore({ glyphs, starts, runs }, index, isWanted) {
  let place = index ? starts[index - 1] + glyphs[index - 1].text.length : 0;
  for (const { to, pair, close } of runs) if (to === index && !isWanted(pair)) place = close.to;
  if (runs.some(({ to, close }) => to === index && close.to > place)) return place;
  for (const { from, pair, open } of [...runs].reverse()) {
    if (from === index && open.from === place && isWanted(pair)) place = open.to;
  }
  return place;
}

/**
 * The smallest changes that turn a span of the note into the text: only what lies between the glyphs that stayed.
 * @param {EditorState} state
 * @param {Span} span
 * @param {Pick<Spelling, "text" | "glyphs" | "starts">} spelling
 */
export function changesTo(state, span, { text, glyphs, starts }) {
  /** @type {(Span & {insert: string})[]} */
  const changes = [];
  let [read, written] = [span.from, 0];
  /** @type {(to: number, end: number) => void} */
  const catchUp = (to, end) => {
    const [old, now] = [state.sliceDoc(read, to), text.slice(written, end)];
    if (old === now) return;
    const most = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === now[head] && old[head] < "\ud800") head++;
    while (head + tail < most && old.at(-tail - 1) === now.at(-tail - 1) && old[old.length - tail - 1] < "\ud800")
      tail++;
    changes.push({ from: read + head, to: to - tail, insert: now.slice(head, now.length - tail) });
  };
  glyphs.forEach(({ at, text: own }, index) => {
    if (!at || at.from < read || own.length !== at.to - at.from) return;
    if (at.from > read || starts[index] > written) catchUp(at.from, starts[index]);
    [read, written] = [at.to, starts[index] + own.length];
  });
  catchUp(span.to, text.length);
  return changes;
}

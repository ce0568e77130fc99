// Marks the words that were found: in a result's snippet, and on the page that the result opens.
import { stem } from "./search-stem.js";
import { camelParts, fold, UNSPACED } from "./search-text.js";

/** @typedef {{start: number, end: number, spelling: string}} Span */

const WORDS = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const [LENGTH, LEAD, MOST_MARKS] = [160, 30, 500];

/** @type {Map<string, string>} */
const known = new Map();

/** @param {string} word */
function stemOf(word) {
  if (!known.has(word)) known.set(word, stem(fold(word)));
  return known.get(word);
}

/**
 * @param {string} text
 * @param {boolean} inParts Whether camelCase names are taken apart.
 */
function wordsOf(text, inParts) {
  return [...text.matchAll(WORDS)].flatMap(({ 0: word, index }) => {
    let end = index;
    return (inParts && camelParts(word).length ? camelParts(word) : [word]).map((part) => {
      end += part.length;
      return { start: end - part.length, end, stem: stemOf(part.slice(0, 200)) };
    });
  });
}

/**
 * In order.
 * @param {string} text
 * @param {string[]} spellings Folded.
 */
function spansOf(text, spellings) {
  const readings = /[A-Za-z0-9][A-Z]/.test(text) ? [false, true] : [false];
  /** @type {Span[]} */
  const spans = [];
  for (const words of readings.map((inParts) => wordsOf(text, inParts))) {
    for (const spelling of spellings) {
      const stems = (spelling.match(WORDS) ?? []).map(stem);
      // The symbols at the ends of an identifier such as .NET or C++ must be there too.
      const [before, after] = [/^[-.@$_]*/, /(?:#|\+\+)?$/].map((symbols) => spelling.match(symbols)?.[0] ?? "");
      for (const n of words.keys()) {
        if (!stems.length || !stems.every((each, step) => words[n + step]?.stem === each)) continue;
        const [start, end] = [words[n].start - before.length, words[n + stems.length - 1].end + after.length];
        if (text.startsWith(before, start) && text.endsWith(after, end)) spans.push({ start, end, spelling });
      }
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

/**
 * @param {string} text
 * @param {Span[]} spans
 */
function marked(text, spans, from = 0, to = text.length) {
  /** @type {(string | HTMLElement)[]} */
  const nodes = [];
  let at = from;
  for (const { start, end } of spans.filter((span) => from <= span.start && span.start < to)) {
    if (start > at || !nodes.length) nodes.push(text.slice(at, start), document.createElement("mark"));
    /** @type {HTMLElement} */ (nodes.at(-1)).append(text.slice(Math.max(at, start), end));
    at = Math.max(at, end);
  }
  return [...nodes, text.slice(at, to)];
}

/**
 * The stretch of a text that has the most of the words.
 * @param {string} text
 * @param {string[]} spellings
 */
export function snippet(text, spellings) {
  const spans = spansOf(text, spellings).slice(0, MOST_MARKS);
  const worths = spans.map(({ start }, n) => {
    const near = spans.slice(n).filter((span) => span.start < start + LENGTH - LEAD);
    return new Set(near.map(({ spelling }) => spelling)).size;
  });
  const focus = spans[worths.indexOf(Math.max(...worths))]?.start ?? 0;
  let start = Math.max(0, Math.min(focus - LEAD, text.length - LENGTH));
  let end = start + LENGTH;
  const [first, last] = [text.indexOf(" ", start - 1), text.lastIndexOf(" ", end)];
  if (start && first >= 0 && first < Math.min(focus, start + 20)) start = first + 1;
  if (end < text.length && last > end - 20) end = last;
  return [start ? "…" : "", ...marked(text, spans, start, end), end < text.length ? "…" : ""];
}

/**
 * A word may be far below its heading, or in a folded callout or a closed tab.
 * @param {HTMLElement} mark
 */
function reveal(mark) {
  for (let part = mark.parentElement; part; part = part.parentElement) {
    if (part instanceof HTMLDetailsElement) part.open = true;
    if (!part.matches(".tabbed-block") || part.checkVisibility()) continue;
    const tabs = part.closest(".tabbed-set")?.querySelectorAll(":scope > input");
    const tab = tabs?.[[...(part.parentElement?.children ?? [])].indexOf(part)];
    if (tab instanceof HTMLInputElement) tab.click();
  }
  const scroll = () => mark.getBoundingClientRect().bottom > innerHeight && mark.scrollIntoView({ block: "center" });
  // Until the page has loaded, the browser keeps scrolling to the heading.
  if (document.readyState === "complete") scroll();
  else addEventListener("load", () => setTimeout(scroll));
}

/**
 * Gives a function that takes the marks away again.
 * @param {Element[]} parts Of the page.
 * @param {string[]} spellings
 */
export function highlight(parts, spellings) {
  /** @type {HTMLElement[]} */
  const marks = [];
  for (const part of parts) {
    const [walker, texts] = [document.createTreeWalker(part, NodeFilter.SHOW_TEXT), /** @type {Text[]} */ ([])];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const node of texts) {
      // Scripts read the source of a diagram or a formula, and a mark cannot stand in an SVG or in MathML.
      if (marks.length > MOST_MARKS || node.parentElement?.closest("svg, math, .diagram, .math-tex")) continue;
      const nodes = marked(node.data, spansOf(node.data, spellings));
      if (nodes.length > 1) node.replaceWith(...nodes);
      marks.push(...nodes.filter((each) => typeof each !== "string"));
    }
  }
  for (const mark of marks) mark.className = "search-found";
  const section = document.querySelector(":target");
  const isBelow = (/** @type {Element} */ mark) =>
    section && section.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
  const first = section ? marks.find(isBelow) : marks[0];
  if (first) reveal(first);
  return () => {
    for (const mark of marks) mark.replaceWith(...mark.childNodes);
  };
}

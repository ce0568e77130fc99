// What was typed, as terms and conditions, as in snapshot/search/query.py and operators.py.
import { camelParts, fold, JOINER, LETTER, lengthOf, tidy, tokens, UNSPACED } from "./search-text.js";

/**
 * @typedef {"word" | "pair" | "identifier" | "character" | "phrase" | "quoted"} Kind
 * @typedef {{text: string, kind: Kind, weight: number, unfinished?: boolean, incidental?: boolean, member?: string,
 *   parts?: string}} Term
 * @typedef {{key: string, value: string, isNegated: boolean}} Condition
 * @typedef {{stopWords: string[], particles: string[], questionWords: string}} Lexicon
 */

const [MOST_TERMS, LONGEST_TERM, MOST_OPERATORS] = [48, 120, 16];
const OPERATOR = /(?:(?<!\S)(-(?!-))?(?:(tag|path)[:：])?)?(?:["“„「]([^"“”」]*)["“”」]|([^\s"“„「]+)|(?<=[:：]))/gi;
const PIECE = new RegExp(
  `([${UNSPACED}]+)|(?:(?<![^ ("'\`${UNSPACED}])(?:[.@$_]|__|--)(?=[a-z]))?` +
    `${LETTER}+(?:${JOINER}{1,4}(?=[a-z0-9])${LETTER}+)*(?:(?<=[a-z])(?:#|\\+\\+))?`,
  "gu",
);
const WORDS = new RegExp(`${LETTER}+`, "gu");

/** @param {string} text */
const isWord = (text) => text.match(WORDS)?.[0] === text;

/** @param {string} name */
const lowered = (name) => name.normalize("NFC").toLowerCase();

/**
 * @param {Condition} condition
 * @param {[string, string[]]} pathAndTags
 */
export function fits({ key, value, isNegated }, [path, tags]) {
  if (key === "path") return lowered(path).includes(value) !== isNegated;
  const wanted = `${value.replace(/^#|\/+$/g, "")}/`;
  return tags.some((tag) => `${lowered(tag)}/`.startsWith(wanted)) !== isNegated;
}

/**
 * @param {string} query
 * @param {Lexicon} lexicon
 */
export function parse(query, lexicon) {
  /** @type {[string[], Condition[]]} */
  const [words, conditions] = [[], []];
  for (const [typed, minus, name = "", quoted, bare] of tidy(query).matchAll(OPERATOR)) {
    const [key, value] = [name.toLowerCase(), bare ?? quoted ?? ""];
    if (!(key || minus || bare === undefined) || conditions.length === MOST_OPERATORS) words.push(typed);
    else if (key ? value : tokens(fold(value)).length) {
      conditions.push({ key, value: key ? lowered(value) : fold(value), isNegated: Boolean(minus) });
    }
  }
  const names = (words.join(" ").match(/[A-Za-z0-9]+/g) ?? []).map(camelParts);
  const parts = new Map(names.map((each) => [each.join("").toLowerCase(), each.join(" ").toLowerCase()]));
  const required = conditions.filter(({ key, isNegated }) => !(key || isNegated));
  /** @type {Term[]} */
  const terms = required.map(({ value }) => ({ text: value.trim(), kind: "quoted", weight: 1 }));
  for (const term of wordTerms(fold(words.join(" ")), lexicon)) terms.push({ ...term, parts: parts.get(term.text) });
  return { terms, conditions };
}

/**
 * @param {string} folded
 * @param {Lexicon} lexicon
 */
function wordTerms(folded, { stopWords, particles, questionWords }) {
  const asked = folded.replace(new RegExp(questionWords, "g"), " ");
  let terms = [...termsOf(asked, new Set([...stopWords, ...particles]), particles)];
  if (!terms.length) terms = [...termsOf(folded, new Set(), particles)];
  const isExtra = (/** @type {Term} */ { kind }) => Number(kind === "character" || kind === "phrase");
  terms = terms.sort((a, b) => isExtra(a) - isExtra(b)).filter(({ text }) => lengthOf(text) <= LONGEST_TERM);
  return terms.filter((term) => terms.find(({ text }) => text === term.text) === term).slice(0, MOST_TERMS);
}

/**
 * @param {string} folded
 * @param {Set<string>} skipped
 * @param {string[]} particles
 * @returns {Generator<Term>}
 */
function* termsOf(folded, skipped, particles) {
  const pieces = [...folded.matchAll(PIECE)];
  for (const piece of pieces) {
    const [[text, run], isLast] = [piece, piece === pieces.at(-1)];
    if (skipped.has(text)) continue;
    if (run) yield* runTerms([...run], particles);
    else if (isWord(text)) yield { text, kind: "word", weight: 1, unfinished: isLast };
    else yield* compoundTerms(text, skipped, isLast);
  }
  for (const [place, [second]] of pieces.slice(1).entries()) {
    const both = [pieces[place][0], second];
    if (both.every((word) => isWord(word) && !skipped.has(word))) {
      yield { text: both.join(" "), kind: "phrase", weight: 0.4 };
    }
  }
}

/**
 * @param {string[]} run
 * @param {string[]} particles
 * @returns {Generator<Term>}
 */
function* runTerms(run, particles) {
  if (run.length === 1) return yield { text: run[0], kind: "pair", weight: 1 };
  for (const [place, second] of run.slice(1).entries()) {
    const incidental = particles.includes(run[place]) || particles.includes(second);
    yield { text: run[place] + second, kind: "pair", weight: incidental ? 0.3 : 1, incidental };
  }
  for (const text of run) if (!particles.includes(text)) yield { text, kind: "character", weight: 0.5 };
  yield { text: run.join(""), kind: "phrase", weight: 0.5 };
}

/**
 * @param {string} text
 * @param {Set<string>} skipped
 * @param {boolean} isLast
 * @returns {Generator<Term>}
 */
function* compoundTerms(text, skipped, isLast) {
  const words = [...(text.match(WORDS) ?? [])];
  const isProse = [words.join("-"), words.join("/"), "e.g", "i.e"].includes(text);
  const member = words.length > 1 ? words.at(-1) : "";
  yield isProse ? { text, kind: "phrase", weight: 0.5 } : { text, kind: "identifier", weight: 1, member };
  for (const word of words.filter((each) => !skipped.has(each))) {
    yield { text: word, kind: "word", weight: isProse ? 1 : 0.5, unfinished: isLast && text.endsWith(word) };
  }
}

// Which documents a query finds, and in what order, as in snapshot/search/ranking.py. That file gives the reasons.
import { fits, parse } from "./search-query.js";
import { completions, corrections } from "./search-spelling.js";
import { stem } from "./search-stem.js";

/**
 * @typedef {import("./search-index.js").Index} Index
 * @typedef {import("./search-query.js").Term} Term
 * @typedef {Map<number, import("./search-index.js").Finding>} Findings
 * @typedef {{term: Term, spellings: string[], found: Findings, importance: number, defining: number[]}} Match
 */

const MOST_GUESSED_WORDS = 6;

/**
 * @param {Index} index
 * @param {Term} term
 * @param {boolean} isFound
 */
async function guessesFor(index, { text, parts }, isFound) {
  if (parts && !isFound && (await index.find(parts)).size) return [parts];
  const longer = await completions(index, text);
  if (isFound) return longer.filter((word) => stem(word) !== stem(text));
  return longer.length ? longer : corrections(index, text);
}

/**
 * @param {Index} index
 * @param {Term} term
 * @param {Findings} found
 * @param {boolean} mayGuess
 * @returns {Promise<Match>}
 */
async function matchOf(index, term, found, mayGuess) {
  const typed = found.size;
  const guesses = mayGuess ? await guessesFor(index, term, typed > 0) : [];
  for (const findings of await Promise.all(guesses.map((guess) => index.find(guess)))) {
    for (const [number, { strength, places }] of findings) {
      const own = found.get(number) ?? { strength: 0, places: [] };
      const stronger = Math.max(own.strength, strength * (typed ? 0.35 : 0.8));
      found.set(number, { strength: stronger, places: [...own.places, ...places] });
    }
  }
  const holders = typed || found.size;
  const importance = term.weight * Math.log(1 + (index.root.ids.length - holders + 0.5) / (holders + 0.5));
  const headed = [...(await index.find(term.member ?? ""))].filter(
    ([number, { places }]) => found.has(number) && places.some(({ column }) => ["TITLE", "HEADING"].includes(column)),
  );
  return { term, spellings: [term.text, ...guesses], found, importance, defining: headed.map(([number]) => number) };
}

/**
 * @param {Index} index
 * @param {Term[]} terms
 */
async function matchesOf(index, terms) {
  const typed = await Promise.all(terms.map(({ text, kind }) => index.find(text, kind === "quoted")));
  const paired = terms.filter(({ kind }, n) => kind === "pair" && typed[n].size).flatMap(({ text }) => [...text]);
  let guessed = 0;
  const matches = terms.flatMap((term, n) => {
    if (term.kind === "character" && paired.includes(term.text)) return [];
    const mayGuess = term.kind === "word" && (!typed[n].size || Boolean(term.unfinished));
    return [matchOf(index, term, typed[n], mayGuess && guessed++ < MOST_GUESSED_WORDS)];
  });
  return Promise.all(matches);
}

/**
 * @param {Match[]} matches
 * @param {number[]} all
 */
function foundBy(matches, all) {
  const of = (/** @type {string[]} */ ...kinds) => matches.filter(({ term }) => kinds.includes(term.kind));
  const [quoted, identifiers, characters] = [of("quoted"), of("identifier"), of("character")];
  if (quoted.length) return all.filter((number) => holding(quoted, number) === quoted.length);
  let main = of("word", "pair");
  if (main.some(({ term }) => !term.incidental)) main = main.filter(({ term }) => !term.incidental);
  const words = main.reduce((sum, { term }) => sum + (term.kind === "pair" ? 0.5 : 1), 0);
  /** @type {(number: number) => boolean} */
  const isEligible = main.some(({ found }) => found.size)
    ? (number) => holding(main, number) >= Math.min(Math.ceil(words / 6), 3)
    : (number) => [1, 2].includes(characters.length) && holding(characters, number) === characters.length;
  return all.filter((number) => isEligible(number) || holding(identifiers, number));
}

/**
 * @param {Match[]} matches
 * @param {number} number
 */
const holding = (matches, number) => matches.filter(({ found }) => found.has(number)).length;

/**
 * The numbers of the documents, best first, and what was matched.
 * @param {Index} index
 * @param {string} query
 */
export async function ranked(index, query) {
  const { terms, conditions } = parse(query, index.root);
  const matches = await matchesOf(index, terms);
  const all = [...index.root.ids.keys()];
  let numbers = terms.length || !conditions.length ? foundBy(matches, all) : all;
  for (const condition of conditions) {
    if (condition.key) {
      const named = await index.pathsAndTags();
      numbers = numbers.filter((number) => fits(condition, named[number]));
    } else if (condition.isNegated) {
      const barred = await index.find(condition.value, true);
      numbers = numbers.filter((number) => !barred.has(number));
    }
  }
  const identifiers = matches.filter(({ term }) => term.kind === "identifier");
  const places = numbers.map((number) => {
    let [score, covered, defined] = [0, 0, 0];
    for (const { found, importance, defining } of matches.filter((each) => each.found.has(number))) {
      score += importance * (found.get(number)?.strength ?? 0);
      covered += importance;
      defined += Number(defining.includes(number));
    }
    return [holding(identifiers, number), defined, score * Math.sqrt(covered), number];
  });
  places.sort((a, b) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2]);
  return { numbers: places.map((place) => place[3]), matches };
}

/**
 * As in snapshot/search/snippets.py: the first with the most of the query, and best in its heading.
 * @param {Match[]} matches
 * @param {number} number
 */
export function bestPassage(matches, number) {
  /** @type {Record<string, number>} */
  const worths = { HEADING: 1.5, BODY: 1, PARTS: 1, EMBED: 0.9 };
  /** @type {number[]} */
  const scores = [];
  for (const { found, importance } of matches) {
    /** @type {Map<number, number>} */
    const own = new Map();
    for (const { column, passage } of found.get(number)?.places ?? []) {
      if (column in worths) own.set(passage, Math.max(own.get(passage) ?? 0, worths[column]));
    }
    for (const [passage, worth] of own) scores[passage] = (scores[passage] ?? 0) + importance * worth;
  }
  return scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0));
}

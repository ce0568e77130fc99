// The words that an unfinished or mistyped word may stand for, as in snapshot/search/spelling.py.
import { stem } from "./search-stem.js";
import { lengthOf } from "./search-text.js";

/** @typedef {import("./search-index.js").Index} Index */

/**
 * One for each stem, which finds the other forms.
 * @param {string[]} words
 * @param {number} most
 */
function offered(words, most) {
  /** @type {Map<string, string>} */
  const byStem = new Map();
  for (const word of words) if (byStem.size < most && !byStem.has(stem(word))) byStem.set(stem(word), word);
  return [...byStem.values()];
}

/**
 * @param {Index} index
 * @param {string[]} letters
 */
async function wordsFrom(index, letters) {
  const words = await index.spellings("<", letters.slice(0, 2));
  return [...words.keys()].filter((word) => word.startsWith(letters.join("")));
}

/**
 * @param {Index} index
 * @param {string} prefix
 */
export const completions = async (index, prefix) =>
  lengthOf(prefix) < 2 ? [] : offered(await wordsFrom(index, [...prefix]), 8);

/**
 * @param {Index} index
 * @param {string} word
 */
export async function corrections(index, word) {
  const letters = [...word];
  if (!/^\p{L}{4,24}$/u.test(word)) return [];
  // A slip leaves the first two letters or the last two, unless it swaps the middle two of four.
  const others = letters.length === 4 ? [index.spellings("<", [letters[0], letters[2]])] : [];
  const ends = [index.spellings("<", letters.slice(0, 2)), index.spellings(">", letters.slice(-2))];
  const counts = new Map((await Promise.all([...ends, ...others])).flatMap((each) => [...each]));
  const known = [...new Set(slips(letters))].filter((each) => counts.has(each)).sort();
  const found = offered(
    known.sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0)),
    3,
  );
  if (found.length || letters.length < 8) return found;
  const near = (await wordsFrom(index, letters.slice(0, 3))).filter(
    (other) => Math.abs(lengthOf(other) - letters.length) <= 2,
  );
  let [best, likeness] = [/** @type {string[]} */ ([]), 0.8];
  for (const other of near.sort()) {
    const ratio = (2 * shared([...other], letters)) / (lengthOf(other) + letters.length);
    if (ratio >= likeness) [best, likeness] = [[other], ratio];
  }
  return best;
}

/** @param {string[]} letters */
function* slips(letters) {
  for (let at = 0; at <= letters.length; at++) {
    const [before, here, next] = [letters.slice(0, at).join(""), letters[at] ?? "", letters[at + 1] ?? ""];
    const rest = letters.slice(at + 2).join("");
    yield before + next + here + rest;
    if (letters.length < 5) continue;
    for (const letter of ["", ..."abcdefghijklmnopqrstuvwxyz", ...letters]) {
      yield before + letter + here + next + rest;
      yield before + letter + next + rest;
    }
  }
}

/**
 * How many letters match, as Python's difflib counts: the longest common run, and so on to either side of it.
 * @param {string[]} a
 * @param {string[]} b
 * @returns {number}
 */
function shared(a, b) {
  let [inA, inB, longest] = [0, 0, 0];
  for (const i of a.keys()) {
    for (const j of b.keys()) {
      let size = 0;
      while (i + size < a.length && a[i + size] === b[j + size]) size++;
      if (size > longest) [inA, inB, longest] = [i, j, size];
    }
  }
  if (!longest) return 0;
  return shared(a.slice(0, inA), b.slice(0, inB)) + longest + shared(a.slice(inA + longest), b.slice(inB + longest));
}

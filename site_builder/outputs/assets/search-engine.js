// The site's search. It runs in the browser, on the files beside it.
import { Index, Outdated } from "./search-index.js";
import { snippet } from "./search-marks.js";
import { bestPassage, ranked } from "./search-ranking.js";

/** @typedef {import("./search-box.js").Result} Result */

const FOLDER = new URL("search/", import.meta.url);
/** @type {Promise<Index> | undefined} */
let last;

/** The newest, or else the one in hand: without a network, what was fetched still answers. */
function latest() {
  const earlier = last?.catch(() => undefined);
  last = Promise.resolve(earlier).then((index) =>
    Index.latest(FOLDER, index).catch((failure) => {
      if (!index || failure instanceof Outdated) throw failure;
      return index;
    }),
  );
  return last;
}

/**
 * @param {Index} index
 * @param {import("./search-ranking.js").Match[]} matches
 * @param {number} number
 * @returns {Promise<Result>}
 */
async function resultOf(index, matches, number) {
  const best = bestPassage(matches, number);
  const [url, title, passages] = await index.excerpt(number, best < 0 ? index.root.openings[number] : best);
  const [anchor, heading] = passages[0] ?? ["", ""];
  const held = matches.filter(({ term, found }) => found.has(number) && term.kind !== "phrase");
  const matched = [...new Set(held.flatMap(({ spellings }) => spellings))];
  // A heading that is followed at once by another shows the next text.
  const text = passages.find((passage) => passage[2])?.[2] ?? "";
  return {
    url: new URL(`../${url}`, import.meta.url),
    anchor,
    title,
    heading,
    matched,
    snippet: snippet(text, matched),
  };
}

/** @param {string} query */
export async function search(query) {
  const index = await latest();
  const { numbers, matches } = await ranked(index, query);
  return {
    count: numbers.length,
    /** @type {(start: number, stop: number) => Promise<Result[]>} */
    results: (start, stop) => Promise.all(numbers.slice(start, stop).map((each) => resultOf(index, matches, each))),
  };
}

export { Outdated };

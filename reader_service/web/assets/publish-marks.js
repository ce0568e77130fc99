// Marks the words in which two drawn passages differ, so that a small change in a long one can be found.
import { element } from "./publish-elements.js";

/** @typedef {{text: string, node: Text, at: number}} Word */

const MOST_COMPARISONS = 1_000_000;
// In a script without spaces, each character is a word.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const WORD = new RegExp(
  `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+|\\S(?:\\p{M}|\\p{Emoji_Modifier}|\\u200d\\S)*`,
  "gu",
);
// A script draws these from their text, which must stay whole.
const DRAWN_LATER = "pre.diagram, .math-tex, svg, math";

/**
 * @param {HTMLElement} body
 * @returns {Word[]}
 */
function wordsIn(body) {
  const words = [];
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.parentElement?.closest(DRAWN_LATER)) continue;
    for (const found of node.data.matchAll(WORD)) words.push({ text: found[0], node, at: found.index });
  }
  return words;
}

/**
 * The words of each side that are not in their longest common subsequence. Past the limit, all between the equal ends.
 * @param {Word[]} before
 * @param {Word[]} after
 */
function differing(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head].text === after[head].text) head++;
  while (head + tail < most && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;
  const [old, now] = [before, after].map((words) => words.slice(head, words.length - tail));
  if (old.length * now.length > MOST_COMPARISONS) return [old, now];
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      const isSame = old[i].text === now[j].text;
      common[i][j] = isSame ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {Word[][]} */
  const [removed, added] = [[], []];
  let [i, j] = [0, 0];
  while (i < old.length && j < now.length) {
    if (old[i].text === now[j].text) [i, j] = [i + 1, j + 1];
    else if (common[i + 1][j] >= common[i][j + 1]) removed.push(old[i++]);
    else added.push(now[j++]);
  }
  return [removed.concat(old.slice(i)), added.concat(now.slice(j))];
}

/**
 * Words with only spaces between them share a mark.
 * @param {Word[]} words
 * @param {"del" | "ins"} tag
 */
function wrap(words, tag) {
  /** @type {{node: Text, at: number, end: number}[]} */
  const runs = [];
  for (const { text, node, at } of words) {
    const last = runs.at(-1);
    if (last?.node === node && !node.data.slice(last.end, at).trim()) last.end = at + text.length;
    else runs.push({ node, at, end: at + text.length });
  }
  // From the end, since a split moves the text that follows it to another node.
  for (const { node, at, end } of runs.reverse()) {
    node.splitText(end);
    const changed = node.splitText(at);
    changed.replaceWith(element(`${tag}.flow-changed`, {}, changed.data));
  }
}

/**
 * @param {HTMLElement} before
 * @param {HTMLElement} after
 */
export function markWords(before, after) {
  const [removed, added] = differing(wordsIn(before), wordsIn(after));
  wrap(removed, "del");
  wrap(added, "ins");
}

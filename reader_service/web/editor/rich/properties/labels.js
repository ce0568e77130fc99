// A property's text as its readers see it, with each link as its label, and the way back from an edit of that.
import { wikiText } from "../links/link.js";
import { difference } from "./frontmatter.js";

/** @typedef {{source: string, shown: string}} Stretch A link, or the text between two. */

const LINK = /!?\[\[([^[\]|\n]+)(?:\|([^[\]\n]*))?\]\]|!?\[([^[\]\n]+)\]\((?:<[^<>]*>|(?:[^\s()]|\([^\s()]*\))+)\)/g;

/**
 * @param {string} text
 * @returns {Stretch[]}
 */
export function stretches(text) {
  const found = [];
  let position = 0;
  for (const { 0: source, 1: target, 2: alias, 3: label, index } of text.matchAll(LINK)) {
    const shown = label || alias?.trim() || wikiText(target) || source;
    found.push({ source: text.slice(position, index), shown: text.slice(position, index) }, { source, shown });
    position = index + source.length;
  }
  return [...found, { source: text.slice(position), shown: text.slice(position) }];
}

/** @param {string} text */
export const asShown = (text) =>
  stretches(text)
    .map(({ shown }) => shown)
    .join("");

/**
 * The text behind a part of what is shown. A part of a link is just its letters.
 * @param {string} text
 * @param {number} from
 * @param {number} [to]
 */
export function behind(text, from, to = Infinity) {
  let [kept, start] = ["", 0];
  for (const { source, shown } of stretches(text)) {
    const part = shown.slice(Math.max(0, from - start), Math.max(0, to - start));
    kept += part === shown ? source : part;
    start += shown.length;
  }
  return kept;
}

/**
 * @param {string} text
 * @param {string} shown What the author has made of it.
 * @param {number} caret
 */
export function edited(text, shown, caret) {
  const { from, to, insert } = difference(asShown(text), shown, caret);
  return behind(text, 0, from) + insert + behind(text, to);
}

// The `(destination "title")` of a link.
import { endOf, exec, skip } from "../text.js";

/** @typedef {{url: [number, number], title: [number, number], end: number}} Tail */

const IN_ANGLES = /<(?:[^<>\\\n]|\\.)*>/sy;
/** @type {Record<string, RegExp>} */
const TITLES = {
  '"': /"(?:[^"\\]|\\.)*(?:(")|\\?$)/sy,
  "'": /'(?:[^'\\]|\\.)*(?:(')|\\?$)/sy,
  "(": /\((?:[^()\\]|\\.)*(?:(\))|\\?$)/sy,
};
const MOST_PARENTHESES = 32;
const WORD = /(?:[^\s()<>"'[\]]|(?<=[\p{L}\p{N}_])'|\([^()[\]\n]*\))+/u.source;
const SPACED = new RegExp(`\\( *(?=(${WORD}(?: +${WORD})*))\\1 *(?:((["'])[^\\n[\\]]*?\\3) *)?\\)`, "duy");

/**
 * Where the destination that starts here ends, or 0.
 * @param {string} text
 * @param {number} start
 */
export function destinationEnd(text, start) {
  if (text[start] === "<") {
    const found = exec(IN_ANGLES, text, start);
    return found ? endOf(found) : 0;
  }
  let [position, open] = [start, 0];
  for (; text[position] > " " && text[position] !== "\x7f" && open <= MOST_PARENTHESES; position++) {
    if (text[position] === "\\" && position + 1 < text.length) {
      if (text[position + 1] === " ") break;
      position++;
    } else if (text[position] === "(") open++;
    else if (text[position] === ")" && !open) break;
    else if (text[position] === ")") open--;
  }
  return position > start && !open ? position : 0;
}

/**
 * Where the title that starts here ends: 0 if none starts, and -1 if the text ends first.
 * @param {string} text
 * @param {number} start
 */
export function titleEnd(text, start) {
  const found = text[start] in TITLES && exec(TITLES[text[start]], text, start);
  return found ? (found[1] ? endOf(found) : -1) : 0;
}

/**
 * @param {string} text
 * @param {number} start
 * @param {boolean} allowsSpaces MkDocs allows them in a destination.
 * @returns {Tail | null} A part that is missing is empty.
 */
export function tailAt(text, start, allowsSpaces) {
  if (text[start] !== "(") return null;
  const from = skip(text, start + 1, " \t\n");
  const to = destinationEnd(text, from) || from;
  const titleFrom = skip(text, to, " \t\n");
  const titleTo = Math.max(titleFrom > to ? titleEnd(text, titleFrom) : 0, titleFrom);
  const closing = skip(text, titleTo, " \t\n");
  if (text[closing] === ")") return { url: [from, to], title: [titleFrom, titleTo], end: closing + 1 };
  const spaced = allowsSpaces && exec(SPACED, text, start);
  if (!spaced) return null;
  return { url: spaced.indices?.[1] ?? [0, 0], title: spaced.indices?.[2] ?? [0, 0], end: endOf(spaced) };
}

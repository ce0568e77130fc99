// What keeps a box's text from ending the box. It follows the server's site_builder/markdown/scanner.py.

/** @typedef {{mark: string, hasLastFence: boolean}} Delimiters */

const LINE_START = String.raw`^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?`;
const FENCE = `(?<=${LINE_START})(?:\`(?=\`\`)|~(?=~~))`;
const UNESCAPED = String.raw`(?<=(?<!\\)(?:\\\\)*)`;

/** @type {Record<string, RegExp>} By the opening delimiter. Each matches a character that needs a backslash. */
const HAZARDS = {
  "%%": new RegExp(`(?<=%)%|${FENCE}`, "gm"),
  "<!--": new RegExp(`(?<=--)>|(?<=<)!(?=--)|${FENCE}`, "gm"),
  $$: new RegExp(String.raw`(?=\$)${UNESCAPED}\$`, "g"),
};
// A backtick could pair with one beyond the comment's end, and take the closer for code.
const BESIDE_CLOSER = new RegExp(`(?<=%)%|(?=\`)${UNESCAPED}\`|${FENCE}`, "gm");

/**
 * Where a backslash is needed.
 * @param {Delimiters} box
 * @param {string} text The body, after the opening delimiter if that is `<!--`, whose dashes could close it too.
 */
export function hazards({ mark, hasLastFence }, text) {
  const pattern = mark === "%%" && !hasLastFence ? BESIDE_CLOSER : HAZARDS[mark];
  return pattern ? [...text.matchAll(pattern)].map(({ index }) => index) : [];
}

/**
 * @param {Delimiters} box
 * @param {string} text
 */
export const escaped = (box, text) =>
  hazards(box, text).reduceRight((rest, index) => `${rest.slice(0, index)}\\${rest.slice(index)}`, text);

/**
 * The escapes in a comment, each of which is shown as its second character.
 * @param {string} text
 */
export const escapesIn = (text) =>
  [...text.matchAll(/(?<=-)\\>|(?<=<)\\!|\\~(?=~~)|\\[\\%`]/g)]
    .filter(([pair]) => pair !== "\\\\")
    .map(({ index }) => index);

/** @param {string} text */
export function unescaped(text) {
  return escapesIn(text).reduceRight((rest, index) => rest.slice(0, index) + rest.slice(index + 1), text);
}

/**
 * A fence that no line of the code can close.
 * @param {string} fence
 * @param {string} code
 */
export function fenceAround(fence, code) {
  const runs = code.matchAll(new RegExp(String.raw`^[ \t>]*(${fence[0]}{3,})`, "gm"));
  return fence[0].repeat([...runs].reduce((longest, [, run]) => Math.max(longest, run.length + 1), fence.length));
}

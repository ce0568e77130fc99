// How text becomes tokens, as in snapshot/search/text.py.

export const UNSPACED =
  "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\u{20000}-\u{323af}\uac00-\ud7a3";
const NO_TOKEN = "\\x00-/:-`{-\\x7f";
export const LETTER = `[^${NO_TOKEN}${UNSPACED}]`;
export const JOINER = "[-._:/@$]";

const TOKEN = new RegExp(`[${UNSPACED}]|${LETTER}+`, "gu");
const SYMBOLS = new RegExp(`${JOINER}{1,4}(?=[a-z0-9])|(?<=[a-z])(?:#|\\+\\+)`, "g");
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u0640|\xad|\u200c|\u200d|\u2060/g;
const SEAM = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const HUMP = /[a-z][0-9]?[A-Z]|[A-Z]{2}[a-z]{2}/;
const LONGEST_NAME = 80;
/** @type {Record<string, string>} */
const PLAIN = { ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", "’": "'" };

/** @param {string} text */
export const tidy = (text) =>
  text
    .replace(/[\uff66-\uff9f]+/g, (run) => run.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .trim()
    .normalize("NFC");

/** @param {string} character */
function folded(character) {
  // The way through upper case does what Python's casefold does: ß is ss, and a final sigma is a plain one.
  const cased = [...character.normalize("NFKD")].map((each) => each.toLowerCase().toUpperCase().toLowerCase());
  const bare = cased
    .map((each) => PLAIN[each] ?? each)
    .join("")
    .replace(IGNORED, "");
  return bare.normalize("NFC").replace(/[^!-~\p{L}\p{M}\p{N}]/gu, " ");
}

/** @param {string} text */
export const fold = (text) => text.replace(/[^ -~]/gu, folded).replace(/[A-Z]+/g, (run) => run.toLowerCase());

/** @param {string} symbols */
const fullWidth = (symbols) => String.fromCharCode(...[...symbols].map((each) => each.charCodeAt(0) + 0xfee0));

/**
 * An identifier's symbols are tokens too, in their full-width forms.
 * @param {string} foldedText
 * @returns {string[]}
 */
export const tokens = (foldedText) =>
  foldedText.replace(SYMBOLS, (symbols) => ` ${fullWidth(symbols)} `).match(TOKEN) ?? [];

/**
 * Of a name such as `hasTag`. Any other word has none.
 * @param {string} name
 */
export const camelParts = (name) => (name.length <= LONGEST_NAME && HUMP.test(name) ? name.split(SEAM) : []);

/**
 * The index's keys are bytes, here one to a character.
 * @param {string} text
 */
export const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/**
 * In characters, as Python counts.
 * @param {string} text
 */
export const lengthOf = (text) => [...text].length;

// Porter's stemmer in the form that SQLite's FTS5 has, which made the index. A test holds the two together.
import { asBytes } from "./search-text.js";

/** @param {string} list */
const rules = (list) => list.split(" ").map((rule) => rule.split(">"));

const STEP_2 = rules(
  "ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble alli>al entli>ent eli>e ousli>ous ization>ize " +
    "ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble",
);
const STEP_3 = rules("ical>ic ness> icate>ic iciti>ic ful> ative> alize>al");
const STEP_4 = rules(
  "al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ion> ou> ism> ate> iti> ous> ive> ize>",
);

/**
 * A `c` for each consonant, and a `v` for each vowel.
 * @param {string} word
 */
const shape = (word) =>
  [...word].reduce(
    (kinds, letter) => kinds + ("aeiou".includes(letter) || (letter === "y" && kinds.endsWith("c")) ? "v" : "c"),
    "",
  );

/** @param {string} word */
const measure = (word) => shape(word).split("vc").length - 1;

/** @param {string} word */
const endsShort = (word) => shape(word).endsWith("cvc") && !/[wxy]$/.test(word);

/** @param {string} word */
const hasVowel = (word) => /[aeiou]|.y/s.test(word);

/**
 * Only the first suffix that fits is tried.
 * @param {string} word
 * @param {string[][]} step
 * @param {number} least
 */
function replaced(word, step, least) {
  const [suffix, other] = step.find(([each]) => word.length > each.length && word.endsWith(each)) ?? [];
  const rest = suffix ? word.slice(0, -suffix.length) : "";
  return measure(rest) >= least && (suffix !== "ion" || /[st]$/.test(rest)) ? rest + other : word;
}

/** @param {string} word */
function withoutTense(word) {
  if (/.eed$/s.test(word)) return measure(word.slice(0, -3)) ? word.slice(0, -1) : word;
  const rest = word.replace(/(?<=.)(?:ed|ing)$/s, "");
  if (rest === word || !hasVowel(rest)) return word;
  if (/.(?:at|bl|iz)$/s.test(rest)) return `${rest}e`;
  if (/([^aeioulsz])\1$/.test(rest)) return rest.slice(0, -1);
  return measure(rest) === 1 && endsShort(rest) ? `${rest}e` : rest;
}

/**
 * Gives it as bytes.
 * @param {string} token
 */
export function stem(token) {
  let word = asBytes(token);
  if (word.length < 3 || word.length > 64) return word;
  word = withoutTense(word.replace(/(?<=.ss|.i)es$|(?<!s)s$/s, ""));
  if (word.endsWith("y") && hasVowel(word.slice(0, -1))) word = `${word.slice(0, -1)}i`;
  word = replaced(replaced(replaced(word, STEP_2, 1), STEP_3, 1), STEP_4, 2);
  const rest = word.slice(0, -1);
  if (word.endsWith("e") && (measure(rest) > 1 || (measure(rest) === 1 && !endsShort(rest)))) word = rest;
  return word.endsWith("ll") && measure(word.slice(0, -1)) > 1 ? word.slice(0, -1) : word;
}

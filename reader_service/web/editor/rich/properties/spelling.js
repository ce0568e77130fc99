// Writes a text as YAML that every reader takes for that very text.

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/gu;
const SYNTAX = /^$|^[-?:,[\]{}#&*!|>'"%@`\s]|[\s:]$|:\s|\s#|\n/;
const SYNTAX_IN_BRACKETS = /[,[\]{}?:]/;
// By YAML 1.1 or 1.2: Obsidian and the site's readers need not agree on which they follow.
const WORDS = /^(y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(inf|nan))$/i;
const FIGURES = /^([-+]?[\d._][\d._:]*(e[-+]?\d+)?|[-+]?0[box][\da-f_]+|\d{4}-\d\d?-\d\d?([t ].*)?)$/i;

/** @param {string} text */
function doubleQuoted(text) {
  return JSON.stringify(text).replace(UNPRINTABLE, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {string} text
 * @param {string} like A value that starts with `|` or `>`.
 * @returns {string | null} Null if the text needs another form.
 */
function block(text, like) {
  const [, header, indent] = /^(.*)\n+( +)/.exec(like) ?? [];
  const isFolded = like.startsWith(">");
  if (!indent || /^\S*\d/.test(header) || /^$|^\s|\n$/.test(text) || (isFolded && /\n+ /.test(text))) return null;
  return `${header}\n${(isFolded ? text.replace(/\n+/g, "$&\n") : text).replace(/^(?=.)/gm, indent)}`;
}

/**
 * @param {string} text
 * @param {string} [like] How the value was typed before. Its quotes are kept where they can be.
 * @param {boolean} [inBrackets]
 */
export function spell(text, like = "", inBrackets = false) {
  if (like.startsWith('"') || text.search(UNPRINTABLE) >= 0) return doubleQuoted(text);
  if (like.startsWith("'") && !text.includes("\n")) return `'${text.replaceAll("'", "''")}'`;
  if (/^[|>]/.test(like)) return block(text, like) ?? doubleQuoted(text);
  const traps = [SYNTAX, WORDS, FIGURES, ...(inBrackets ? [SYNTAX_IN_BRACKETS] : [])];
  return traps.some((trap) => trap.test(text)) ? doubleQuoted(text) : text;
}

/**
 * A number, a date or `true`, which has quotes only if it had them.
 * @param {string} text
 * @param {string} like
 */
export const spellTyped = (text, like) => (/^["']/.test(like) ? spell(text, like) : text);

// URLs and mail addresses, bare or in angle brackets.
import { count, endOf } from "../text.js";
import { LONGEST_MAILBOX } from "./state.js";

/** @import { InlineRule } from "./state.js" */

const START = /(?<![A-Za-z\d/.@-])(?:https?:\/\/|www\.)(?=[\p{L}\p{N}_])/u.source;
// CJK punctuation and quotes follow a URL without a space, as do comments, bold, footnotes and wikilinks.
const CHARACTER = /(?!%%|\\\||\*\*|\[[[^])[^\s<>"`\u2014\u2018-\u201f\u2026\u3000-\u3004\u3008-\u303f\uff00-\uff65]/
  .source;
const BARE = new RegExp(`${START}(?:${CHARACTER})+`, "uy");
// The bracket that closes an inline field ends its value, whatever follows.
const NO_BRACKET = `(?![[\\]()])${CHARACTER}`;
const IN_FIELD = new RegExp(`${START}(?:${NO_BRACKET}|[[(](?:${NO_BRACKET})*[\\])])+(?=[\\])])`, "uy");
const MAILBOX = new RegExp(`(?<=(?<![\\w.+/:-])([A-Za-z\\d][\\w.+-]{0,${LONGEST_MAILBOX - 1}}))`, "y");
const DOMAIN = /@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,63}(?![A-Za-z\d-]|:\S)/y;
const IN_ANGLES = /<(?:[A-Za-z][A-Za-z\d+.-]{1,31}:[^<>\0- ]*|[\p{L}\p{N}_.+-]+@[A-Za-z\d.-]+)>/uy;

/**
 * Without the sentence's punctuation, and without closing brackets that the URL did not open.
 * @param {string} url
 */
function trimmedLength(url) {
  /** @type {Record<string, number>} */
  const surplus = { ")": count(url, ")") - count(url, "("), "]": count(url, "]") - count(url, "[") };
  let end = url.length;
  while ("?!.,:;*_~='".includes(url[end - 1]) || surplus[url[end - 1]]-- > 0) end--;
  return end;
}

/** @type {InlineRule} */
export function bareUrl(state) {
  const found = !state.isInLink && ((/:: ?$/.test(state.pending) && state.match(IN_FIELD)) || state.match(BARE));
  return !!found && state.emit("URL", found.index + trimmedLength(found[0]));
}

/** @type {InlineRule} Called at the `@`, when the mailbox has been read as text. */
export function bareAddress(state) {
  const domain = !state.isInLink && state.match(DOMAIN);
  const mailbox = domain && state.match(MAILBOX)?.[1];
  if (!domain || !mailbox || !state.pending.endsWith(mailbox)) return false;
  state.position -= mailbox.length;
  return state.emit("URL", endOf(domain));
}

/** @type {InlineRule} */
export function angledUrl(state) {
  const found = !state.isInLink && state.match(IN_ANGLES);
  if (!found) return false;
  const [{ excerpt }, from, to] = [state, found.index, endOf(found)];
  return state.advance(
    to,
    excerpt.pair("Autolink", "LinkMark", 1, from, to, [excerpt.literal("URL", from + 1, to - 1)]),
  );
}

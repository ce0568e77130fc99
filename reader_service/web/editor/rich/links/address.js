// What someone means by the words in the link box.

const SCHEME = /^[a-z][a-z\d+.-]*:(?=\S)(?!\d+(?:\/|$))|^(?:tel|sms):/i;
const MAIL = /^[^\s@/:]+@[^\s@/:]+\.[^\s@/:]+$/;
const HOST = /^(?:[\p{L}\d-]+\.)+(\p{L}{2,})(?::\d+)?([/?#]\S*)?$/u;
const LOCAL_HOST = /^(?:localhost|[\w-]+(?=:\d)|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?(?:[/?#]\S*)?$/i;
const FILE_TYPE = /^(?:md|canvas|base|pdf|png|jpe?g|gif|svg|webp|mp[34]|docx?|xlsx?|pptx?|csv|txt|zip|json|html?)$/i;
const RUNS_CODE = /^(?:javascript|vbscript|data):/i;

/**
 * The outside address that the words spell, or null if they can only be a page's name.
 * @param {string} typed
 */
export function outsideAddress(typed) {
  const trimmed = typed.trim();
  if (SCHEME.test(trimmed)) return trimmed;
  // A Chinese keyboard types wide letters, and 。 for the dot.
  const narrow = trimmed.normalize("NFKC").replaceAll("。", ".");
  const words = /^[!-~]+$/.test(narrow) ? narrow : trimmed;
  if (/^https?:\/\//i.test(words)) return words;
  if (MAIL.test(words)) return `mailto:${words}`;
  if (LOCAL_HOST.test(words) && !/^\d+:/.test(words)) return `http://${words}`;
  const [, ending, rest] = HOST.exec(words) ?? [];
  return ending && !(FILE_TYPE.test(ending) && !rest?.startsWith("/")) ? `https://${words}` : null;
}

/**
 * Unlike `Node.js`, these could not be a page's name as well.
 * @param {string} typed
 */
export const isSurelyOutside = (typed) => /^\s*(?:www\.|mailto:|tel:|\S+:\/\/)/i.test(typed) || MAIL.test(typed.trim());

/** @param {string} address */
export const runsCode = (address) => RUNS_CODE.test(address);

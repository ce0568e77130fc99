// Which names in angle brackets are an author's HTML. What is not an element, as in `List<T>`, stays text.
import { endOf, exec } from "./text.js";

/** @import { Excerpt } from "./excerpt.js" */
/** @import { Node } from "./nodes.js" */
/** @import { Note } from "./note.js" */

/** They vanish with their content. */
export const EMPTIED = new Set(["script", "style", "template", "noscript", "defs"]);
// The names in site_builder/markdown/allow_list.py.
const ELEMENTS = new Set(
  `a abbr address aside audio b bdi bdo big blockquote br caption center cite code col colgroup dd del details dfn div
  dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i iframe img input ins kbd li mark meter ol p picture pre
  progress q rp rt ruby s samp section small source span strike strong sub summary sup table tbody td tfoot th thead
  time tr track tt u ul var video wbr math annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded
  mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
  semantics svg circle ellipse g line path polygon polyline rect text tspan area article base body button embed
  fieldset footer form head header html label legend link main map meta nav object optgroup option param select
  use`.split(/\s+/),
);
const OFTEN_LEFT_OPEN = /^(?:br|hr|wbr|col|p|li|dt|dd|tr|td|th|tbody|thead|rt|rp|div|center|details)$/;
const NAME = /<\/?([a-z][a-z\d-]*)/iy;
const ATTRIBUTE = /[ \t\n]+[a-z_:][\w:.-]*(?:[ \t\n]*=[ \t\n]*(?:[^"'=<>`\0- ]+|'[^']*'|"[^"]*"))?/.source;
/** CommonMark's syntax. */
export const TAG = new RegExp(`<[a-z][a-z\\d-]*(?:${ATTRIBUTE})*[ \\t\\n]*/?>|</[a-z][a-z\\d-]*[ \\t\\n]*>`, "iy");
/** Browsers' syntax. The lookahead keeps a tag that fails from being tried again with its quotes paired otherwise. */
export const LAX_TAG = /<(\/?)([a-z][a-z\d-]*)(?=[\s/>])(?=((?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*))\3>/iy;
const HIDING =
  /\shidden(?![^\s=/>])|\stype\s*=\s*["']?hidden|(?:display\s*[:=]["'\s]*none|visibility\s*[:=]["'\s]*(?:hidden|collapse)|opacity\s*:\s*0*\.?0(?![\d.]))/i;

/** @param {string} startTag */
export const hides = (startTag) => HIDING.test(startTag);

/** @param {string} text */
function lastEndTags(text) {
  return new Map([...text.matchAll(/<\/([a-z][a-z\d-]*)\s*>/gi)].map((tag) => [tag[1].toLowerCase(), tag.index]));
}

/** @param {string} text */
function hidingNames(text) {
  const tags = [...text.matchAll(new RegExp(LAX_TAG, "gi"))];
  return new Set(tags.filter((tag) => hides(tag[0])).map((tag) => tag[2].toLowerCase()));
}

/** @type {(note: Note, name: string, position: number) => boolean} */
export const isClosedLater = (note, name, position) => (note.index(lastEndTags).get(name) ?? -1) >= position;

/** @type {(note: Note, name: string) => boolean} */
const hidesText = (note, name) => note.index(lastEndTags).has(name) && note.index(hidingNames).has(name);

/** @param {string} name */
export const endTag = (name) => `</${[...name].map((letter) => `[${letter}${letter.toUpperCase()}]`).join("")}\\s*>`;

/**
 * Any other name is an element's too if the note hides text with it: `<x-note hidden>…</x-note>`.
 * @param {Note} note
 * @param {string} text
 * @param {number} position
 */
export function elementName(note, text, position) {
  const name = exec(NAME, text, position)?.[1].toLowerCase() ?? "";
  return !name || ELEMENTS.has(name) || EMPTIED.has(name) || note.ask(hidesText, name) ? name : "";
}

/**
 * A tag, or the whole of an element that vanishes.
 * @param {Note} note
 * @param {Excerpt} excerpt
 * @param {number} start
 * @param {number} limit
 * @param {RegExp} syntax
 * @returns {{name: string, end: number, comments: Node[]} | null}
 */
export function tagAt(note, excerpt, start, limit, syntax) {
  const name = elementName(note, excerpt.text, start);
  const tag = name && exec(syntax, excerpt.text, start, limit);
  if (!tag) return null;
  // `cd <path>` and `List<Object>` name elements by chance: they have no attribute, and nothing closes them.
  const isBare = tag[0].length === name.length + 2 && !OFTEN_LEFT_OPEN.test(name);
  if (isBare && !note.ask(isClosedLater, name, excerpt.offset(start))) return null;
  if (!EMPTIED.has(name)) return { name, end: endOf(tag), comments: excerpt.masked(start, endOf(tag)).comments };
  const closing = tag[0][1] !== "/" && excerpt.scanner.find(endTag(name), endOf(tag));
  return closing && endOf(closing) <= limit ? { name, end: endOf(closing), comments: [] } : null;
}

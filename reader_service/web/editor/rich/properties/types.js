// The types of properties, and which of them a property has. The page's are in site_builder/links/properties.py.
import { Binary, Calendar, Clock, List, SquareCheck, TextAlignStart } from "lucide";

/** @import { Entry } from "./entries.js" */
/** @typedef {keyof typeof ICONS} Type */
/** @typedef {{type: Type, declared: boolean}} Usage Declared in Obsidian's settings, or else the vault's habit. */

export const ICONS = {
  text: TextAlignStart,
  list: List,
  number: Binary,
  checkbox: SquareCheck,
  date: Calendar,
  datetime: Clock,
};

/** Each with what parts its items, where they are typed as one text. */
export const OWN_LISTS = new Map([
  ["tags", /[\s,，、]+/],
  ["aliases", /,(?![^[]*\]\])/],
  ["cssclasses", /[\s,]+/],
]);

export const NUMBER = /^[-+]?((0|[1-9]\d{0,20})(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?$/;
export const DATE_TIME = /^(\d{4}-\d\d-\d\d)([T ])(\d\d:\d\d(?::\d\d)?)((?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?)$/;

/** @type {(kind: string, value: string) => boolean} A browser empties a field that is given no real date. */
const isReal = (kind, value) => Object.assign(document.createElement("input"), { type: kind, value }).value !== "";

/** @type {Record<Type, (text: string) => boolean>} */
const HOLDS = {
  checkbox: (text) => /^(true|false)$/i.test(text),
  number: (text) => NUMBER.test(text),
  date: (text) => /^\d{4}-\d\d-\d\d$/.test(text) && isReal("date", text),
  datetime: (text) => DATE_TIME.test(text) && isReal("datetime-local", text.replace(DATE_TIME, "$1T$3")),
  text: () => true,
  list: () => true,
};

/** @param {Entry} entry */
export const textsOf = ({ items }) => items.map(({ text }) => text).filter(Boolean);

/**
 * Whether a field of this type can show the whole value.
 * @param {Type} type
 * @param {Entry} entry
 */
export function fits(type, entry) {
  const texts = textsOf(entry);
  return type === "list" || (texts.length < 2 && texts.every(HOLDS[type]));
}

/**
 * @param {Entry} entry
 * @param {Usage | undefined} usage
 * @param {Type | undefined} settled What the author chose or typed into, which a value that is half typed must not change.
 * @returns {Type}
 */
export function typeOf(entry, usage, settled) {
  if (entry.shape !== "scalar" || OWN_LISTS.has(entry.key.text.toLowerCase())) return "list";
  const wanted = [settled, usage?.declared ? usage.type : undefined].find((type) => type && fits(type, entry));
  const [{ text, source }] = entry.items;
  if (wanted || !text) return wanted ?? usage?.type ?? "text";
  /** @type {Type[]} */
  const possible = text === source ? ["checkbox", "number", "date", "datetime"] : ["date", "datetime"];
  return possible.find((type) => HOLDS[type](text)) ?? "text";
}

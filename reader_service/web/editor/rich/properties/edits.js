// The changes that the form makes to the frontmatter's text. Each leaves every other byte as it is.
import { lineStart, nextLine } from "./entries.js";

/** @import { Entry, Item } from "./entries.js" */

/** @type {(yaml: string, from: number, to: number, insert?: string) => string} */
const splice = (yaml, from, to, insert = "") => yaml.slice(0, from) + insert + yaml.slice(to);

/** @type {(yaml: string, entry?: Entry) => string} */
const indentOf = (yaml, entry) => (entry ? yaml.slice(entry.from, entry.key.from) : "");

/** @type {(yaml: string, first: Entry | undefined, name: string) => string} */
export const addEntry = (yaml, first, name) => `${yaml}${indentOf(yaml, first)}${name}:\n`;

/** @type {(yaml: string, entry: Entry) => string} */
export const removeEntry = (yaml, { from, to }) => splice(yaml, from, to);

/** @type {(yaml: string, entry: Entry, name: string) => string} */
export const rename = (yaml, { key }, name) => splice(yaml, key.from, key.to, name);

/**
 * @param {string} yaml
 * @param {number} mark The place after a colon or a hyphen that has no value.
 * @param {string} source
 */
function fill(yaml, mark, source) {
  if (!source) return yaml;
  return /^ \r?\n/.test(yaml.slice(mark, mark + 3))
    ? splice(yaml, mark + 1, mark + 1, source)
    : splice(yaml, mark, mark, ` ${source}`);
}

/**
 * @param {string} yaml
 * @param {Entry} entry
 * @param {string} source Takes the place of the whole value. It may be empty.
 */
export function setValue(yaml, { colon, value, shape, items }, source) {
  if (value.from === value.to) return fill(yaml, colon, source);
  if (source && shape !== "block") return splice(yaml, value.from, value.to, source);
  const to = shape === "block" ? items[items.length - 1].to : value.to;
  if (!yaml.slice(colon, value.from).includes("#")) return splice(yaml, colon, to, source && ` ${source}`);
  return fill(splice(yaml, lineStart(yaml, value.from), nextLine(yaml, to)), colon, source);
}

/**
 * @param {string} yaml
 * @param {Item} item
 * @param {string} source
 */
export function setItem(yaml, { from, to }, source) {
  return from < to ? splice(yaml, from, to, source) : fill(yaml, yaml.lastIndexOf("-", from) + 1, source);
}

/**
 * @param {string} yaml
 * @param {Entry} entry A list, or a property with no value.
 * @param {string} source
 */
export function addItem(yaml, entry, source) {
  const { shape, items, value, to } = entry;
  if (shape === "scalar") {
    const end = nextLine(yaml, entry.colon);
    return splice(yaml, end, end, `${indentOf(yaml, entry)}  - ${source}\n`);
  }
  if (shape === "block") {
    const marker = /^ *-( +(?=[^\s#]))?/.exec(yaml.slice(lineStart(yaml, value.from), to))?.[0] ?? "";
    return splice(yaml, to, to, `${marker.replace(/-$/, "- ")}${source}\n`);
  }
  const [last, before] = [items.at(-1), items.at(-2)];
  if (!last) return splice(yaml, value.from + 1, value.from + 1, source);
  const gap = before ? yaml.slice(before.to, last.from) : ", ";
  return splice(yaml, last.to, last.to, (gap.includes("#") ? ", " : gap) + source);
}

/**
 * @param {string} yaml
 * @param {Entry} entry A list.
 * @param {number} index
 */
export function removeItem(yaml, { shape, items }, index) {
  const [before, { from, to }, after] = [items[index - 1], items[index], items[index + 1]];
  if (shape === "block") {
    const hyphen = [...yaml.slice(0, from).matchAll(/^ *-(?!\S)/gm)].at(-1)?.index ?? from;
    return splice(yaml, hyphen, nextLine(yaml, to));
  }
  if (after && !yaml.slice(to, after.from).includes("#")) return splice(yaml, from, after.from);
  if (before && !yaml.slice(before.to, from).includes("#")) return splice(yaml, before.to, to);
  return yaml.slice(0, from) + yaml.slice(to).replace(/^((?:\s|#.*\n)*),/, "$1");
}

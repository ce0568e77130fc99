// Reads the frontmatter as site_builder/source/yaml_nodes.py does, and notes where each part is typed.
import { isCollection, isMap, isScalar, isSeq, parseDocument } from "yaml";

/** @import { Pair, ParsedNode } from "yaml" */
/** @import { Span } from "../paint.js" */

/** @typedef {Span & {text: string, source: string}} Item A single value: as it reads, and as it is typed. */

/**
 * One property. Its span is its whole lines.
 * @typedef {object} Parts
 * @property {Item} key
 * @property {number} colon The place after it.
 * @property {Span} value
 * @property {"scalar" | "block" | "flow" | "complex"} shape The two in the middle are lists.
 * @property {Item[]} items A scalar has one, even if it is empty.
 * @typedef {Span & Parts} Entry
 */

const NOTHING = /^(~|null|Null|NULL)$/;
// To YAML these are collections, but their authors mean a link or a template's placeholder.
const BRACKETED = /^(\[\[.*\]\]|\{\{.*\}\})$/;

/** @type {(yaml: string, position: number) => number} */
export const lineStart = (yaml, position) => yaml.slice(0, position).lastIndexOf("\n") + 1;

/** @type {(yaml: string, position: number) => number} */
export const nextLine = (yaml, position) => yaml.indexOf("\n", position) + 1 || yaml.length;

/**
 * @param {ParsedNode} node
 * @param {string} yaml
 * @returns {Span} Without the line ends that follow a block.
 */
function spanOf({ range: [from, end] }, yaml) {
  let to = end;
  while (to > from && " \r\n".includes(yaml[to - 1])) to--;
  // Spaces that end a block's last line belong to its text.
  if ("|>".includes(yaml[from])) while (to < end && yaml[to] === " ") to++;
  return { from, to };
}

/**
 * @param {ParsedNode | null} node
 * @param {string} yaml
 * @returns {Item | null} Null unless it is a single value.
 */
function itemOf(node, yaml) {
  if (!node?.range || node.anchor || node.tag) return null;
  const span = spanOf(node, yaml);
  const source = yaml.slice(span.from, span.to);
  if (isCollection(node) && node.items.length === 1 && BRACKETED.test(source)) return { ...span, source, text: source };
  if (!isScalar(node)) return null;
  const text = NOTHING.test(source) ? "" : String(node.value ?? "");
  return { ...span, source, text: /^[|>]/.test(source) ? text.replace(/\n+$/, "") : text };
}

/**
 * @param {Pair<ParsedNode, ParsedNode | null>} pair
 * @param {string} yaml
 * @returns {Entry | null}
 */
function entryOf(pair, yaml) {
  const [key, node] = [itemOf(pair.key, yaml), pair.value];
  const gap = key && /^[ \t]*:/.exec(yaml.slice(key.to, nextLine(yaml, key.to)));
  if (!key || !gap || !node) return null;
  const [colon, value, single] = [key.to + gap[0].length, spanOf(node, yaml), itemOf(node, yaml)];
  const place = { key, colon, value, from: lineStart(yaml, key.from), to: nextLine(yaml, value.to) };
  if (single) return { ...place, shape: "scalar", items: [single] };
  if (isSeq(node) && !node.anchor && !node.tag) {
    const items = node.items.map((item) => itemOf(/** @type {ParsedNode} */ (item), yaml));
    if (items.every((item) => item !== null)) {
      if (node.flow) return { ...place, shape: "flow", items };
      return { ...place, to: nextLine(yaml, items[items.length - 1].to), shape: "block", items };
    }
  }
  return { ...place, shape: "complex", items: [] };
}

/**
 * @param {string} yaml
 * @returns {{entries: Entry[], problem?: "invalid" | "unusual", line?: number}} A problem leaves no entries.
 */
export function readEntries(yaml) {
  const { contents, errors } = parseDocument(yaml, { schema: "failsafe", prettyErrors: false });
  if (errors.length) {
    const line = yaml.trimEnd().slice(0, errors[0].pos[0]).split("\n").length;
    return { entries: [], problem: "invalid", line };
  }
  if (!contents) return { entries: [] };
  if (!isMap(contents)) return { entries: [], problem: "invalid", line: 1 };
  const entries = contents.items.map((pair) => entryOf(pair, yaml));
  return !contents.flow && entries.every((entry) => entry !== null) ? { entries } : { entries: [], problem: "unusual" };
}

// What a draft changes, in whole blocks and properties rather than in lines.
import { API, api } from "./api.js";

/**
 * @typedef {{kind: "same" | "removed" | "added", old: number | null, new: number | null, spans: {text: string}[]}} Line
 * @typedef {string | {open: string, close: string, children: Node[]}} Node
 * @typedef {{kind: string, line: number, text: string, uses: string[]}} Block `uses` are the definitions that it names.
 * @typedef {{markdown: string, properties: string, blocks: Block[]}} Version
 */

const PATIENCE_MS = 15_000;

/**
 * @param {string} route
 * @param {object} json
 */
export const post = (route, json) =>
  api(`${API}/${route}`, /** @type {object} */ ({ method: "POST", json, signal: AbortSignal.timeout(PATIENCE_MS) }));

/**
 * The text that the draft began from, and for each of its lines that is kept, its index in the draft.
 * @param {string} markdown
 * @param {Line[]} differences
 */
export function undo(markdown, differences) {
  const now = markdown ? markdown.replace(/\n$/, "").split("\n") : [];
  /** @type {{text: string, index?: number}[]} */
  const before = [];
  let index = 0;
  const keep = () => before.push({ text: now[index], index: index++ });
  for (const line of differences) {
    const text = line.spans.map((span) => span.text).join("");
    while (line.new ? index < line.new - 1 : before.length < Number(line.old) - 1) keep();
    if (line.kind === "removed") before.push({ text });
    else if (now[index] !== text) throw new Error("The differences are of another text.");
    else if (line.kind === "same") keep();
    else index++;
  }
  while (index < now.length) keep();
  return { markdown: before.map(({ text }) => `${text}\n`).join(""), kept: before.map((line) => line.index) };
}

/** @type {(node: Node) => string} */
const sourceOf = (node) =>
  typeof node === "string" ? node : node.open + node.children.map(sourceOf).join("") + node.close;

/** @param {string} text */
const breaksIn = (text) => text.split("\n").length - 1;

/**
 * @param {string} markdown
 * @returns {Promise<Version>}
 */
export async function cut(markdown) {
  /** @type {{lead: string, blocks: {kind: string, gap: string, prefix: string, suffix: string, nodes: Node[]}[]}} */
  const layout = await post("blocks", { markdown });
  let next = breaksIn(layout.lead);
  const all = layout.blocks.map(({ kind, gap, prefix, nodes, suffix }) => {
    const [line, text] = [next + breaksIn(gap), prefix + nodes.map(sourceOf).join("") + suffix];
    next = line + breaksIn(text);
    return { kind, line, text };
  });
  const definitions = all
    .filter(({ kind }) => kind === "footnote" || kind === "definition")
    .map(({ text }) => ({ text, label: text.split("]:")[0].trim().toLowerCase() }));
  /** @param {string} text A changed footnote or address shows only where it is used. */
  function usedIn(text) {
    const lower = text.toLowerCase();
    return definitions
      .filter((each) => each.text !== text && lower.includes(`${each.label}]`))
      .map((each) => each.text);
  }
  return {
    markdown,
    properties: all.find(({ kind }) => kind === "properties")?.text ?? "",
    blocks: all.filter(({ kind }) => kind !== "properties").map((block) => ({ ...block, uses: usedIn(block.text) })),
  };
}

/** @param {Block[]} blocks */
const joined = (blocks) =>
  [...blocks.map(({ text }) => text), ...new Set(blocks.flatMap(({ uses }) => uses))].join("\n\n");

/**
 * Each run of changed blocks, as its Markdown before and after.
 * @param {Block[]} before
 * @param {Block[]} after
 * @param {(number | undefined)[]} kept
 */
export function passages(before, after, kept) {
  const byLine = new Map(after.map(({ line }, index) => [line, index]));
  const runs = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const [index, block] of before.entries()) {
    const twin = byLine.get(kept[block.line] ?? -1);
    if (twin === undefined || joined([block]) !== joined([after[twin]])) continue;
    runs.push([before.slice(oldFrom, index), after.slice(newFrom, twin)]);
    [oldFrom, newFrom] = [index + 1, twin + 1];
  }
  runs.push([before.slice(oldFrom), after.slice(newFrom)]);
  return runs.map((sides) => sides.map(joined)).filter(([old, now]) => old !== now);
}

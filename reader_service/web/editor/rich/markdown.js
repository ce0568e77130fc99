// Blocks to Markdown. A block is {kind, level, prefix, nodes, suffix, gap, key, follows}: `gap` is the text between
// it and the block whose `key` it `follows`.
import { toMarkdown } from "./nodes.js";

const BLANK_LINE = /\n[ \t]*\n/;
let lastKey = 0;

export const isRich = ({ kind }) => kind === "paragraph" || kind === "heading";

export function newBlock(given = {}) {
  const prefix = given.level ? `${"#".repeat(given.level)} ` : "";
  return { kind: "paragraph", level: 0, prefix, nodes: [], suffix: "", gap: "", key: ++lastKey, follows: 0, ...given };
}

/** The server's blocks, each knowing its neighbour. */
export function chained(given) {
  const blocks = given.map((block) => newBlock(block));
  return blocks.map((block, index) => ({ ...block, follows: blocks[index - 1]?.key ?? 0 }));
}

/** Empty for a block with nothing in it, which is only a place to type. */
export function blockToMarkdown(block) {
  // A browser ends a field with a spare line break, to have somewhere to show the caret.
  const text = toMarkdown(block.nodes).replace(/\n+$/, "");
  // Indentation would make code of a paragraph.
  const content = isRich(block) ? text.replace(/^[ \t\n]+/, "") : text;
  return content && block.prefix + content + block.suffix;
}

/** Gives the text, and the line on which each block starts: Infinity for an empty one. */
export function noteToMarkdown(blocks, { lead, tail }) {
  let text = "";
  let line = 1;
  let previous;
  const lines = blocks.map((block) => {
    const markdown = blockToMarkdown(block);
    if (!markdown) return Infinity;
    // Only the neighbours that were parsed together are known to stay apart without a blank line.
    const keepsGap = block.follows === previous?.key || BLANK_LINE.test(block.gap);
    const gap = previous ? (keepsGap ? block.gap : "\n\n") : lead;
    const start = line + lineBreaks(gap);
    line = start + lineBreaks(markdown);
    text += gap + markdown;
    previous = block;
    return start;
  });
  return { text: text && text + tail, lines };
}

const lineBreaks = (text) => text.split("\n").length - 1;

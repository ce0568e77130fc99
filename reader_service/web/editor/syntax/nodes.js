// The kinds of node, which are Lezer Markdown's and a few more, and the way from plain objects to a Lezer tree.
import { defineLanguageFacet, languageDataProp } from "@codemirror/language";
import { Tree } from "@lezer/common";
import { styleTags, tags } from "@lezer/highlight";
import { GFM, parser } from "@lezer/markdown";

/** @typedef {{name: string, from: number, to: number, children: Node[]}} Node */

/** The server's default for `[limits] nesting`. It refuses what is deeper, and here that stays text. */
export const DEEPEST = 100;

export const languageData = defineLanguageFacet();

const { nodeSet } = parser.configure([
  GFM,
  {
    defineNodes: [
      ...["Frontmatter", "MathsBlock", "FootnoteDefinition", "ForeignBlock"].map((name) => ({ name, block: true })),
      ...["FrontmatterMark", "CommentMark", "UnclosedComment", "Maths", "MathsMark", "Highlight", "HighlightMark"],
      ...["Wikilink", "Embed", "WikilinkMark", "WikilinkTarget", "WikilinkLabel", "Tag", "BlockId", "CalloutMark"],
      ...["FootnoteReference", "FootnoteLabel", "InlineFootnote", "FootnoteMark", "ForeignInline"],
    ],
    props: [
      languageDataProp.add({ Document: languageData }),
      styleTags({
        "CommentMark UnclosedComment": tags.comment,
        "FrontmatterMark MathsMark HighlightMark WikilinkMark FootnoteMark": tags.processingInstruction,
        "Maths MathsBlock": tags.monospace,
        "Highlight/...": tags.inserted,
        "WikilinkTarget WikilinkLabel Tag FootnoteReference FootnoteLabel": tags.link,
        "BlockId CalloutMark ForeignInline": tags.meta,
      }),
    ],
  },
]);
const TYPES = new Map(nodeSet.types.map((type) => [type.name, type]));

/** @param {string} name */
export const typeOf = (name) => TYPES.get(name) ?? nodeSet.types[0];

/**
 * @param {string} name
 * @param {number} from
 * @param {number} to
 * @param {Node[]} [children]
 * @returns {Node}
 */
export const node = (name, from, to, children = []) => ({ name, from, to, children });

/**
 * Puts each of the guests, which are in order, into the innermost node that holds it.
 * @param {Node} host
 * @param {Node[]} guests
 * @returns {Node}
 */
export function inject(host, guests) {
  if (!guests.length) return host;
  const children = [];
  let next = 0;
  for (const child of host.children) {
    while (next < guests.length && guests[next].from < child.from) children.push(guests[next++]);
    const first = next;
    while (next < guests.length && guests[next].to <= child.to) next++;
    children.push(inject(child, guests.slice(first, next)));
  }
  return { ...host, children: children.concat(guests.slice(next)) };
}

/**
 * @param {Node} top
 * @returns {Tree}
 */
export function treeOf(top) {
  /** @type {number[]} */
  const buffer = [];
  /** @param {Node} each */
  function write({ name, from, to, children }) {
    const start = buffer.length;
    children.forEach(write);
    buffer.push(typeOf(name).id, from - top.from, to - top.from, buffer.length + 4 - start);
  }
  top.children.forEach(write);
  return Tree.build({ buffer, nodeSet, topID: typeOf(top.name).id, length: top.to - top.from });
}

// The rules in the order in which they are tried, as in site_builder/markdown/block_rules.py and grammar.py.
import { fencedCode, indentedCode } from "./blocks/code.js";
import { footnoteDefinition, linkDefinition } from "./blocks/definitions.js";
import { heading, horizontalRule } from "./blocks/heading.js";
import { htmlBlock } from "./blocks/html.js";
import { listItem } from "./blocks/list.js";
import { mathsBlock } from "./blocks/maths.js";
import { commentedParagraph, paragraph } from "./blocks/paragraph.js";
import { calloutTitle, quote } from "./blocks/quote.js";
import { table } from "./blocks/table.js";
import { emphasis, highlight, strikethrough } from "./inline/emphasis.js";
import { footnoteReference, inlineFootnote, link } from "./inline/links.js";
import { blockId, codeSpan, comment, entity, escaped, htmlTag, lineBreak, maths, tag } from "./inline/spans.js";
import { angledUrl, bareAddress, bareUrl } from "./inline/urls.js";
import { wikilink } from "./inline/wikilink.js";

/** @import { BlockRule, Within } from "./blocks/state.js" */
/** @import { InlineRule } from "./inline/state.js" */

/**
 * @typedef {object} Entry
 * @property {BlockRule} rule
 * @property {string} [starts] The characters that its first line can start with, if not any.
 * @property {Within[]} [interrupts] The blocks that it ends without a blank line.
 */

/**
 * @typedef {object} Grammar
 * @property {boolean} isMkDocs
 * @property {Record<string, Entry>} blocks
 * @property {Record<string, InlineRule[]>} inlines By the character that they start with.
 * @property {RegExp} syntaxStart Finds where an inline rule may apply.
 */

/** @type {Within[]} */
export const TEXT = ["paragraph", "definition"];
/** @type {Within[]} */
export const TEXT_AND_QUOTES = [...TEXT, "quote"];
/** @type {Within[]} */
const ALL = [...TEXT_AND_QUOTES, "list"];

/** @type {Grammar} */
export const OBSIDIAN = {
  isMkDocs: false,
  blocks: {
    callout: { rule: calloutTitle, starts: "[" },
    comment: { rule: commentedParagraph, starts: "%<" },
    maths: { rule: mathsBlock, starts: "$", interrupts: TEXT_AND_QUOTES },
    table: { rule: table, interrupts: TEXT },
    code: { rule: indentedCode },
    fence: { rule: fencedCode, starts: "`~", interrupts: ALL },
    quote: { rule: quote, starts: ">", interrupts: ALL },
    rule: { rule: horizontalRule, starts: "*-_", interrupts: ALL },
    list: { rule: listItem, starts: "*+-0123456789", interrupts: TEXT_AND_QUOTES },
    footnote: { rule: footnoteDefinition, starts: "[", interrupts: TEXT_AND_QUOTES },
    definition: { rule: linkDefinition, starts: "[" },
    html: { rule: htmlBlock, starts: "<", interrupts: TEXT_AND_QUOTES },
    heading: { rule: heading, starts: "#", interrupts: TEXT_AND_QUOTES },
    paragraph: { rule: paragraph },
  },
  inlines: {
    "\n": [lineBreak],
    "\\": [escaped],
    "`": [codeSpan],
    "&": [entity],
    "*": [emphasis],
    _: [emphasis],
    "~": [strikethrough],
    "=": [highlight],
    "%": [comment],
    $: [maths],
    "#": [tag],
    "@": [bareAddress],
    "<": [comment, angledUrl, htmlTag],
    "[": [wikilink, footnoteReference, link],
    "!": [wikilink, link],
    "^": [inlineFootnote, blockId],
    h: [bareUrl],
    w: [bareUrl],
  },
  syntaxStart: /[\n\\`&*_~=%$#@<[!^]|h(?=ttps?:\/\/)|w(?=ww\.)/g,
};

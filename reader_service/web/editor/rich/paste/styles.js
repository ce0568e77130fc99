// Gives each run of text the tags for how it looked, however the program said so.
import { unwrap } from "./page.js";

/** @import { Pasted } from "./page.js" */

const STYLE_TAGS = "b, strong, i, em, s, strike, del, mark, u, ins, code, tt, samp, kbd, sub, sup, span, font";
const HEADINGS = "h1, h2, h3, h4, h5, h6, th, dt";
const MONOSPACE = /^["']?(?:courier|consolas|menlo|monaco|monospace|source code|[\w ]+ mono\b)/i;
const COLOUR_NAMES = /^(?:yellow|lime|aqua|cyan|fuchsia|magenta|red|blue|green|orange|purple)$/;
const LEAST_SATURATION = 60;

/**
 * Black, white and grey are no choice of the author's.
 * @param {string} colour
 */
function isColourful(colour) {
  const [red, green, blue, opacity = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  const spread = Math.max(red, green, blue) - Math.min(red, green, blue);
  return COLOUR_NAMES.test(colour) || (spread > LEAST_SATURATION && opacity > 0);
}

/**
 * Each says whether an element turns its style on or off, or leaves it. They are listed from the inside out.
 * @type {Record<string, (element: HTMLElement) => boolean | undefined>}
 */
const STYLES = {
  code: ({ localName, style }) =>
    /^(?:code|tt|samp)$/.test(localName) || (localName === "span" && MONOSPACE.test(style.fontFamily)) || undefined,
  kbd: ({ localName }) => localName === "kbd" || undefined,
  sub: ({ localName, style }) => localName === "sub" || style.verticalAlign === "sub" || undefined,
  sup: ({ localName, style }) => localName === "sup" || style.verticalAlign === "super" || undefined,
  u: ({ localName, style }) => localName === "u" || style.textDecorationLine.includes("underline") || undefined,
  em: ({ localName, style }) =>
    style.fontStyle ? style.fontStyle !== "normal" : /^(?:i|em)$/.test(localName) || undefined,
  strong: ({ localName, style }) =>
    style.fontWeight ? /bold|[6-9]\d\d/.test(style.fontWeight) : /^(?:b|strong)$/.test(localName) || undefined,
  s: ({ localName, style }) =>
    /^(?:s|strike|del)$/.test(localName) || style.textDecorationLine.includes("line-through") || undefined,
  mark: ({ localName, style }) =>
    localName === "mark" || (localName === "span" && isColourful(style.backgroundColor)) || undefined,
};

/** What goes without saying in these elements. */
const IMPLIED = { strong: HEADINGS, u: "a", s: "[data-done]" };

/**
 * @param {Pasted} page
 * @param {HTMLElement} parent
 * @returns {string[]}
 */
function stylesOf(page, parent) {
  /** @type {HTMLElement[]} */
  const ancestors = [];
  for (let /** @type {HTMLElement | null} */ at = parent; at; at = at.parentElement) if (at.style) ancestors.push(at);
  const colour = ancestors.find(({ style }) => style.color)?.style.color ?? "";
  if (isColourful(colour) && !parent.closest("a, code")) page.losses.add("colours");
  const implied = Object.entries(IMPLIED).flatMap(([tag, within]) => (parent.closest(within) ? tag : []));
  return Object.keys(STYLES).filter(
    (tag) => !implied.includes(tag) && ancestors.map(STYLES[tag]).find((said) => said !== undefined),
  );
}

/** @param {Pasted} page */
export function readStyles(page) {
  const walker = page.document.createTreeWalker(page.document.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT);
  /** @type {[ChildNode, string[]][]} */
  const runs = [];
  while (walker.nextNode()) {
    const node = /** @type {Text | Comment} */ (walker.currentNode);
    const isStyled = node instanceof Text && node.parentElement && !node.parentElement.closest("pre, var");
    const isBetweenBlocks = !node.data.trim() && !node.parentElement?.matches(`${STYLE_TAGS}, a`);
    runs.push([node, isStyled && node.parentElement && !isBetweenBlocks ? stylesOf(page, node.parentElement) : []]);
  }
  page.all(STYLE_TAGS).forEach(unwrap);
  for (const [node, tags] of runs) {
    let inner = node;
    if (node instanceof Comment) node.remove();
    for (const tag of tags) {
      const outer = page.make(tag);
      inner.replaceWith(outer);
      outer.append(inner);
      inner = outer;
    }
  }
  // Marks that touched would not be read as marks.
  for (const element of page.all(STYLE_TAGS)) {
    const before = element.previousSibling;
    if (!(before instanceof Element) || before.localName !== element.localName) continue;
    before.append(...element.childNodes);
    element.remove();
  }
  page.document.body.normalize();
}

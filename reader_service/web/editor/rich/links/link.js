// A link of any syntax, read as its label and where it leads.
import { syntaxTree } from "@codemirror/language";

import { enclosing } from "../tree.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Span } from "../paint.js" */

/**
 * @typedef {object} Link
 * @property {number} from
 * @property {number} to
 * @property {Span | null} label None if the link shows its own address.
 * @property {string} text What is shown in place of a label.
 * @property {string} address
 * @property {boolean} isWiki
 */

const HOLDS_AN_ADDRESS = ["Link", "Image", "Autolink", "LinkReference"];

/** @param {SyntaxNode} node */
export const isBare = (node) => !HOLDS_AN_ADDRESS.includes(node.parent?.name ?? "");

/** @param {string} text */
const unescaped = (text) => text.replace(/^<(.*)>$/, "$1").replace(/\\([!-/:-@[-`{-~])/g, "$1");

/** @param {string} name */
const folded = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();

/**
 * @param {EditorState} state
 * @param {string} name With its brackets.
 */
function definedAddress(state, name) {
  for (const definition of syntaxTree(state).topNode.getChildren("LinkReference")) {
    const [label, url] = ["LinkLabel", "URL"].map((part) => definition.getChild(part));
    if (label && url && folded(state.sliceDoc(label.from, label.to)) === folded(name)) return url;
  }
  return null;
}

/**
 * What the page shows for a wikilink with no label.
 * @param {string} target
 */
export function wikiText(target) {
  const steps = target.split("#").map((step) => step.trim());
  return steps.filter(Boolean).join(" > ");
}

/**
 * @param {SyntaxNode} node A Link or a Wikilink.
 * @returns {Span | null}
 */
export function labelOf(node) {
  const [open, close] = node.getChildren("LinkMark");
  const label = close ? { from: open.to, to: close.from } : node.getChild("WikilinkLabel");
  return label && label.from < label.to ? label : null;
}

/**
 * @param {EditorState} state
 * @param {SyntaxNode} node
 * @returns {Link}
 */
export function readLink(state, node) {
  /** @param {Span | null} span */
  const read = (span) => (span ? state.sliceDoc(span.from, span.to) : "");
  const { from, to } = node;
  if (node.name === "Wikilink") {
    const address = read(node.getChild("WikilinkTarget")).trim();
    return { from, to, label: labelOf(node), text: wikiText(address), address, isWiki: true };
  }
  if (node.name !== "Link") {
    const address = read(node.getChild("URL") ?? node);
    return { from, to, label: null, text: address, address, isWiki: false };
  }
  const [label, name] = [labelOf(node), read(node.getChild("LinkLabel"))];
  const url = node.getChildren("URL").find(({ from }) => from >= (label?.to ?? 0));
  const address = unescaped(read(url ?? definedAddress(state, name.length > 2 ? name : `[${read(label)}]`)));
  return { from, to, label, text: address, address, isWiki: false };
}

/**
 * The link that holds the whole selection, or that the caret touches.
 * @param {EditorState} state
 */
export function selectedLink(state) {
  const { from, to, empty } = state.selection.main;
  const position = empty ? from : (from + to) >> 1;
  const url = enclosing(state, ["URL"], position);
  const node = enclosing(state, ["Link", "Wikilink", "Autolink"], position) ?? (url && isBare(url) ? url : null);
  return node && node.from <= from && node.to >= to ? readLink(state, node) : null;
}

// Pairs the HTML tags of a paragraph, a heading or a cell.
import { EMPTIED, hides } from "../../syntax/html.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */

/** @typedef {{name: string, text: string, from: number, to: number}} Tag */

/**
 * `styled` holds text that is edited in place, `whole` is left to the server, and `bare` gives nothing of its own.
 * @typedef {{kind: "styled" | "whole" | "bare" | "break", open: Tag, close?: Tag}} HtmlElement
 */

/** @param {string} names */
const setOf = (names) => new Set(names.split(/\s+/));

const STYLED = setOf(
  "abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span strike strong sub sup time tt u var",
);
const VOID = setOf("hr img input");
const WHOLE = setOf(`a address aside audio blockquote caption center col colgroup dd details div dl dt figcaption
  figure h1 h2 h3 h4 h5 h6 iframe li math meter ol p picture pre progress rp rt ruby section source summary svg table
  tbody td tfoot th thead tr track ul video wbr`);

/** @param {Tag} tag A script or a style sheet is one node, with its content. */
const isEmpty = ({ name, text }) => VOID.has(name) || name === "br" || text.endsWith("/>") || EMPTIED.has(name);

/**
 * @param {Tag} open
 * @param {Tag | undefined} close
 * @returns {HtmlElement["kind"]}
 */
function kindOf({ name, text }, close) {
  if (text.startsWith("</")) return "bare";
  if (VOID.has(name) || EMPTIED.has(name) || hides(text)) return "whole";
  if (name === "br") return "break";
  if (WHOLE.has(name) && (close || name === "iframe")) return "whole";
  return STYLED.has(name) && !text.endsWith("/>") ? "styled" : "bare";
}

/**
 * Without those within one that is left to the server.
 * @param {EditorState} state
 * @param {SyntaxNode} parent
 * @returns {HtmlElement[]}
 */
export function elementsIn(state, parent) {
  const tags = parent.getChildren("HTMLTag").map(({ from, to }) => {
    const text = state.sliceDoc(from, to);
    return { name: /^<\/?([\w-]*)/.exec(text)?.[1].toLowerCase() ?? "", text, from, to };
  });
  /** @type {Map<Tag, Tag>} */
  const ends = new Map();
  /** @type {Tag[]} */
  const unclosed = [];
  for (const tag of tags) {
    const index = tag.text.startsWith("</") ? unclosed.map(({ name }) => name).lastIndexOf(tag.name) : -1;
    if (index >= 0) ends.set(unclosed.splice(index)[0], tag);
    else if (!tag.text.startsWith("</") && !isEmpty(tag)) unclosed.push(tag);
  }
  const closing = new Set(ends.values());
  let drawnTo = 0;
  return tags.flatMap((open) => {
    const close = ends.get(open);
    const kind = open.from < drawnTo || closing.has(open) ? null : kindOf(open, close);
    // A hidden element that nothing closes takes the rest of its paragraph.
    const isEndless = kind === "whole" && !close && hides(open.text) && !isEmpty(open);
    const end = isEndless ? { ...open, from: parent.to, to: parent.to } : close;
    if (kind === "whole") drawnTo = (end ?? open).to;
    return kind ? { kind, open, close: end } : [];
  });
}

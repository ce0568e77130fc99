// The text changes that make, change and remove a link.
import { syntaxTree } from "@codemirror/language";

import { leastChange } from "../../changes.js";
import { escaped, inlineLink } from "../escape.js";
import { drawing } from "../painting.js";
import { enclosing } from "../tree.js";
import { readLink } from "./link.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Span } from "../paint.js" */
/** @import { Link } from "./link.js" */
/** @typedef {{address: string, isPage: boolean}} Destination */

const RUNS_OF_TEXT = ["Paragraph", "Task", "TableCell", "SetextHeading1", "SetextHeading2"].concat(
  [1, 2, 3, 4, 5, 6].map((level) => `ATXHeading${level}`),
);
const STYLES = ["Emphasis", "StrongEmphasis", "Strikethrough", "Highlight"];

/**
 * The span's text as the author sees it.
 * @param {EditorState} state
 * @param {Span} span
 */
export function shownText(state, { from, to }) {
  let [text, at] = ["", from];
  state.field(drawing).hidden.between(from, to, (start, end, { spec }) => {
    if (spec.role === "widget" || end <= at) return;
    text += state.sliceDoc(at, Math.max(at, Math.min(start, to)));
    at = Math.min(end, to);
  });
  return text + state.sliceDoc(at, to);
}

/**
 * The part of the selection that can be a label: text of one line, with whole styles and no space at its ends.
 * @param {EditorState} state
 * @returns {Span}
 */
export function labelSpan(state) {
  let { from, to } = state.selection.main;
  if (from === to) return { from, to };
  state.field(drawing).hidden.between(from, from, (_start, end, { spec }) => {
    if (spec.role === "prefix") from = Math.max(from, end);
  });
  to = Math.max(from, Math.min(to, state.doc.lineAt(from).to, enclosing(state, RUNS_OF_TEXT, from)?.to ?? to));
  const text = state.sliceDoc(from, to);
  if (!text.trim()) return { from: to, to };
  [from, to] = [to - text.trimStart().length, from + text.trimEnd().length];
  for (const [edge, side] of /** @type {const} */ ([
    [from, 1],
    [to, -1],
  ])) {
    /** @type {SyntaxNode | null} */
    let node = syntaxTree(state).resolveInner(edge, side);
    for (; node && !node.type.is("Block") && !RUNS_OF_TEXT.includes(node.name); node = node.parent) {
      const isWithin = (node.firstChild?.to ?? 0) <= from && to <= (node.lastChild?.from ?? 0);
      if (!(STYLES.includes(node.name) && isWithin)) [from, to] = [Math.min(from, node.from), Math.max(to, node.to)];
    }
  }
  return { from, to };
}

/**
 * The span's Markdown, in which no bracket would end a label. A link cannot hold another, so that keeps only its text.
 * @param {EditorState} state
 * @param {Span} span
 */
function asLabel(state, { from, to }) {
  let [label, at] = ["", from];
  /** @param {number} end */
  const upTo = (end) => state.sliceDoc(at, end).replace(/[[\]]/g, "\\$&");
  syntaxTree(state).iterate({
    from,
    to,
    enter({ node }) {
      if (node.from < at || node.to > to || RUNS_OF_TEXT.includes(node.name) || node.type.is("Block")) return true;
      if (STYLES.includes(node.name)) return true;
      const inner = ["Link", "Wikilink", "Autolink"].includes(node.name) && readLink(state, node);
      label += upTo(node.from) + (inner ? textOf(state, inner) : state.sliceDoc(node.from, node.to));
      at = node.to;
      return false;
    },
  });
  return label + upTo(to);
}

/**
 * What a link shows, as Markdown.
 * @param {EditorState} state
 * @param {Link} link
 */
function textOf(state, { label, text, isWiki }) {
  const source = label && state.sliceDoc(label.from, label.to);
  return source && !isWiki ? source : escaped(source ?? text);
}

/**
 * @param {EditorView} view
 * @param {Span} span
 * @param {string} text
 */
function rewrite(view, { from, to }, text) {
  const changes = leastChange(from, view.state.sliceDoc(from, to), text);
  view.dispatch({ changes, selection: { anchor: from + text.length }, scrollIntoView: true, userEvent: "control" });
}

/**
 * @param {EditorView} view
 * @param {Span | Link} place The words to link, or the link to change.
 * @param {string | null} typed A new label, or null to keep the one that is there.
 * @param {Destination | null} destination Null to keep the link's own.
 */
export function writeLink(view, place, typed, destination) {
  const { state } = view;
  const link = "address" in place ? place : null;
  const old = link ? link.label : place;
  const source = old ? state.sliceDoc(old.from, old.to) : "";
  const plain = typed ?? (old && !link?.isWiki ? shownText(state, old) : source);
  const markdown = typed !== null || link?.isWiki ? escaped(plain) : link ? source : asLabel(state, place);
  if (link?.label && !link.isWiki && !destination) {
    const [before, after] = [state.sliceDoc(link.from, link.label.from), state.sliceDoc(link.label.to, link.to)];
    // A reference that is named by its label would be lost with it.
    const tail = /^\](?:\[\])?$/.test(after) && markdown !== source ? `][${source}]` : after;
    return rewrite(view, place, before + (markdown || escaped(link.address)) + tail);
  }
  const { address, isPage } = destination ?? { address: link?.address ?? "", isPage: Boolean(link?.isWiki) };
  // A wikilink's label is plain text, with no way to escape what would end it.
  const fitsWiki = (typed !== null || link?.isWiki || plain === source) && !/[[\]]|%%|<!--|\\$/.test(plain);
  const lead = /[!^\\]$/.test(state.sliceDoc(place.from - 1, place.from)) && !link ? 1 : 0;
  const span = { from: place.from - lead, to: place.to };
  const before = lead ? `\\${state.sliceDoc(span.from, place.from)}` : "";
  if (isPage && fitsWiki) {
    return rewrite(view, span, `${before}[[${address}${plain && plain !== address ? `|${plain}` : ""}]]`);
  }
  return rewrite(view, span, before + inlineLink(markdown || escaped(address), address));
}

/**
 * @param {EditorView} view
 * @param {Link} link
 */
export function removeLink(view, link) {
  // Or an address would be a link again by itself.
  rewrite(view, link, textOf(view.state, link).replace(/(?<=https?):|(?<=www)\.|(?<=\w)@/g, "\\$&"));
}

// Holds the place of each file that is on its way, through whatever happens to the text meanwhile.
import { syntaxTree } from "@codemirror/language";
import { MapMode, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

import { say } from "./context.js";
import { isBlank } from "./prefixes.js";
import { element } from "./rich/elements.js";
import { enclosing, topBlock } from "./rich/tree.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */

/**
 * @typedef {object} Place
 * @property {File} file
 * @property {number} position
 * @property {"exact" | "near" | "apart" | "alone"} fit `near` spares a word, and `apart` makes a paragraph of its own.
 *   `alone` keeps the empty line that it was begun on, so what is typed there becomes the next paragraph.
 */

/** @typedef {{from: number, insert: string, next?: number}} Insertion `next` is where to go on writing. */

const LITERAL_BLOCKS = ["FencedCode", "CodeBlock", "MathsBlock", "HTMLBlock", "ForeignBlock", "LinkReference"];
const WHOLE_SPANS = [
  "InlineCode",
  "Maths",
  "Wikilink",
  "Embed",
  "Image",
  "Autolink",
  "HTMLTag",
  "ForeignInline",
  "Tag",
  "Escape",
];
const LINE_MARKS = /^(?:\s*(?:>|[-*+]\s|\d+[.)]\s))*\s*(?:#{1,6}\s|\[.\]\s|\[![^\]]+\][+-]?\s?|\[\^[^\]]+\]:\s?)?/;

/** @type {StateEffectType<Place[]>} All of them, as they are after the transaction, the earliest first. */
export const setPlaces = StateEffect.define();

class Pending extends WidgetType {
  /** @param {string} name */
  constructor(name) {
    super();
    this.name = name;
  }

  /** @param {Pending} other */
  eq(other) {
    return other.name === this.name;
  }

  /** @param {EditorView} view */
  toDOM({ state }) {
    return element("span", { className: "surface-upload" }, say(state, "upload_pending", { name: this.name }));
  }
}

/** @param {Place} place */
const drawn = ({ file, position }) => Decoration.widget({ widget: new Pending(file.name), side: -1 }).range(position);

export const places = StateField.define({
  create: () => /** @type {Place[]} */ ([]),
  update(held, { effects, changes, docChanged }) {
    for (const effect of effects) if (effect.is(setPlaces)) return effect.value;
    if (!docChanged || !held.length) return held;
    return held.map(({ file, position, fit }) => {
      const isDeleted = fit === "exact" && changes.mapPos(position, -1, MapMode.TrackDel) === null;
      return { file, position: changes.mapPos(position, -1), fit: isDeleted ? "near" : fit };
    });
  },
  provide: (field) => EditorView.decorations.from(field, (held) => Decoration.set(held.map(drawn), true)),
});

/**
 * Whether an embed there would be shown as its source, or break what it is in.
 * @param {EditorState} state
 * @param {number} position
 */
function hasNoRoom(state, position) {
  const line = state.doc.lineAt(position);
  if (enclosing(state, ["Table"], position)) {
    const [before, after] = [state.sliceDoc(line.from, position), state.sliceDoc(position, line.to)];
    const isOutside = isBlank(before) ? /^[\s>]*\|/.test(after) : !after.trim() && /\|\s*$/.test(before);
    return isOutside || !enclosing(state, ["TableHeader", "TableRow"], position);
  }
  const comment = enclosing(state, ["CommentBlock"], position);
  if (comment) return line.from <= comment.from || line.to >= comment.to;
  const literal = enclosing(state, ["HorizontalRule", ...LITERAL_BLOCKS], position);
  // An admonition holds Markdown, which the author is writing if the place is on one of its inner lines.
  return literal !== null && !(literal.name === "ForeignBlock" && literal.from < line.from && line.to < literal.to);
}

/**
 * @param {EditorState} state
 * @param {number} position
 * @param {string} embed
 */
function asParagraph(state, position, embed) {
  const block = topBlock(state, position);
  const isBefore = block?.name === "Paragraph" && block.from === position;
  const from = block && !isBefore ? state.doc.lineAt(block.to).to : position;
  const [before, after] = [state.sliceDoc(Math.max(0, from - 2), from), state.sliceDoc(from, from + 2)];
  const lead = /^\n*$/.test(before) ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  const tail = /^\n+$/.test(after) ? "" : after === "" || after.startsWith("\n") ? "\n" : "\n\n";
  return { from, insert: lead + embed + tail };
}

/**
 * @param {EditorState} state
 * @param {number} from With nothing before it on its line but the marks of quotes.
 * @param {string} embed
 * @returns {Insertion}
 */
function onItsLine({ doc, selection }, from, embed) {
  const line = doc.lineAt(from);
  const prefix = doc.sliceString(line.from, from);
  const gap = `\n${prefix.trimEnd()}`;
  /** @param {number} number */
  const hasText = (number) => number >= 1 && number <= doc.lines && !isBlank(doc.line(number).text);
  const isTight = from === line.to && hasText(line.number + 1);
  const lead = isTight && hasText(line.number - 1) ? `\n${prefix}` : "";
  const head = lead + embed + (from < line.to || selection.main.head === from ? `${gap}\n${prefix}` : "");
  return { from, insert: head + (isTight ? gap : ""), next: from + head.length };
}

/**
 * The change that puts an embed at its place, or as near to it as the text now allows.
 * @param {EditorState} state
 * @param {Omit<Place, "file">} place
 * @param {string} embed
 * @returns {Insertion}
 */
export function insertion(state, { position, fit }, embed) {
  if (enclosing(state, ["Frontmatter"], position)) return asParagraph(state, state.doc.length, embed);
  if (fit === "apart" || hasNoRoom(state, position)) return asParagraph(state, position, embed);
  const line = state.doc.lineAt(position);
  if (fit === "alone" && isBlank(state.sliceDoc(line.from, position))) return onItsLine(state, position, embed);
  let from = Math.max(position, line.from + (LINE_MARKS.exec(line.text)?.[0].length ?? 0));
  const word = fit === "near" ? state.wordAt(from) : null;
  if (word && word.from < from) from = word.to;
  for (let node = syntaxTree(state).resolveInner(from); node.parent; node = node.parent) {
    if (WHOLE_SPANS.includes(node.name)) from = node.to;
    else if (node.name === "URL") from = node.parent.name === "Link" ? node.parent.to : node.to;
  }
  // A backslash would escape it, and an address or a tag would take it in.
  const lead = /(\]\]|\\|(?:\/\/|www\.|#)\S+)$/.test(state.sliceDoc(line.from, from)) ? " " : "";
  return { from, insert: lead + embed + (state.sliceDoc(from, from + 3) === "![[" ? " " : "") };
}

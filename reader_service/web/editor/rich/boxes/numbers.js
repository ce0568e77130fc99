// Numbers a note's footnotes as its page does: in the order of their first marks.
import { syntaxTree } from "@codemirror/language";

import { landmarks } from "./landmarks.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Tree } from "@lezer/common" */
/** @import { Span } from "../paint.js" */
/** @typedef {Span & {label: string}} Labelled */

/**
 * @typedef {object} Footnotes
 * @property {Map<string, Span>} definitions By label. The first of two counts.
 * @property {Labelled[]} marks
 * @property {Map<string | number, number>} numbers By label, or for an inline footnote by its position.
 */

/** @type {WeakMap<Tree, Footnotes>} */
const known = new WeakMap();

/**
 * @param {EditorState} state
 * @param {Span} span Of a mark or a definition's label.
 */
export const labelOf = (state, { from, to }) =>
  state
    .sliceDoc(from + 2, to)
    .replace(/\].*/s, "")
    .toLowerCase();

/**
 * @param {EditorState} state
 * @returns {Footnotes}
 */
export function footnotesOf(state) {
  const tree = syntaxTree(state);
  const cached = known.get(tree);
  if (cached) return cached;
  /** @type {Footnotes} */
  const { definitions, marks, numbers } = { definitions: new Map(), marks: [], numbers: new Map() };
  /** @type {(string | number)[]} */
  const inText = [];
  /** @type {Map<string, (string | number)[]>} */
  const inNotes = new Map();
  let note = { from: 0, to: 0, uses: inText };
  for (const found of landmarks(tree)) {
    const uses = found.from < note.to ? note.uses : inText;
    if (found.name === "FootnoteDefinition") note = { ...found, uses: [] };
    else if (found.name === "InlineFootnote") uses.push(found.from);
    else if (found.name === "FootnoteReference") {
      const label = labelOf(state, found);
      marks.push({ from: found.from, to: found.to, label });
      uses.push(label);
    } else if (found.name === "FootnoteLabel" && !definitions.has(labelOf(state, found))) {
      definitions.set(labelOf(state, found), { from: note.from, to: note.to });
      inNotes.set(labelOf(state, found), note.uses);
    }
  }
  // A footnote's own marks are counted after those of the text, and only if it is used.
  for (const key of inText) {
    if (numbers.has(key) || (typeof key === "string" && !definitions.has(key))) continue;
    numbers.set(key, numbers.size + 1);
    if (typeof key === "string") inText.push(...(inNotes.get(key) ?? []));
  }
  known.set(tree, { definitions, marks, numbers });
  return { definitions, marks, numbers };
}

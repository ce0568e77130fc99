// Lays out the lines in sight: the boxes of quotes and items, and blank lines as the space between paragraphs.
// A painter cannot, since a blank line belongs to no block, not even one that waits for an item's next words.
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { BlockWrapper, Decoration, EditorView, ViewPlugin } from "@codemirror/view";

import { readCallout } from "./callout-types.js";
import { directionOf } from "./direction.js";
import { markerOf } from "./markup.js";
import { calloutMark, endOf, isGap, lookOf, parts, rowAt, rowsIn } from "./rows.js";
import { writing } from "./writing.js";

/** @import { EditorState, Range } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Level, Row } from "./rows.js" */
/** @typedef {{from: number, to: number, attributes: Record<string, string>, rank: number}} Box */

const GAP = Decoration.line({ class: "surface-gap" });
const HIDDEN = Decoration.replace({});

/**
 * @param {EditorState} state
 * @param {Row} row
 * @param {Level} level
 * @param {boolean} isTurned
 * @returns {Box}
 */
function boxOf(state, row, level, isTurned) {
  const [first, mark] = [level.opens ? row : rowAt(state, level.node.from), calloutMark(level)];
  const wide = level.kind === "item" && markerOf(state, level.node).length > 3 ? " surface-item-wide" : "";
  /** @type {Record<string, string>} */
  const attributes = { class: `surface-${lookOf(level)}${wide}`, ...directionOf(first, isTurned) };
  // CodeMirror would swap the elements of nested wrappers that are equal, which ends a composition.
  attributes["data-depth"] = String(row.levels.indexOf(level));
  if (mark) attributes["data-callout"] = readCallout(state.sliceDoc(mark.from, mark.to)).type;
  // Only the rank orders wrappers of the same lines.
  return { from: first.line.from, to: endOf(level.node), attributes, rank: 100 - row.levels.indexOf(level) };
}

/** @param {EditorView} view */
function layOut({ state, viewport }) {
  /** @type {Range<Decoration>[]} */
  const ranges = [];
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  const written = state.field(writing) ? state.doc.lineAt(state.selection.main.head).number : 0;
  const rows = rowsIn(state, Math.max(viewport.from - 1, 0), Math.min(viewport.to + 1, state.doc.length));
  for (const [index, row] of rows.entries()) {
    const { line, levels } = row;
    let isTurned = false;
    for (const level of levels.filter(({ kind }) => kind !== "footnote")) {
      const key = `${level.kind} ${level.node.from}`;
      /** @type {Box} */
      const box = boxes.get(key) ?? boxOf(state, row, level, isTurned);
      box.to = Math.max(box.to, line.to);
      boxes.set(key, box);
      isTurned ||= box.attributes.dir === "rtl";
    }
    const attributes = directionOf(row, isTurned);
    if (attributes.dir) ranges.push(Decoration.line({ attributes }).range(line.from));
    if (!isGap(row)) continue;
    if (line.number !== written && parts(rows[index - 1], rows[index + 1])) ranges.push(GAP.range(line.from));
    if (line.length && !line.text.trim()) ranges.push(HIDDEN.range(line.from, line.to));
  }
  const wrappers = [...boxes.values()].map(({ from, to, ...spec }) =>
    BlockWrapper.create({ tagName: "div", ...spec }).range(from, to),
  );
  return { decorations: Decoration.set(ranges, true), wrappers: BlockWrapper.set(wrappers, true) };
}

export const layout = ViewPlugin.define(
  (view) => ({
    ...layOut(view),
    /** @param {ViewUpdate} update */
    update({ docChanged, viewportChanged, state, startState }) {
      const isReread =
        syntaxTree(state) !== syntaxTree(startState) || state.field(writing) !== startState.field(writing, false);
      if (docChanged || viewportChanged || isReread) Object.assign(this, layOut(view));
    },
  }),
  {
    decorations: ({ decorations }) => decorations,
    provide: (plugin) => [
      // The wrappers of the last set lie around all others.
      Prec.lowest(EditorView.blockWrappers.of((view) => view.plugin(plugin)?.wrappers ?? BlockWrapper.set([]))),
      EditorView.atomicRanges.of((view) => view.plugin(plugin)?.decorations ?? Decoration.none),
    ],
  },
);

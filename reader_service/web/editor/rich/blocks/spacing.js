// Draws the blank lines in sight as the space between paragraphs. They belong to no block, so no painter comes to them.
import { syntaxTree } from "@codemirror/language";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

import { insetOf } from "./painters.js";
import { endOf, isGap, rowAbove, rowAt, rowBelow } from "./rows.js";
import { writing } from "./writing.js";

/** @import { Range } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */

const GAP = Decoration.line({ class: "surface-gap" });
const HIDDEN = Decoration.replace({});

/** @param {EditorView} view */
function spacingOf({ state, viewport }) {
  /** @type {Range<Decoration>[]} */
  const ranges = [];
  const { doc, selection } = state;
  const written = state.field(writing) ? doc.lineAt(selection.main.head).number : 0;
  const last = doc.lineAt(viewport.to).number;
  for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
    const line = doc.line(number);
    const row = /^[\s>]*$/.test(line.text) ? rowAt(state, line.from) : null;
    if (!row || !isGap(row)) continue;
    // With nothing to keep apart, the line is an empty paragraph.
    const parts = [rowAbove(state, row), rowBelow(state, row)].some(
      (next) => next && !isGap(next) && next.kind !== "title",
    );
    if (parts && number !== written) ranges.push(GAP.range(line.from));
    const awaited = row.levels.filter(({ node }) => endOf(node) < line.from);
    const style = `padding-inline-start: calc(${insetOf(awaited)})`;
    if (awaited.length) ranges.push(Decoration.line({ attributes: { style } }).range(line.from));
    if (line.length && awaited.length === row.levels.length) ranges.push(HIDDEN.range(line.from, line.to));
  }
  return Decoration.set(ranges, true);
}

export const spacing = ViewPlugin.define(
  (view) => ({
    decorations: spacingOf(view),
    /** @param {ViewUpdate} update */
    update({ docChanged, viewportChanged, state, startState }) {
      const isReread =
        syntaxTree(state) !== syntaxTree(startState) || state.field(writing) !== startState.field(writing, false);
      if (docChanged || viewportChanged || isReread) this.decorations = spacingOf(view);
    },
  }),
  {
    decorations: ({ decorations }) => decorations,
    provide: (plugin) => EditorView.atomicRanges.of((view) => view.plugin(plugin)?.decorations ?? Decoration.none),
  },
);

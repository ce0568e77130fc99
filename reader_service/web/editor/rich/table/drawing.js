// Draws the text itself as a grid: a line is a row, and a mark is a cell. Only the rows in sight are drawn.
import { Prec } from "@codemirror/state";
import { BlockWrapper, Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";

import { element } from "../elements.js";
import { typedLine } from "./by-hand.js";
import { caretPlace } from "./caret.js";
import { gridsIn } from "./grid.js";
import { alignmentOf } from "./structure.js";

/** @import { Range } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Grid, Place } from "./grid.js" */

/** A pipe and its padding. It has no box, or a press beside the text could land after it, in the next cell. */
class Pipe extends WidgetType {
  eq() {
    return true;
  }

  toDOM() {
    return element("span", { hidden: true });
  }

  /** @param {HTMLElement} dom CodeMirror puts an empty image beside it, which has a place. */
  coordsAt(dom) {
    return dom.previousElementSibling?.getBoundingClientRect() ?? null;
  }
}

const HIDDEN = Decoration.replace({ widget: new Pipe() });
const TEXT = Decoration.mark({ class: "surface-cell-text", inclusive: true });
const ROW = Decoration.line({ attributes: { class: "surface-row", role: "row" } });
const WAITING = Decoration.line({ class: "surface-row-waiting" });
const RULE = Decoration.line({ class: "surface-table-rule" });
const TABLE = BlockWrapper.create({
  tagName: "div",
  attributes: { class: "surface-table", role: "table", dir: "auto" },
});

class MissingCell extends WidgetType {
  /** @param {Record<string, string>} attributes */
  constructor(attributes) {
    super();
    this.attributes = attributes;
  }

  /** @param {MissingCell} other */
  eq(other) {
    return JSON.stringify(other.attributes) === JSON.stringify(this.attributes);
  }

  toDOM() {
    const cell = element("span");
    for (const [name, value] of Object.entries(this.attributes)) cell.setAttribute(name, value);
    cell.classList.add("surface-cell-missing");
    return cell;
  }

  ignoreEvent() {
    return false;
  }
}

/**
 * @param {Grid} grid
 * @param {number} index
 * @param {Place | null} caret
 * @returns {Range<Decoration>[]}
 */
function drawRow(grid, index, caret) {
  const row = grid.row(index);
  const line = grid.state.doc.lineAt(row.from);
  const ranges = [ROW.range(line.from)];
  for (let column = 0; column < grid.columns(index); column++) {
    const isActive = caret?.grid === grid && caret.row === index && caret.column === column;
    const attributes = {
      class: isActive ? "surface-cell surface-cell-active" : "surface-cell",
      role: index ? "cell" : "columnheader",
      "data-column": `${column}`,
      "data-align": alignmentOf(grid, column),
    };
    const cell = row.cells[column];
    if (!cell) {
      if (isActive) ranges.push(WAITING.range(line.from));
      ranges.push(
        Decoration.widget({ widget: new MissingCell(attributes), side: column, isCell: true }).range(line.to),
      );
      continue;
    }
    // With the pipe after it, even a cell with no text at all has something to mark.
    const [from, to] = [column ? cell.from : row.from, column === row.cells.length - 1 ? line.to : cell.to + 1];
    const shown = grid.shown(cell);
    if (from === to)
      ranges.push(Decoration.widget({ widget: new MissingCell(attributes), side: 1, isCell: true }).range(to));
    else
      ranges.push(Decoration.mark({ attributes, inclusive: true, isCell: true }).range(from, to), TEXT.range(from, to));
    if (from < shown.from) ranges.push(HIDDEN.range(from, shown.from));
    if (shown.to < to) ranges.push(HIDDEN.range(shown.to, to));
  }
  return ranges;
}

/** @param {EditorView} view */
function draw({ state, viewport }) {
  const [{ doc }, caret, typed] = [state, caretPlace(state), state.field(typedLine)];
  // The lines of the selection's ends are on the page even when they are scrolled out of sight.
  const { anchor, head } = state.selection.main;
  const far = [...new Set([anchor, head].map((end) => doc.lineAt(end).from))].filter(
    (from) => from < viewport.from || from > viewport.to,
  );
  /** @type {Range<Decoration>[]} */
  const ranges = [];
  /** @type {Set<Grid>} */
  const grids = new Set();
  for (const { from, to } of [viewport, ...far.map((from) => ({ from, to: from }))]) {
    for (const grid of gridsIn(state, from, to)) {
      grids.add(grid);
      for (let index = grid.rowAt(from), last = grid.rowAt(to); index <= last; index++) {
        const start = doc.lineAt(grid.row(index).from).from;
        if (start >= from && start !== typed) ranges.push(...drawRow(grid, index, caret));
      }
    }
  }
  const wrappers = [...grids].flatMap((grid) => {
    const rule = doc.lineAt(grid.rule.from);
    if (rule.from !== typed) ranges.push(RULE.range(rule.from), HIDDEN.range(grid.rule.from, rule.to));
    if (typed === grid.from) return [];
    const to = typed === doc.lineAt(grid.to).from ? typed - 1 : grid.to;
    return TABLE.range(grid.from, to);
  });
  const isCell = (/** @type {Range<Decoration>} */ { value }) => value.spec.isCell;
  return {
    cells: Decoration.set(ranges.filter(isCell), true),
    within: Decoration.set(
      ranges.filter((range) => !isCell(range)),
      true,
    ),
    wrappers: BlockWrapper.set(wrappers, true),
  };
}

/**
 * CodeMirror scrolls only what is around the editor, and a wide table scrolls within it.
 * @param {EditorView} view
 */
function revealCell(view) {
  const cell = view.contentDOM.querySelector(".surface-cell-active");
  const table = cell?.closest(".surface-table");
  if (cell && table) {
    const [inner, outer] = [cell.getBoundingClientRect(), table.getBoundingClientRect()];
    table.scrollLeft += Math.min(0, inner.left - outer.left) + Math.max(0, inner.right - outer.right);
  }
  return false;
}

export const gridDrawing = ViewPlugin.define(
  (view) => ({
    ...draw(view),
    /** @param {ViewUpdate} update */
    update({ transactions, viewportChanged }) {
      if (transactions.length || viewportChanged) {
        Object.assign(this, draw(view));
      }
    },
  }),
  {
    provide: (plugin) => [
      EditorView.scrollHandler.of(revealCell),
      // A cell must hold whatever else is drawn in it.
      EditorView.outerDecorations.of((view) => view.plugin(plugin)?.cells ?? Decoration.none),
      Prec.lowest(EditorView.decorations.of((view) => view.plugin(plugin)?.within ?? Decoration.none)),
      EditorView.blockWrappers.of((view) => view.plugin(plugin)?.wrappers ?? BlockWrapper.set([])),
    ],
  },
);

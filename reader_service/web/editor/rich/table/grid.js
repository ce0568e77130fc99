// Reads a table's rows and cells from the syntax tree. A row is read only when it is asked for.
import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";

/** @import { EditorState } from "@codemirror/state" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Span } from "../paint.js" */

/**
 * @typedef {object} Row
 * @property {number} from After the markup of a quote or a list.
 * @property {number} to
 * @property {Span[]} cells All that lies between the pipes, padding too.
 * @property {boolean} opened Whether a pipe stands before the first cell.
 * @property {boolean} closed Whether one stands after the last.
 */

/** @typedef {{grid: Grid, row: number, column: number}} Place The header is row 0. The row may lack the column. */

const PARSE_MS = 200;

/**
 * @param {EditorState} state
 * @param {number} start
 * @param {number[]} pipes
 * @param {number} fewest The number of pipes that a row needs for the last to close it.
 * @returns {Row}
 */
function split(state, start, pipes, fewest) {
  const line = state.doc.lineAt(start);
  const to = line.to - Number(line.text.endsWith("\r"));
  const from = start + Math.max(0, state.sliceDoc(start, to).search(/[^ \t]/));
  const opened = pipes[0] === from;
  const closed = pipes.length >= fewest && !state.sliceDoc(pipes[pipes.length - 1] + 1, to).trim();
  const edges = [...(opened ? [] : [from - 1]), ...pipes, ...(closed ? [] : [to])];
  return { from, to, opened, closed, cells: edges.slice(1).map((to, index) => ({ from: edges[index] + 1, to })) };
}

export class Grid {
  /** @type {SyntaxNode[]} */
  #nodes = [];
  /** @type {Row[]} */
  #rows = [];

  /**
   * @param {EditorState} state
   * @param {SyntaxNode} node
   */
  constructor(state, node) {
    let ruleFrom = node.from;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.name === "TableDelimiter") ruleFrom = child.from;
      else if (child.name === "TableHeader" || child.name === "TableRow") this.#nodes.push(child);
    }
    const line = state.doc.lineAt(ruleFrom);
    const pipes = [...line.text.matchAll(/\|/g)].map(({ index }) => line.from + index);
    this.state = state;
    this.node = node;
    this.from = state.doc.lineAt(node.from).from;
    this.to = state.doc.lineAt(node.to).to;
    /** The delimiter row. */
    this.rule = split(state, ruleFrom, pipes, 1);
    this.width = this.rule.cells.length;
    this.height = this.#nodes.length;
    /** What begins a further line of the quote or list that the table is in. */
    this.prefix = state.sliceDoc(line.from, this.rule.from);
  }

  /** @param {number} index */
  row(index) {
    const node = this.#nodes[index];
    const pipes = () => node.getChildren("TableDelimiter").map(({ from }) => from);
    this.#rows[index] ??= split(this.state, node.from, pipes(), 2);
    return this.#rows[index];
  }

  /**
   * The number of cells that the row shows, with those that it lacks or has too many.
   * @param {number} index
   */
  columns(index) {
    return Math.max(this.width, this.row(index).cells.length);
  }

  /**
   * The last row that begins on the position's line or above it, or else the header.
   * @param {number} position
   */
  rowAt(position) {
    const { to } = this.state.doc.lineAt(position);
    const below = this.#nodes.findIndex(({ from }) => from > to);
    return below < 0 ? this.height - 1 : Math.max(0, below - 1);
  }

  /**
   * Whether the position is on a line of comments between the rows.
   * @param {number} position
   */
  isAside(position) {
    const { from, to } = this.state.doc.lineAt(position);
    return from > this.rule.to && to <= this.to && this.row(this.rowAt(position)).from < from;
  }

  /**
   * The nearest cell that the text has.
   * @param {number} position
   * @returns {Place}
   */
  placeAt(position) {
    const row = this.rowAt(position);
    const { cells } = this.row(row);
    const column = cells.findIndex(({ to }) => position <= to);
    return { grid: this, row, column: column < 0 ? cells.length - 1 : column };
  }

  /** @param {Span} span */
  text({ from, to }) {
    return this.state.sliceDoc(from, to);
  }

  /**
   * A cell without its padding. That of an empty cell is where typing would leave a space on each side.
   * @param {Span} cell
   * @returns {Span}
   */
  content(cell) {
    const text = this.text(cell);
    const first = text.search(/[^ \t]/);
    if (first >= 0) return { from: cell.from + first, to: cell.from + text.search(/[^ \t][ \t]*$/) + 1 };
    const middle = Math.min(cell.from + 1, cell.to);
    return { from: middle, to: middle };
  }

  /**
   * A cell's content and the spaces between it and the caret, which the author has just typed.
   * @param {Span} cell
   * @returns {Span}
   */
  shown(cell) {
    const { from, to } = this.content(cell);
    const { anchor, head } = this.state.selection.main;
    const ends = [anchor, head].filter((end) => end >= cell.from && end <= cell.to);
    return { from: Math.min(from, ...ends), to: Math.max(...(from === to && ends.length ? [] : [to]), ...ends) };
  }
}

/** @type {WeakMap<EditorState, Map<number, Grid>>} */
const known = new WeakMap();

/**
 * The tables on the lines that the span touches.
 * @param {EditorState} state
 * @param {number} from
 * @param {number} [to]
 */
export function gridsIn(state, from, to = from) {
  const range = { from: state.doc.lineAt(from).from, to: state.doc.lineAt(to).to };
  // A busy machine can leave the parser short of the place, and the table would be edited unguarded.
  const tree =
    (syntaxTree(state).length < range.to && ensureSyntaxTree(state, range.to, PARSE_MS)) || syntaxTree(state);
  const byStart = known.get(state) ?? new Map();
  known.set(state, byStart);
  /** @type {Grid[]} */
  const grids = [];
  tree.iterate({
    ...range,
    enter(node) {
      if (node.name !== "Table") return node.type.isTop || node.type.is("Block");
      if (!byStart.has(node.from)) byStart.set(node.from, new Grid(state, node.node));
      grids.push(byStart.get(node.from));
      return false;
    },
  });
  return grids;
}

/**
 * The `^name` on a line of its own that names the table.
 * @param {Grid} grid
 */
export function blockIdOf(grid) {
  let next = grid.node.nextSibling;
  while (next?.name === "QuoteMark") next = next.nextSibling;
  return next && /^\^[A-Za-z0-9-]+\s*$/.test(grid.text(next)) ? next : null;
}

// Gathers the small changes of one command, with the blank lines that keep its blocks apart.
import { isolateHistory } from "@codemirror/commands";
import { EditorSelection } from "@codemirror/state";

import { isGap, rowAbove, rowBelow, sharedDepth } from "./rows.js";

/** @import { ChangeSet, EditorState, StateEffect } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Row } from "./rows.js" */

/** @typedef {{changes: ChangeSet, selection: EditorSelection, effects?: StateEffect<unknown>[]}} Change */
/** @typedef {(state: EditorState) => Change | null} Step Null where it does not apply. */

export const BLOCK_EVENT = "control.block";

/**
 * An empty line in the containers that two rows share.
 * @param {Row} one
 * @param {Row} other
 * @param {number} [depth]
 */
export const blankLine = (one, other, depth = Infinity) =>
  one.levels[Math.min(depth, sharedDepth(one, other)) - 1]?.prefix.trimEnd() ?? "";

/**
 * The blank line that a block on this row needs above it.
 * @param {EditorState} state
 * @param {Row} row
 * @param {number} [depth] How many of the row's containers the block is in.
 */
export function gapAbove(state, row, depth = row.levels.length) {
  const upper = rowAbove(state, row);
  if (!upper || isGap(upper) || row.levels[depth - 1]?.opens || upper.leaf?.name === "Frontmatter") return null;
  // A blank line would end an item that has no text.
  const isBody =
    (upper.kind === "title" || upper.kind === "blank") &&
    Math.min(depth, sharedDepth(upper, row)) === upper.levels.length;
  return isBody ? null : blankLine(row, upper, depth);
}

/**
 * The blank line that a block that ends on this row needs below it.
 * @param {EditorState} state
 * @param {Row} row
 * @param {number} [depth]
 */
export function gapBelow(state, row, depth = row.levels.length) {
  const lower = rowBelow(state, row);
  if (!lower || isGap(lower)) return null;
  const shared = sharedDepth(row, lower);
  const isNextItem = shared < depth && row.levels[shared].kind === "item" && lower.levels[shared]?.kind === "item";
  return isNextItem ? null : blankLine(row, lower, depth);
}

export class Edit {
  /** @type {{from: number, to?: number, insert?: string}[]} */
  #changes = [];
  /** @type {Map<number, string>} By the start of the line that each goes above. */
  #gaps = new Map();

  /** @param {EditorState} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * Leaves alone the start that the old text and the new have in common.
   * @param {number} from
   * @param {number} to
   * @param {string} [insert]
   */
  replace(from, to, insert = "") {
    const old = this.state.sliceDoc(from, Math.min(to, from + insert.length));
    let same = 0;
    while (same < old.length && old[same] === insert[same] && old[same] < "\u0080") same++;
    this.#changes.push({ from: from + same, to, insert: insert.slice(same) });
    return this;
  }

  /**
   * @param {Row} row
   * @param {number} [depth]
   */
  partAbove(row, depth) {
    return this.gapAt(row.line.from, gapAbove(this.state, row, depth));
  }

  /**
   * @param {Row} row
   * @param {number} [depth]
   */
  partBelow(row, depth) {
    return this.gapAt(row.line.to + 1, gapBelow(this.state, row, depth));
  }

  /**
   * @param {number} lineStart
   * @param {string | null} gap
   */
  gapAt(lineStart, gap) {
    if (gap !== null) this.#gaps.set(lineStart, gap);
    return this;
  }

  /**
   * @param {number} [position] The caret goes where this place of the old text went, before what is put in there.
   * @param {number} [offset] And so much further.
   * @returns {Change}
   */
  done(position, offset = 0) {
    const gaps = [...this.#gaps].map(([from, gap]) => ({ from, insert: `${gap}\n` }));
    const changes = this.state.changes([...gaps, ...this.#changes]);
    if (position === undefined) return { changes, selection: this.state.selection.map(changes, 1) };
    return { changes, selection: EditorSelection.single(changes.mapPos(position, -1) + offset) };
  }
}

/**
 * Takes a second step from where the first one leads.
 * @param {EditorState} state
 * @param {Change} first
 * @param {Step} step
 * @returns {Change}
 */
export function andThen(state, first, step) {
  const second = step(state.update({ ...first, filter: false }).state);
  return second ? { ...second, changes: first.changes.compose(second.changes) } : first;
}

/**
 * @param {Step} step
 * @param {boolean} [scrollIntoView] False for a change that is made away from the caret.
 * @returns {(view: EditorView) => boolean}
 */
export const command =
  (step, scrollIntoView = true) =>
  (view) => {
    const change = view.state.readOnly ? null : step(view.state);
    if (change)
      view.dispatch({ ...change, scrollIntoView, userEvent: BLOCK_EVENT, annotations: isolateHistory.of("full") });
    return !!change;
  };

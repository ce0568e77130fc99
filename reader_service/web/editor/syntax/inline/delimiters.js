// Pairs runs of `*`, `_`, `~~` and `==` as CommonMark does, in time linear in their number.
import { DEEPEST } from "../nodes.js";

/** @import { InlineState } from "./state.js" */

/**
 * @typedef {object} Style
 * @property {string} [mark] Without one, the node is drawn by the server, and so has no children.
 * @property {string} [single] The node that one character at each end makes.
 * @property {string} [double]
 */

/** @typedef {{style: Style, from: number, to: number, opens: boolean, closes: boolean}} Run */

/**
 * What is left of a run that may still open something.
 * @typedef {object} Opener
 * @property {number} length Of the whole run.
 * @property {number} firstChild The number of nodes before it.
 * @property {number} height How deeply the pairs after it are nested.
 */

/**
 * CommonMark's rule that keeps `*a**b*` one emphasis.
 * @param {Run & Opener} opener
 * @param {Run} closer
 * @param {number} length
 */
function isOddMatch(opener, closer, length) {
  return (opener.closes || closer.opens) && (opener.length + length) % 3 === 0 && length % 3 !== 0;
}

export class Delimiters {
  /** @type {(Run & Opener)[]} */
  #openers = [];
  /** @type {Map<Style, number[]> | undefined} For each kind of closer, the position up to which nothing opens it. */
  #floors;
  /** @type {Run | null} The last run, as it was typed. */
  last = null;
  /** @type {{style: Style, from: number} | null} The runs that nothing but comments has followed. */
  latest = null;

  /** @param {InlineState} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * Closes what the run can close, keeps the rest of it for later ones, and moves past it.
   * @param {Run} run
   */
  add(run) {
    const { state, latest } = this;
    const [rest, length, { style }] = [{ ...run }, run.to - run.from, run];
    // Runs that only a comment parts are one, which cannot close itself.
    const from = latest?.style === style && !state.pending ? latest.from : run.from;
    const narrowest = style.single ? 1 : 2;
    while (run.closes && rest.to - rest.from >= narrowest) {
      const index = this.#opener(rest, length, from);
      if (index < 0) break;
      this.#close(index, rest, narrowest);
    }
    if (run.opens && rest.to - rest.from >= narrowest) {
      this.#openers.push({ ...rest, length, firstChild: state.nodes.length, height: 0 });
    }
    state.advance(run.to);
    this.last = run;
    this.latest = rest.from < rest.to ? { style, from: rest.from > run.from ? rest.from : from } : null;
    return true;
  }

  /**
   * @param {Run} closer
   * @param {number} length
   * @param {number} before
   */
  #opener(closer, length, before) {
    const { style } = closer;
    this.#floors ??= new Map();
    const floors = this.#floors.get(style) ?? [0, 0, 0, 0, 0, 0];
    const kind = (closer.opens ? 3 : 0) + (length % 3);
    for (let index = this.#openers.length - 1; this.#openers[index]?.from >= floors[kind]; index--) {
      const opener = this.#openers[index];
      const isOdd = style.single && style.double && isOddMatch(opener, closer, length);
      if (opener.style === style && opener.from < before && !isOdd) return index;
    }
    floors[kind] = before;
    this.#floors.set(style, floors);
    return -1;
  }

  /**
   * @param {number} index
   * @param {Run} closer
   * @param {number} narrowest
   */
  #close(index, closer, narrowest) {
    const [{ excerpt, nodes }, opener, { style }] = [this.state, this.#openers[index], closer];
    const width = style.double ? Math.min(2, opener.to - opener.from, closer.to - closer.from) : 1;
    opener.height =
      1 + this.#openers.splice(index + 1).reduce((most, each) => Math.max(most, each.height), opener.height);
    opener.to -= width;
    closer.from += width;
    if (opener.height <= DEEPEST) {
      const name = /** @type {string} */ (width === 2 ? style.double : style.single);
      const [from, to, content] = [opener.to, closer.from, nodes.splice(opener.firstChild)];
      nodes.push(style.mark ? excerpt.pair(name, style.mark, width, from, to, content) : excerpt.node(name, from, to));
    }
    if (opener.to - opener.from >= narrowest) return;
    this.#openers.pop();
    const outer = this.#openers.at(-1);
    if (outer) outer.height = Math.max(outer.height, opener.height);
  }
}

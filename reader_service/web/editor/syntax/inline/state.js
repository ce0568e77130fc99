// Reads the text of one paragraph, heading or cell.
import { exec } from "../text.js";
import { Delimiters } from "./delimiters.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { Node } from "../nodes.js" */
/** @import { Note } from "../note.js" */
/** @import { Bracket } from "./brackets.js" */

/**
 * Called at a character that it is listed for. Either moves past what it recognises, or changes nothing.
 * @typedef {(state: InlineState) => boolean} InlineRule
 */

/**
 * Shared by the states that read one block and the labels within it.
 * @typedef {{note: Note, excerpt: Excerpt, isOneLine: boolean, brackets?: Map<number, Bracket>}} Run
 */

/** No rule looks further back into plain text than a mailbox is long. */
export const LONGEST_MAILBOX = 64;

export class InlineState {
  /** @type {Node[]} */
  nodes = [];
  /** The end of the plain text that was read since the last node. A comment does not part it. */
  pending = "";
  isInLink = false;
  /** @type {Record<string, number>} In MkDocs, where the `~` or `^` that is open will close. */
  closingMarks = {};

  /**
   * @param {Run} run
   * @param {number} start
   * @param {number} end
   * @param {number} depth
   */
  constructor(run, start, end, depth) {
    this.run = run;
    this.note = run.note;
    this.excerpt = run.excerpt;
    /** Nothing past its end is seen. */
    this.text = run.excerpt.text.slice(0, end);
    this.start = this.position = start;
    this.depth = depth;
    this.delimiters = new Delimiters(this);
  }

  read() {
    const { inlines, syntaxStart } = this.note.grammar;
    const search = () => exec(syntaxStart, this.text, this.position);
    for (let match = search(); match; match = search()) {
      this.pass(match.index);
      if (!inlines[match[0]].some((rule) => rule(this))) this.pass(match.index + 1);
    }
    return this.nodes;
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {boolean} isLabel
   */
  within(start, end, isLabel) {
    const inner = new InlineState(this.run, start, end, this.depth + 1);
    inner.isInLink = isLabel;
    return inner.read();
  }

  /** @param {RegExp} pattern Sticky. */
  match(pattern) {
    return exec(pattern, this.text, this.position);
  }

  /**
   * Takes the text up to the end as plain.
   * @param {number} end
   */
  pass(end) {
    if (end > this.position) {
      const added = this.text.slice(Math.max(this.position, end - LONGEST_MAILBOX), end);
      this.pending = this.pending.slice(-LONGEST_MAILBOX) + added;
    }
    this.position = end;
    return true;
  }

  /**
   * Moves past something that is not plain text.
   * @param {number} end
   * @param {Node} [found]
   */
  advance(end, found) {
    if (found) this.nodes.push(found);
    this.position = end;
    this.pending = "";
    this.delimiters.latest = null;
    return true;
  }

  /**
   * Makes a node of the text up to the end.
   * @param {string} name
   * @param {number} end
   * @param {Node[]} [children]
   */
  emit(name, end, children) {
    return this.advance(end, this.excerpt.node(name, this.position, end, children));
  }
}

/**
 * @param {Note} note
 * @param {Excerpt} excerpt
 * @param {number} start
 * @param {boolean} isOneLine
 * @returns {Node[]}
 */
export function readInlines(note, excerpt, start, isOneLine) {
  return new InlineState({ note, excerpt, isOneLine }, start, excerpt.text.length, 0).read();
}

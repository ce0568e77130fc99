// The text being read, and what a block may need to know of the rest of it.
import { Scanner } from "./scanner.js";
import { floorIndex } from "./text.js";

/** @import { Grammar } from "./obsidian.js" */

/** @typedef {(note: Note, name: string, position: number) => unknown} Question */
/** @typedef {{question: Question, name: string, position: number, answer: unknown}} Answer */

/** @type {Question} */
export const isDefined = (note, name) => note.defined.has(name);

/**
 * The name under which a link or a footnote is defined.
 * @param {"link" | "footnote"} kind
 * @param {string} label
 */
export function definitionName(kind, label) {
  return `${kind} ${(kind === "link" ? label.trim().replace(/\s+/g, " ") : label).toLowerCase().toUpperCase()}`;
}

export class Note {
  /** @type {Map<(text: string) => unknown, unknown>} */
  #indexes = new Map();

  /**
   * @param {string} text
   * @param {Grammar} grammar
   * @param {Set<string>} defined The names of its links and footnotes, as far as they are known.
   */
  constructor(text, grammar, defined) {
    this.text = text;
    this.grammar = grammar;
    this.defined = defined;
    this.scanner = new Scanner(text);
    this.lineStarts = [0];
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.lineStarts.push(end + 1);
    /** @type {Answer[]} What the block that is being read has asked. */
    this.answers = [];
    /** @type {string[]} The names that it defines. */
    this.definitions = [];
  }

  /**
   * Counted from 0.
   * @param {number} position
   */
  lineAt(position) {
    return floorIndex(this.lineStarts, position);
  }

  /** @param {number} line */
  lineEnd(line) {
    return (this.lineStarts[line + 1] ?? this.text.length + 1) - 1;
  }

  /**
   * Asks about the whole note. The block is read again when the answer changes.
   * @template T
   * @param {(note: Note, name: string, position: number) => T} question
   * @param {string} name
   * @param {number} [position]
   * @returns {T}
   */
  ask(question, name, position = 0) {
    const answer = question(this, name, position);
    this.answers.push({ question, name, position, answer });
    return answer;
  }

  /**
   * Something that is made from the whole text, once, and only if a question needs it.
   * @template T
   * @param {(text: string) => T} make
   * @returns {T}
   */
  index(make) {
    if (!this.#indexes.has(make)) this.#indexes.set(make, make(this.text));
    return /** @type {T} */ (this.#indexes.get(make));
  }
}

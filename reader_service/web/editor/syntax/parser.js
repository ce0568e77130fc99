// Reads a note into a Lezer tree, and after an edit only the blocks that it may have changed.
//
// Lezer Markdown's own parser takes one line at a time, and keeps a block if its text is unchanged. The server's rules
// look ahead: a `$$` is a formula only if it closes, and `[text]` a link only if it is defined. So here each block
// remembers how far it looked and what it asked of the rest of the note.
import { Parser } from "@lezer/common";

import { BlockState } from "./blocks/state.js";
import { documentOf } from "./document.js";
import { findFrontmatter, frontmatterTree } from "./frontmatter.js";
import { treeOf } from "./nodes.js";
import { Note } from "./note.js";
import { floorIndex, skip } from "./text.js";

/** @import { Input, PartialParse, Tree, TreeFragment } from "@lezer/common" */
/** @import { Answer } from "./note.js" */
/** @import { Grammar } from "./obsidian.js" */

/**
 * A block of the note itself, or an item of such a list. Its positions count from the start of its first line.
 * @typedef {object} Block
 * @property {Tree} tree
 * @property {number} from
 * @property {string} above What it was read below.
 * @property {string} after What it is to the block below it.
 * @property {string} list The kind of list that it is an item of.
 * @property {number} lines How many it took.
 * @property {number} reach The end of the last line that was looked at.
 * @property {Answer[]} answers
 * @property {string[]} definitions
 */

/** @typedef {{blocks: Block[], starts: number[]}} Blocks With where the first line of each starts. */
/** @typedef {Pick<TreeFragment, "from" | "to" | "offset" | "tree">} Fragment */

/** @type {WeakMap<Tree, Blocks & {defined: Set<string>}>} By the tree of a whole note. */
const readings = new WeakMap();

/**
 * @param {Note} note
 * @param {number} start
 * @param {Block} block
 */
const answersHold = (note, start, { answers }) =>
  answers.every(({ question, name, position, answer }) => question(note, name, start + position) === answer);

/**
 * The block that started here before the edit, if all that it looked at is as it was.
 * @param {Fragment | undefined} fragment
 * @param {Note} note
 * @param {number} start
 */
function unchanged(fragment, note, start) {
  const old = fragment && readings.get(fragment.tree);
  if (!old || start < fragment.from) return undefined;
  const { to, offset, tree } = fragment;
  const index = floorIndex(old.starts, start + offset);
  const block = old.starts[index] === start + offset && old.blocks[index];
  const keepsEnd = to === note.text.length && to + offset === tree.length;
  return block && (keepsEnd || start + block.reach < to) && answersHold(note, start, block) ? block : undefined;
}

/**
 * @param {BlockState} state
 * @param {number} line
 * @param {string} above
 * @returns {Block}
 */
function readBlock(state, line, above) {
  const { note } = state;
  const start = note.lineStarts[line];
  [note.answers, note.definitions, note.scanner.reach] = [[], [], start];
  const frontmatter = above === "frontmatter" && note.index(findFrontmatter);
  if (frontmatter) [state.next, state.after] = [note.lineAt(frontmatter.to) + 1, "start"];
  const read = frontmatter || state.block(line, note.lineStarts.length, above);
  return {
    tree: frontmatter ? frontmatterTree(frontmatter, note.text) : treeOf(read),
    from: read.from - start,
    above,
    after: state.after,
    list: "list" in read ? String(read.list) : "",
    lines: state.next - line,
    reach: note.lineEnd(note.lineAt(Math.max(note.scanner.reach, read.to))) - start,
    answers: note.answers.map((answer) => ({ ...answer, position: answer.position - start })),
    definitions: note.definitions,
  };
}

/**
 * @param {Note} note
 * @param {readonly Fragment[]} fragments
 * @returns {Blocks}
 */
function readBlocks(note, fragments) {
  const state = new BlockState(note);
  const blocks = [];
  const starts = [];
  let [line, fragment, above] = [0, 0, note.index(findFrontmatter) ? "frontmatter" : "start"];
  while (line < note.lineStarts.length) {
    const start = note.lineStarts[line];
    if (skip(note.text, start) === note.lineEnd(line)) {
      line++;
      if (above === "start") above = "";
      continue;
    }
    while (fragments[fragment]?.to <= start) fragment++;
    const old = unchanged(fragments[fragment], note, start);
    const block = old?.above === above ? old : readBlock(state, line, above);
    blocks.push(block);
    starts.push(start);
    line += block.lines;
    above = block.after;
  }
  return { blocks, starts };
}

/**
 * @param {Note} note
 * @param {readonly Fragment[]} fragments
 * @returns {Tree}
 */
function readNote(note, fragments) {
  const [{ blocks, starts }, { length }] = [readBlocks(note, fragments), note.text];
  const placed = blocks.map(({ tree, from, list }, index) => ({ tree, from: starts[index] + from, list }));
  const [tree, defined] = [documentOf(placed, length), new Set()];
  for (const { definitions } of blocks) for (const name of definitions) defined.add(name);
  readings.set(tree, { blocks, starts, defined });
  if (defined.size === note.defined.size && [...defined].every((name) => note.defined.has(name))) return tree;
  // A definition came or went. It changes no block's extent, so a second pass puts right those that use it.
  note.defined = defined;
  return readNote(note, [{ from: 0, to: length, offset: 0, tree }]);
}

export class NoteParser extends Parser {
  /** @param {Grammar} grammar */
  constructor(grammar) {
    super();
    this.grammar = grammar;
  }

  /**
   * The note is read in one step, so that no part of it is ever shown or edited without its tree.
   * @param {Input} input
   * @param {readonly TreeFragment[]} fragments
   * @returns {PartialParse}
   */
  createParse(input, fragments) {
    const defined = readings.get(fragments[0]?.tree)?.defined ?? new Set();
    const advance = () => readNote(new Note(input.read(0, input.length), this.grammar, defined), fragments);
    return { advance, parsedPos: 0, stoppedAt: null, stopAt() {} };
  }
}

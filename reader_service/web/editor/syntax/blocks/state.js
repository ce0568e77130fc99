// The lines of a note as its containers leave them, and the loop that reads blocks from them.
import { Excerpt } from "../excerpt.js";
import { readInlines } from "../inline/state.js";
import { DEEPEST, node } from "../nodes.js";
import { exec, skip, skipBack } from "../text.js";
import { listsOf } from "./list.js";

/** @import { Node } from "../nodes.js" */
/** @import { Note } from "../note.js" */

/**
 * @typedef {object} Line
 * @property {number} from After the marks of its quotes.
 * @property {number} start After its indentation and list markers too.
 * @property {number} end
 * @property {number} indent The column of `start`, counted from `from`. -1 if the line lacks its quote's `>`.
 * @property {number} origin The column from which `indent` counts, which decides how wide a tab is.
 */

/** @typedef {"paragraph" | "definition" | "quote" | "list"} Within */

/**
 * Tells whether its block starts on the line, by giving the function that reads it. That sets `state.next`.
 * `within` is the block that would be interrupted, if that is all that is asked.
 * @typedef {(state: BlockState, line: number, end: number, within?: Within) => (() => Node) | null} BlockRule
 */

/**
 * The column that the text reaches, if it starts in this one.
 * @param {string} text
 * @param {number} from
 * @param {number} to
 * @param {number} column
 */
export function columnAfter(text, from, to, column) {
  for (let position = from; position < to; position++) column += text[position] === "\t" ? 4 - (column % 4) : 1;
  return column;
}

export class BlockState {
  /** @type {Map<number, Line>} */
  lines = new Map();
  /** The first line that is not read yet. */
  next = 0;
  /** The column at which the container's content starts. */
  indent = 0;
  /** That of the container around the list, or -1 outside one. */
  listIndent = -1;
  /** In MkDocs, how much further the content may be indented before that makes it code. */
  slack = 0;
  /** In MkDocs, the line right below a paragraph, where a fence may be indented at will. */
  belowText = -1;
  /** @type {Map<string, number>} In MkDocs, the line up to which nothing closes each kind of fence. */
  openFences = new Map();
  depth = 0;
  /** What the block follows: "start", "quote" or "item" if it is the first there, "text", or a list's marker. */
  above = "";
  /** What the block that was just read is to the next. */
  after = "";

  /** @param {Note} note */
  constructor(note) {
    this.note = note;
    this.text = note.text;
    this.scanner = note.scanner;
    /** The line before which a block of HTML ends, if a comment has taken it out of its container. */
    this.limit = note.lineStarts.length;
    this.rules = Object.values(note.grammar.blocks);
  }

  /**
   * @param {number} number
   * @returns {Line}
   */
  line(number) {
    let line = this.lines.get(number);
    if (!line) {
      const [from, end] = [this.note.lineStarts[number] ?? this.text.length, this.note.lineEnd(number)];
      const start = skip(this.text, from);
      line = { from, start, end, indent: columnAfter(this.text, from, start, 0), origin: 0 };
      this.lines.set(number, line);
    }
    this.scanner.reach = Math.max(this.scanner.reach, line.end);
    return line;
  }

  /** @param {number} line */
  content(line) {
    const { start, end } = this.line(line);
    return this.text.slice(start, end);
  }

  /**
   * @param {RegExp} pattern Sticky.
   * @param {number} line
   */
  match(pattern, line) {
    const { start, end } = this.line(line);
    return exec(pattern, this.text, start, end);
  }

  /** @param {number} line */
  isEmpty(line) {
    const { start, end } = this.line(line);
    return start >= end;
  }

  /** @param {number} line */
  isOutdented(line) {
    return this.line(line).indent < this.indent;
  }

  /** @param {number} line */
  isCode(line) {
    if (this.line(line).indent - this.indent < 4 + this.slack) return false;
    return !(line === this.belowText && this.note.grammar.isMkDocs && this.match(/```|~~~/y, line));
  }

  /**
   * Where the line's indentation reaches the column, or ends.
   * @param {number} line
   * @param {number} column
   */
  positionAt(line, column) {
    const { from, start, origin } = this.line(line);
    let position = from;
    for (let at = origin; position < start && at < origin + column; position++) {
      at = columnAfter(this.text, position, position + 1, at);
    }
    return position;
  }

  /**
   * @param {number} line
   * @param {number} end
   */
  skipEmpty(line, end) {
    while (line < end && this.isEmpty(line)) line++;
    return line;
  }

  /**
   * @param {number} line
   * @param {number} end
   * @param {Within} [within]
   */
  #reader(line, end, within) {
    const first = this.text[this.line(line).start];
    for (const { rule, starts, interrupts } of this.rules) {
      if ((starts && !starts.includes(first)) || (within && !interrupts?.includes(within))) continue;
      const read = rule(this, line, end, within);
      if (read) return read;
    }
    return null;
  }

  /**
   * @param {Within} within
   * @param {number} line
   * @param {number} end
   */
  interrupts(within, line, end) {
    return this.#reader(line, end, within) !== null;
  }

  /**
   * @param {number} line
   * @param {number} end
   * @param {string} above
   * @returns {Node}
   */
  block(line, end, above) {
    const { list, paragraph } = this.note.grammar.blocks;
    [this.above, this.belowText] = [above, above === "text" ? line : -1];
    // An item that goes on with its list is not taken for the head of a table.
    const item = above.length === 1 && !this.interrupts("list", line, end) && list.rule(this, line, end, "list");
    const read = this.depth >= DEEPEST ? paragraph.rule(this, line, end) : item || this.#reader(line, end);
    this.after = "";
    return /** @type {() => Node} */ (read)();
  }

  /**
   * Reads the content of a container, up to the end or to a line that is not indented as far as it.
   * @param {number} start
   * @param {number} end
   * @param {Partial<Pick<BlockState, "indent" | "listIndent" | "slack" | "above" | "limit">>} container
   * @returns {Node[]}
   */
  blocks(start, end, container) {
    const { indent, listIndent, slack, limit, depth } = this;
    Object.assign(this, { slack: 0, above: "", depth: depth + 1 }, container);
    const blocks = [];
    let [line, above] = [this.skipEmpty(start, end), this.above];
    while (line < end && !this.isOutdented(line)) {
      blocks.push(this.block(line, end, above));
      [line, above] = [this.skipEmpty(this.next, end), this.after];
    }
    Object.assign(this, { indent, listIndent, slack, limit, depth, next: line, after: "" });
    return listsOf(blocks, (name, items) => node(name, items[0].from, items[items.length - 1].to, items));
  }

  /**
   * The text between two positions, trimmed.
   * @param {number} from
   * @param {number} to
   */
  excerpt(from, to) {
    const [first, last] = [this.note.lineAt(from), this.note.lineAt(to)];
    /** @type {[number, number][]} */
    const lines = [];
    for (let number = first; number <= last; number++) {
      const line = this.line(number);
      const start = number === first ? skip(this.text, from, " \t", to) : line.start;
      lines.push([start, number === last ? skipBack(this.text, to, start) : line.end]);
    }
    return new Excerpt(this.text, lines);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {boolean} [isOneLine] Whether it is a heading or a cell.
   */
  inlines(from, to, isOneLine = true) {
    // Most cells are plain text, and a key has the whole of its table read again.
    const isPlain = !exec(this.note.grammar.syntaxStart, this.text, from, to);
    return isPlain ? [] : readInlines(this.note, this.excerpt(from, to), 0, isOneLine);
  }

  /**
   * A node of whole lines, after which the reading goes on.
   * @param {string} name
   * @param {number} first
   * @param {number} last
   * @param {Node[]} [children]
   */
  take(name, first, last, children) {
    this.next = last + 1;
    return node(name, this.line(first).start, this.line(last).end, children);
  }
}

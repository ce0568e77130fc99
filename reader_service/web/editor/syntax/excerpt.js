// The text of a block without the `> ` and indentation that start its lines, and the way back to the note.
import { inject, node } from "./nodes.js";
import { Scanner } from "./scanner.js";
import { endOf, exec, floorIndex } from "./text.js";

/** @import { Node } from "./nodes.js" */

const COMMENT_OR_ESCAPE = /\\[\\%<]|%%|<!--/g;

export class Excerpt {
  /** @type {number[]} Where each line starts in the excerpt. */
  #starts = [];
  #lines;

  /**
   * @param {string} source
   * @param {[number, number][]} lines The part of the source that each line takes.
   */
  constructor(source, lines) {
    let length = 0;
    for (const [from, to] of lines) {
      this.#starts.push(length);
      length += to - from + 1;
    }
    this.#lines = lines;
    this.text = lines.map(([from, to]) => source.slice(from, to)).join("\n");
    this.scanner = new Scanner(this.text);
  }

  /** @param {number} position */
  offset(position) {
    const line = floorIndex(this.#starts, position);
    return this.#lines[line][0] + position - this.#starts[line];
  }

  /**
   * A node at its place in the note.
   * @param {string} name
   * @param {number} from
   * @param {number} to
   * @param {Node[]} [children]
   */
  node(name, from, to, children) {
    return node(name, this.offset(from), this.offset(to - 1) + 1, children);
  }

  /**
   * A node that has a mark at each end.
   * @param {string} name
   * @param {string} mark
   * @param {number} width
   * @param {number} from
   * @param {number} to
   * @param {Node[]} [content]
   */
  pair(name, mark, width, from, to, content = []) {
    return this.node(name, from, to, [
      this.node(mark, from, from + width),
      ...content,
      this.node(mark, to - width, to),
    ]);
  }

  /**
   * The comment that opens here, and its end. One that is left open hides all up to the limit.
   * @param {number} start
   * @param {number} limit
   * @returns {[Node, number]}
   */
  comment(start, limit) {
    const [opener, closer] = this.text[start] === "%" ? [2, 2] : [4, 3];
    const opening = this.node("CommentMark", start, start + opener);
    const end = this.scanner.commentEnd(start);
    if (!end || end > limit) return [this.node("UnclosedComment", start, limit, [opening]), limit];
    // The marks of `<!-->` share their hyphens.
    const closing = this.node("CommentMark", Math.max(end - closer, start + opener), end);
    return [this.node("Comment", start, end, [opening, closing]), end];
  }

  /**
   * Of a stretch that is not read as Markdown, such as a link's title: its comments, and its text with those masked.
   * @param {number} start
   * @param {number} end
   */
  masked(start, end) {
    const comments = [];
    let [text, kept, position] = ["", start, start];
    const search = () => exec(COMMENT_OR_ESCAPE, this.text, position, end);
    for (let match = search(); match; match = search()) {
      position = endOf(match);
      if (match[0][0] === "\\") continue;
      const [comment, after] = this.comment(match.index, end);
      comments.push(comment);
      text += this.text.slice(kept, match.index) + "\0".repeat(after - match.index);
      kept = position = after;
    }
    return { comments, text: text + this.text.slice(kept, end) };
  }

  /**
   * A node in which nothing but comments is read.
   * @param {string} name
   * @param {number} from
   * @param {number} to
   * @param {number} [margin] The width of the quotes or brackets at its ends.
   */
  literal(name, from, to, margin = 0) {
    return inject(this.node(name, from, to), this.masked(from + margin, to - margin).comments);
  }
}

// Paragraphs, tasks and underlined headings. They run on to the end of a comment that starts one of their lines.
import { readInlines } from "../inline/state.js";
import { node } from "../nodes.js";
import { opensComment } from "../scanner.js";
import { endOf, exec } from "../text.js";

/** @import { Node } from "../nodes.js" */
/** @import { BlockRule, BlockState } from "./state.js" */

const MAY_RUN_ON = /%%|<!--|\$\$/;
const OPENER = /\\[^\n]|`+|%%|<!--|\$\$?/g;
export const BLANK_LINE = /\n[ \t>]*(?:\n|$)/g;
const UNDERLINE = /(=+|-+)[ \t]*$/y;
const TASK = /^(\[[^\n]\])(?:[ \t\n]+|$)/u;
export const BLOCK_ID_LINE = /\^[A-Za-z\d-]+\s*$/y;

/** Reads a paragraph line by line, knowing which comments and formulas are open. */
export class Lines {
  /** Past the end of the line, while a comment opened in mid-line is open. */
  readTo = 0;
  /** The last line that was taken shows nothing. */
  onlyComments = false;

  /** @param {BlockState} state */
  constructor(state) {
    this.state = state;
  }

  /** @param {number} line */
  opensComment(line) {
    const { start } = this.state.line(line);
    return start >= this.readTo && opensComment(this.state.text, start);
  }

  /**
   * Gives the line on which this one ends: a later one if it starts a comment or holds the start of a formula.
   * @param {number} line
   */
  take(line) {
    const { text, scanner, note } = this.state;
    let { start, end } = this.state.line(line);
    this.onlyComments = false;
    if (!MAY_RUN_ON.test(text.slice(start, end))) return line;
    let position = Math.max(start, this.readTo);
    let isHidden = position === start;
    const search = () => exec(OPENER, text, position, end);
    for (let match = search(); match; match = search()) {
      isHidden &&= opensComment(match[0], 0) && !text.slice(position, match.index).trim();
      const closedAt = isHidden ? scanner.commentEnd(match.index) : this.#endOf(match, end);
      isHidden &&= closedAt > 0;
      position = closedAt || endOf(match);
      if (position > end && (isHidden || this.#runsOn(match, position))) {
        line = note.lineAt(position);
        end = note.lineEnd(line);
      }
    }
    this.readTo = position;
    this.onlyComments = isHidden && !text.slice(position, end).trim();
    return line;
  }

  /**
   * May what opens in mid-line take in other blocks? A stray `<!--` must not pair with a later comment.
   * @param {RegExpExecArray} opener
   * @param {number} end
   */
  #runsOn(opener, end) {
    if (opener[0] !== "<!--") return opener[0] === "$$";
    return (this.state.scanner.find("<!--", endOf(opener))?.index ?? end) >= end;
  }

  /**
   * @param {RegExpExecArray} match
   * @param {number} lineEnd
   */
  #endOf(match, lineEnd) {
    const [{ scanner, note }, [opener]] = [this.state, match];
    if (opener[0] === "\\") return 0;
    if (opener[0] === "`") return scanner.codeEnd(match.index, endOf(match));
    if (opener[0] !== "$") {
      const closer = scanner.find(opener === "%%" ? "%%" : "-->", match.index + 2);
      return closer ? endOf(closer) : 0;
    }
    const end = scanner.mathsEnd(match.index);
    if (end <= lineEnd) return end;
    // `$$` rating a price in one list item and in the next is no formula.
    const isApart = (scanner.find(BLANK_LINE, lineEnd)?.index ?? end) < end;
    return opener === "$$" && !isApart && !this.state.isOutdented(note.lineAt(end)) ? end : 0;
  }
}

/**
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @returns {{last: number, underline?: RegExpExecArray}}
 */
function extent(state, start, end) {
  const lines = new Lines(state);
  let last = lines.take(start);
  // An indented comment below another is no code block, which would publish it.
  while (lines.onlyComments && last + 1 < end && state.isCode(last + 1) && lines.opensComment(last + 1)) {
    last = lines.take(last + 1);
  }
  if (lines.onlyComments) return { last };
  while (last + 1 < end && !state.isEmpty(last + 1) && !state.match(BLOCK_ID_LINE, last)) {
    const line = last + 1;
    state.belowText = line;
    if (!lines.opensComment(line) && state.line(line).indent >= 0 && !state.isCode(line)) {
      // In a list, a lone `-` is an item that is yet to be written.
      if (state.listIndent >= 0 && state.match(/-\s*$/y, line)) break;
      const mayUnderline = !state.isOutdented(line) && (last === start || !state.note.grammar.isMkDocs);
      const underline = mayUnderline && state.match(UNDERLINE, line);
      if (underline) return { last, underline };
      if (state.interrupts("paragraph", line, end)) break;
    }
    last = lines.take(line);
  }
  return { last };
}

/**
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 * @returns {Node}
 */
function readParagraph(state, start, end) {
  const { last, underline } = extent(state, start, end);
  const [from, to] = [state.line(start).start, state.line(last).end];
  if (underline) {
    const mark = node("HeaderMark", underline.index, underline.index + underline[1].length);
    const name = underline[0][0] === "=" ? "SetextHeading1" : "SetextHeading2";
    return state.take(name, start, last + 1, [...state.inlines(from, to), mark]);
  }
  if (state.note.grammar.isMkDocs && !state.isEmpty(last + 1)) state.after = "text";
  const excerpt = state.excerpt(from, to);
  const box = state.above === "item" && TASK.exec(excerpt.text);
  const children = readInlines(state.note, excerpt, box ? box[0].length : 0, false);
  if (box) return state.take("Task", start, last, [excerpt.node("TaskMarker", 0, box[1].length), ...children]);
  const [whole, [first]] = [state.take("Paragraph", start, last, children), children];
  const isComment = first?.name === "Comment" && first.from === from && !state.text.slice(first.to, to).trim();
  return isComment ? { ...first, name: "CommentBlock" } : whole;
}

/** @type {BlockRule} */
export const paragraph = (state, line, end) => () => readParagraph(state, line, end);

/** @type {BlockRule} Goes before the other rules, lest one of them find a table or HTML in a comment. */
export function commentedParagraph(state, line, end) {
  return opensComment(state.text, state.line(line).start) && !state.isCode(line) ? paragraph(state, line, end) : null;
}

// What is read in one piece: escapes, code, comments, maths, tags and the like.
import { TAG, tagAt } from "../html.js";
import { opensComment } from "../scanner.js";
import { endOf, exec, skip, skipBack } from "../text.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { InlineRule } from "./state.js" */

const ENTITY = /&(?:#x[\da-f]{1,6}|#\d{1,7}|([a-z][a-z\d]{1,31}));/iy;
const COMMENT_LINE = /\n(?:%%|<!--)/g;
const TAG_NAME = /#(?:[\w/-]|(?![\^`])[\p{L}\p{N}\p{M}\p{So}\p{Sk}]|\u200d)+/uy;
const BLOCK_ID = /(?<=^|\s|\]\]|%%|-->)\^[A-Za-z\d-]+/y;
const SPACES = /\s*/y;

/** @type {InlineRule} */
export function lineBreak(state) {
  const { text, position, pending } = state;
  const from = skipBack(text, position, state.start, " ");
  const isHard = pending.endsWith("  ");
  return state.advance(position + 1, isHard ? state.excerpt.node("HardBreak", from, position + 1) : undefined);
}

/** @type {InlineRule} Before anything but punctuation, the backslash is shown, and the character starts nothing. */
export function escaped(state) {
  const [next, end] = [state.text[state.position + 1], state.position + 2];
  if (!next) return false;
  if (next === "\n") return state.emit("HardBreak", end);
  return /[!-/:-@[-`{-~]/.test(next) ? state.emit("Escape", end) : state.advance(next === " " ? end - 1 : end);
}

/** @type {HTMLTextAreaElement | undefined} */
let decoder;

/**
 * The browser knows the names. Of `&ampere;` it decodes only the start, which leaves more than two characters.
 * @param {string} name
 */
function isEntityName(name) {
  decoder ??= document.createElement("textarea");
  decoder.innerHTML = `&${name};`;
  return [...decoder.value].length <= 2;
}

/** @type {InlineRule} */
export function entity(state) {
  const found = state.match(ENTITY);
  return !!found && (!found[1] || isEntityName(found[1])) && state.emit("Entity", endOf(found));
}

/** @type {InlineRule} A stray backtick cannot reach over a line that starts a comment. */
export function codeSpan(state) {
  const { text, position, excerpt } = state;
  const after = skip(text, position, "`");
  const end = excerpt.scanner.codeEnd(position, after, true);
  if (!end || end > (excerpt.scanner.find(COMMENT_LINE, position)?.index ?? end) || end > text.length) {
    return state.pass(after);
  }
  return state.advance(end, excerpt.pair("InlineCode", "CodeMark", after - position, position, end));
}

/** @type {InlineRule} */
export function comment(state) {
  const { text, position: start } = state;
  let next = start;
  while (opensComment(text, next)) {
    const [found, end] = state.excerpt.comment(next, text.length);
    state.nodes.push(found);
    state.position = end;
    next = skip(text, end);
  }
  if (next === start) return false;
  // A line of comments alone leaves no empty line behind.
  if (!start || text[start - 1] === "\n") state.position = next + Number(text[next] === "\n");
  return true;
}

/**
 * @param {string} name
 * @param {Excerpt} excerpt
 * @param {number} width Of each mark.
 * @param {number} from
 * @param {number} to
 */
export function formula(name, excerpt, width, from, to) {
  return excerpt.pair(name, "MathsMark", width, from, to, excerpt.masked(from + width, to - width).comments);
}

/** @type {InlineRule} */
export function maths(state) {
  const { text, position, excerpt } = state;
  const [width, end] = [excerpt.text.startsWith("$$", position) ? 2 : 1, excerpt.scanner.mathsEnd(position)];
  if (!end || end > text.length || !text.slice(position + width, end - width).trim())
    return state.pass(position + width);
  return state.advance(end, formula("Maths", excerpt, width, position, end));
}

/** @type {InlineRule} */
export function tag(state) {
  const { text, position } = state;
  const found = !state.isInLink && (position === state.start || /\s/.test(text[position - 1])) && state.match(TAG_NAME);
  const end = found ? skipBack(text, endOf(found), position, "/") : position;
  return !/^(?:\/|\p{Nd}*$)/u.test(text.slice(position + 1, end)) && state.emit("Tag", end);
}

/**
 * Where the spaces and closed comments that start here end.
 * @param {Excerpt} excerpt
 * @param {number} position
 */
export function skipUnseen({ text, scanner }, position) {
  for (;;) {
    position += exec(SPACES, text, position)?.[0].length ?? 0;
    const end = opensComment(text, position) && scanner.commentEnd(position);
    if (!end) return position;
    position = end;
  }
}

/** @type {InlineRule} */
export function blockId(state) {
  const found = !state.depth && state.match(BLOCK_ID);
  return (
    !!found && skipUnseen(state.excerpt, endOf(found)) === state.text.length && state.emit("BlockId", endOf(found))
  );
}

/** @type {InlineRule} */
export function htmlTag(state) {
  const found = tagAt(state.note, state.excerpt, state.position, state.text.length, TAG);
  if (!found) return false;
  if (found.name === "a") state.isInLink = state.text[state.position + 1] !== "/";
  return state.emit("HTMLTag", found.end, found.comments);
}

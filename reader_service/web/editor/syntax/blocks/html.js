// Blocks of HTML: CommonMark's, but only of real elements, and never ended within a comment or a script.
import { elementLength } from "../elements.js";
import { EMPTIED, elementName, endTag, hides, isClosedLater, LAX_TAG, TAG, tagAt } from "../html.js";
import { opensComment } from "../scanner.js";
import { endOf, exec } from "../text.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { Note } from "../note.js" */
/** @import { BlockRule, BlockState } from "./state.js" */

const VERBATIM = /<(?:script|pre|style|textarea)(?![^\s>])/iy;
const VERBATIM_END = /<\/(?:script|pre|style|textarea)>/i;
const BLOCK_NAMES = `address article aside base blockquote body caption center col colgroup dd details dialog div dl dt
  fieldset figcaption figure footer form h[1-6] head header hr html iframe legend li link main menu nav ol optgroup
  option p param section summary table tbody td tfoot th thead title tr track ul`;
const BLOCK_TAG = new RegExp(`</?(?:${BLOCK_NAMES.replace(/\s+/g, "|")})(?=\\s|/?>|$)`, "iy");
const LONE_TAG = new RegExp(`(?:${TAG.source})\\s*$`, "iy");
const IN_BLOCK = /\\%|%%|<!--|</g;

/**
 * The last of the lines, from this one on, that neither a blank one nor the container's end parts.
 * @param {BlockState} state
 * @param {number} last
 * @param {number} end
 */
export function lastOfRun(state, last, end) {
  while (last + 1 < end && !state.isEmpty(last + 1) && !state.isOutdented(last + 1)) last++;
  return last;
}

/**
 * @param {Note} note
 * @param {Excerpt} excerpt
 */
function commentsIn(note, excerpt) {
  const { text } = excerpt;
  const comments = [];
  let [position, textStart] = [0, 0];
  const search = () => exec(IN_BLOCK, text, position);
  for (let match = search(); match; match = search()) {
    position = (opensComment(match[0], 0) && excerpt.scanner.commentEnd(match.index)) || endOf(match);
    const tag = match[0] === "<" && tagAt(note, excerpt, match.index, text.length, LAX_TAG);
    if (!tag) continue;
    comments.push(excerpt.masked(textStart, match.index).comments, tag.comments);
    position = textStart = tag.end;
  }
  return [...comments, excerpt.masked(textStart, text.length).comments].flat();
}

/**
 * Takes these lines, and further ones if a comment or a script is open on the last.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} last
 */
export function readHtml(state, start, last) {
  const { note, text, scanner } = state;
  let position = state.line(start).start;
  const search = () => exec(IN_BLOCK, text, position, note.lineEnd(last));
  for (let match = search(); match; match = search()) {
    position = (opensComment(match[0], 0) && scanner.commentEnd(match.index)) || endOf(match);
    const name = match[0] === "<" && text[position] !== "/" ? elementName(note, text, match.index) : "";
    const closing = EMPTIED.has(name) && scanner.find(endTag(name), position);
    if (closing) position = endOf(closing);
    if (position > note.lineEnd(last)) last = lastOfRun(state, note.lineAt(position), state.limit);
  }
  const excerpt = state.excerpt(state.line(start).start, state.line(last).end);
  return state.take("HTMLBlock", start, last, commentsIn(note, excerpt));
}

/**
 * A hidden element takes in the blocks up to its end tag, or they would look as if they were published.
 * @param {BlockState} state
 * @param {number} start
 * @param {number} end
 */
function readElement(state, start, end) {
  const [block, tag] = [readHtml(state, start, lastOfRun(state, start, end)), state.match(LAX_TAG, start)];
  const closedAt = tag && hides(tag[0]) ? tag.index + state.note.ask(elementLength, "", tag.index) : 0;
  const last = state.note.lineAt(closedAt);
  if (closedAt <= block.to || last >= end) return block;
  const inside = state.blocks(state.next, lastOfRun(state, last, end) + 1, {});
  return { ...block, name: "ForeignBlock", to: inside.at(-1)?.to ?? block.to, children: [] };
}

/** @type {BlockRule} */
export function htmlBlock(state, start, end, within) {
  const [{ note }, from] = [state, state.line(start).start];
  const name = elementName(note, state.text, from);
  // CommonMark would give the rest of the note to one of these that is never closed.
  const isLeftOpen = (EMPTIED.has(name) || name === "pre") && !note.ask(isClosedLater, name, from);
  if (!name || isLeftOpen || state.isCode(start)) return null;
  if (state.match(VERBATIM, start)) {
    return () => {
      let last = start;
      /** @param {number} line */
      const isInside = (line) => line < end && (state.isEmpty(line) || !state.isOutdented(line));
      while (!VERBATIM_END.test(state.content(last)) && isInside(last + 1)) last++;
      return readHtml(state, start, last);
    };
  }
  const isBlock = state.match(BLOCK_TAG, start) || (!within && state.match(LONE_TAG, start));
  return isBlock ? () => readElement(state, start, end) : null;
}

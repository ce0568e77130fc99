// `[label](destination "title")`, `[label][name]`, the same as images, `[^name]` and `^[an inline note]`.
import { definitionName, isDefined } from "../note.js";
import { endOf } from "../text.js";
import { bracketAt } from "./brackets.js";

/** @import { Excerpt } from "../excerpt.js" */
/** @import { Bracket } from "./brackets.js" */
/** @import { InlineRule } from "./state.js" */

const FOOTNOTE = /\[\^([^[\]\s][^[\]\n]*)\]/y;

/**
 * @param {Excerpt} excerpt
 * @param {Bracket} bracket
 */
function afterLabel(excerpt, { closedAt, end, tail }) {
  const { text } = excerpt;
  if (!tail) return end > closedAt + 1 ? [excerpt.node("LinkLabel", text.indexOf("[", closedAt), end)] : [];
  const { url, title } = tail;
  return [
    excerpt.node("LinkMark", closedAt + 1, closedAt + 2),
    ...(url[0] < url[1] ? [excerpt.literal("URL", ...url, Number(text[url[0]] === "<"))] : []),
    ...(title[0] < title[1] ? [excerpt.literal("LinkTitle", ...title, 1)] : []),
    excerpt.node("LinkMark", end - 1, end),
  ];
}

/** @type {InlineRule} */
export function link(state) {
  const { excerpt, position } = state;
  const isImage = state.text[position] === "!";
  const start = position + Number(isImage);
  const bracket = bracketAt(state, start);
  if (!bracket?.isLink) return false;
  return state.emit(isImage ? "Image" : "Link", bracket.end, [
    excerpt.node("LinkMark", position, start + 1),
    ...state.within(start + 1, bracket.closedAt, true),
    excerpt.node("LinkMark", bracket.closedAt, bracket.closedAt + 1),
    ...afterLabel(excerpt, bracket),
  ]);
}

/** @type {InlineRule} */
export function footnoteReference(state) {
  const found = state.match(FOOTNOTE);
  if (!found || !state.note.ask(isDefined, definitionName("footnote", found[1]))) return false;
  return state.emit("FootnoteReference", endOf(found));
}

/** @type {InlineRule} */
export function inlineFootnote(state) {
  const { excerpt, position } = state;
  const bracket = bracketAt(state, position + 1);
  if (!bracket || bracket.isLink || bracket.closedAt === position + 2) return false;
  return state.emit("InlineFootnote", bracket.end, [
    excerpt.node("FootnoteMark", position, position + 2),
    ...state.within(position + 2, bracket.closedAt, false),
    excerpt.node("FootnoteMark", bracket.closedAt, bracket.end),
  ]);
}

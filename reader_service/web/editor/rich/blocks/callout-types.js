// The kinds of callout, as in site_builder/markdown/rules/callout.py.
import { say } from "../../context.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Row } from "./rows.js" */

/** @type {Record<string, string[]>} With their other names. */
export const TYPES = {
  note: [],
  abstract: ["summary", "tldr"],
  info: [],
  todo: [],
  tip: ["hint", "important"],
  success: ["check", "done"],
  question: ["help", "faq"],
  warning: ["caution", "attention"],
  failure: ["fail", "missing"],
  danger: ["error"],
  bug: [],
  example: [],
  quote: ["cite"],
};

/** @param {string} mark Such as `[!tip|wide]-`. */
export function readCallout(mark) {
  const typed = mark.slice(2, mark.search(/[|\]]/));
  const name = typed.trim().toLowerCase();
  return {
    typed,
    type: Object.keys(TYPES).find((type) => type === name || TYPES[type].includes(name)) ?? "note",
    title: name.replaceAll("-", " ").replace(/^./u, (first) => first.toUpperCase()),
    fold: mark.slice(mark.indexOf("]") + 1),
  };
}

/**
 * What follows a new mark. A page heads a callout without a title in English, so in another language one is written.
 * @param {EditorState} state
 * @param {string} type
 */
export const titleFor = (state, type) =>
  say(state, "callout_note") === readCallout("[!note]").title ? "" : ` ${say(state, `callout_${type}`)}`;

/**
 * Whether a callout has no title of the author's own.
 * @param {EditorState} state
 * @param {Row} row
 */
export function isUntitled(state, { mark, from, to }) {
  const title = state.sliceDoc(from, to).trim();
  return !title || (!!mark && title === titleFor(state, readCallout(state.sliceDoc(mark.from, mark.to)).type).trim());
}

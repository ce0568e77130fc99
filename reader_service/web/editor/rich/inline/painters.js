// Draws styled text, and the characters that Markdown spells in another way.
import { isBlank } from "../../prefixes.js";
import { typedPunctuation } from "../guard/typing.js";
import { Words } from "../widgets.js";

/** @import { Painter } from "../feature.js" */
/** @import { Paint, Span } from "../paint.js" */

/** @param {string} spelling An escape or an entity. */
export function characterOf(spelling) {
  if (spelling[0] === "\\") return spelling.slice(1);
  // Such a document runs nothing, and the pattern of an entity leaves no room for a tag.
  return new DOMParser().parseFromString(`<body>${spelling}`, "text/html").body.textContent ?? spelling;
}

/** @type {Painter} */
const character = (node, paint) => paint.replace(node, new Words(characterOf(paint.text(node))));

/**
 * @param {string} tagName
 * @returns {Painter}
 */
const styled =
  (tagName) =>
  ({ firstChild, lastChild }, paint) => {
    if (!firstChild || !lastChild) return;
    let inner = { from: firstChild.to, to: lastChild.from };
    // Code drops one space on each side, which lets it begin or end with a backtick.
    if (tagName === "code" && /^ .*\S.* $/s.test(paint.text(inner))) inner = { from: inner.from + 1, to: inner.to - 1 };
    paint.pair({ from: firstChild.from, to: inner.from }, { from: inner.to, to: lastChild.to });
    paint.mark(inner, { tagName, class: "surface-styled", inclusive: true });
  };

/**
 * Whether the caret is in the span or at its end, where only typing puts it.
 * @param {Span} span
 * @param {Paint} paint
 */
function isBeingTyped({ from, to }, paint) {
  const { head, empty } = paint.state.selection.main;
  return empty && head > from && head <= to;
}

/** @type {Record<string, Painter>} */
export const painters = {
  Emphasis: styled("em"),
  StrongEmphasis: styled("strong"),
  Strikethrough: styled("s"),
  Highlight: styled("mark"),
  InlineCode: styled("code"),
  Escape: character,
  Entity: character,
  Tag: (node, paint) => paint.mark(node, { class: "surface-tag" }),
  HardBreak(node, paint) {
    const to = paint.state.doc.lineAt(node.from).to;
    paint.hide({ from: Math.max(node.from, to - 2), to });
  },
  BlockId(node, paint) {
    if (paint.state.field(typedPunctuation).includes(node.from) && isBeingTyped(node, paint)) {
      paint.mark(node, { class: "surface-block-id" });
      return;
    }
    const line = paint.state.doc.lineAt(node.from);
    const lead = paint.text({ from: line.from, to: node.from });
    const followsText = node.from > (node.parent?.from ?? node.from);
    // On the line after its text, it is hidden with the line break.
    if (followsText && isBlank(lead)) paint.hide({ from: line.from - 1, to: node.to });
    else if (line.text.trimEnd() === paint.text(node)) paint.hide(line, { block: true });
    else paint.hide({ from: node.from - +(lead.endsWith(" ") && (followsText || lead === " ")), to: node.to });
  },
};

// Draws images, embeds and HTML.

import { contentStart } from "../insert.js";
import { enclosing } from "../tree.js";
import { LineBreak } from "../widgets.js";
import { captionOf } from "./captions.js";
import { Piece } from "./piece.js";
import { isOpened, paintSource } from "./source.js";
import { attributesOf } from "./tag-styles.js";
import { elementsIn } from "./tags.js";

/** @import { Painter } from "../feature.js" */
/** @import { Paint, Span } from "../paint.js" */

/**
 * The text of the span as it would be typed outside its quotes and lists.
 * @param {Paint} paint
 * @param {Span} span
 */
function standingAlone({ state }, { from, to }) {
  const lines = [];
  for (let start = from; start <= to; ) {
    const end = state.doc.lineAt(start).to;
    lines.push(state.sliceDoc(start === from ? from : contentStart(state, start), Math.min(end, to)));
    start = end + 1;
  }
  return lines.join("\n");
}

/** @type {Painter} */
function paintEmbed(node, paint) {
  if (isOpened(paint, node)) return false;
  paint.replace(node, new Piece(standingAlone(paint, node), "embed", captionOf(paint.state, node).target));
  return false;
}

/** @type {Painter} */
function paintBlock(node, paint) {
  if (isOpened(paint, node)) {
    paint.lines(node, { class: "surface-html-lines" });
    paintSource(paint, node);
    return true;
  }
  paint.replace(node, new Piece(standingAlone(paint, node), "block"));
  return false;
}

/** @type {Painter} */
function paintForeign(node, paint) {
  if (isOpened(paint, node)) paintSource(paint, node);
  else paint.replace(node, new Piece(standingAlone(paint, node), "tags"));
  return false;
}

/** @type {Painter} The first tag draws all that are beside it. */
function paintTags(node, paint) {
  for (let before = node.prevSibling; before; before = before.prevSibling) if (before.name === "HTMLTag") return;
  const { parent } = node;
  if (!parent) return;
  for (const { kind, open, close } of elementsIn(paint.state, parent)) {
    const whole = { from: open.from, to: (close ?? open).to };
    const inner = { from: open.to, to: close?.from ?? parent.to };
    if (isOpened(paint, whole)) {
      paintSource(paint, whole);
    } else if (kind === "whole") {
      paint.replace(whole, new Piece(standingAlone(paint, whole), "tags"));
    } else if (kind === "break") {
      if (!enclosing(paint.state, ["TableCell"], open.from)) paint.replace(open, new LineBreak());
    } else {
      if (close) paint.pair(open, close);
      else paint.hide(open);
      if (kind === "styled")
        paint.mark(inner, { tagName: open.name, class: "surface-html-tag", attributes: attributesOf(open) });
    }
  }
}

export const painters = {
  Image: paintEmbed,
  Embed: paintEmbed,
  HTMLBlock: paintBlock,
  ForeignBlock: paintBlock,
  ForeignInline: paintForeign,
  HTMLTag: paintTags,
};

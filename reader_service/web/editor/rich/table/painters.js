// What is written otherwise in a cell than elsewhere.

import { LineBreak } from "../widgets.js";

/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Painter } from "../feature.js" */

/**
 * @param {SyntaxNode | null} node
 * @returns {boolean}
 */
const isInCell = (node) => node !== null && (node.name === "TableCell" || isInCell(node.parent));

/** @type {Record<string, Painter>} */
export const PAINTERS = {
  HTMLTag(node, paint) {
    if (/^<br\s*\/?>$/i.test(paint.text(node)) && isInCell(node)) paint.replace(node, new LineBreak());
  },
  InlineCode(node, paint) {
    for (const { index } of isInCell(node) ? paint.text(node).matchAll(/\\\|/g) : []) {
      paint.hide({ from: node.from + index, to: node.from + index + 1 });
    }
  },
};

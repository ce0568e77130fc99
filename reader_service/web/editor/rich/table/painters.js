// What is written otherwise in a cell than elsewhere.
import { WidgetType } from "@codemirror/view";

import { element } from "../elements.js";

/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Painter } from "../feature.js" */

class LineBreak extends WidgetType {
  eq() {
    return true;
  }

  get lineBreaks() {
    return 1;
  }

  toDOM() {
    return element("span", {}, element("br"));
  }
}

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

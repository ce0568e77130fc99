// Draws footnotes by their numbers.
import { EditorView } from "@codemirror/view";
import { CornerUpLeft, Trash2 } from "lucide";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { repaint } from "../painting.js";
import { enclosing } from "../tree.js";
import { goToMark, goToText, removeFootnote } from "./footnotes.js";
import { footnotesOf, labelOf } from "./numbers.js";
import { offTabOrder, Plain } from "./widgets.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Painter } from "../feature.js" */

class Mark extends Plain {
  /**
   * @param {number | undefined} number
   * @param {string} label Empty for an inline footnote, whose text stands beside it.
   */
  constructor(number, label) {
    super();
    this.number = number;
    this.label = label;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const number = this.number ?? "*";
    const dom = element("sup", { className: "surface-footnote-mark" }, `${number}`);
    if (!this.label) return dom;
    Object.assign(dom, { role: "link", ariaLabel: say(view.state, "footnote_numbered", { number }) });
    dom.addEventListener("mousedown", (event) => event.preventDefault());
    dom.addEventListener("click", () => goToText(view, this.label));
    return dom;
  }
}

class NoteNumber extends Plain {
  /** @param {number | undefined} number */
  constructor(number) {
    super();
    this.number = number;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const text = this.number ? `${this.number}.` : say(view.state, "footnote_unused");
    return element("span", { className: "surface-footnote-number" }, text);
  }

  ignoreEvent() {
    return false;
  }
}

class NoteButtons extends Plain {
  /**
   * @param {string} label Empty if no mark leads to it.
   * @param {boolean} isReadOnly
   */
  constructor(label, isReadOnly) {
    super();
    this.label = label;
    this.isReadOnly = isReadOnly;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const dom = element("span", { className: "surface-footnote-buttons" });
    const back = () => goToMark(view, this.label);
    function remove() {
      const definition = enclosing(view.state, ["FootnoteDefinition"], view.posAtDOM(dom));
      if (definition) removeFootnote(view, definition);
    }
    if (this.label) dom.append(iconButton(CornerUpLeft, say(view.state, "footnote_back"), back));
    if (!this.isReadOnly) dom.append(iconButton(Trash2, say(view.state, "footnote_delete"), remove));
    return offTabOrder(dom);
  }
}

/** @type {Record<string, Painter>} */
export const FOOTNOTE_PAINTERS = {
  FootnoteReference(node, paint) {
    const [{ definitions, numbers }, label] = [footnotesOf(paint.state), labelOf(paint.state, node)];
    if (definitions.has(label)) paint.replace(node, new Mark(numbers.get(label), label));
    return false;
  },

  InlineFootnote(node, paint) {
    const [open, close] = node.getChildren("FootnoteMark");
    paint.pair(open, close);
    paint.add(node.from, new Mark(footnotesOf(paint.state).numbers.get(node.from), ""), { side: 1 });
    paint.mark(node, { class: "surface-inline-footnote" });
  },

  FootnoteDefinition(node, paint) {
    const { state } = paint;
    const [line, mark] = [state.doc.lineAt(node.from), node.getChild("FootnoteLabel")];
    if (!mark) return;
    const [{ definitions, numbers }, label] = [footnotesOf(state), labelOf(state, mark)];
    const number = definitions.get(label)?.from === node.from ? numbers.get(label) : undefined;
    const to = line.to - state.sliceDoc(mark.to, line.to).replace(/^[ \t]/, "").length;
    paint.add(node.from, new NoteButtons(number ? label : "", state.readOnly), { side: -1 });
    paint.prefix({ from: node.from, to }, new NoteNumber(number));
    paint.lines(node, { class: "surface-footnote" });
  },
};

/** @param {EditorState} state What the drawing of footnotes depends on beyond their own blocks. */
function numbering(state) {
  const { definitions, numbers } = footnotesOf(state);
  return JSON.stringify([
    [...definitions.keys()],
    [...numbers.keys()].map((key) => (typeof key === "string" ? key : 0)),
  ]);
}

export const renumbering = EditorView.updateListener.of(({ view, state, startState }) => {
  if (numbering(state) !== numbering(startState)) view.dispatch({ effects: repaint.of(null) });
});

// An image, an embed or some HTML in the text: the server's drawing, which is chosen and deleted as a whole.
import { WidgetType } from "@codemirror/view";
import { Ellipsis } from "lucide";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { drawing } from "../painting.js";
import { Rendered } from "./widget.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Span } from "../paint.js" */

/** @typedef {Span & {piece: Piece}} Placed */

const WIDE = "div, p, table, details, section, figure, center, blockquote, pre, hr, ul, ol, dl, audio, iframe";

export class Piece extends WidgetType {
  /**
   * @param {string} markdown
   * @param {"embed" | "tags" | "block"} kind
   * @param {string} [target] What an embed names.
   */
  constructor(markdown, kind, target = "") {
    super();
    this.kind = kind;
    this.target = target;
    this.content = new Rendered(markdown, { block: kind === "block" });
  }

  /** @param {WidgetType} other */
  eq(other) {
    return other instanceof Piece && other.kind === this.kind && other.content.eq(this.content);
  }

  /** @param {EditorState} state */
  name(state) {
    return (
      this.target
        .replace(/^data:.*/s, say(state, "image"))
        .replace(/^#/, "")
        .replace(/#\^?/g, " > ") || say(state, "piece_html")
    );
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const name = this.name(view.state);
    const content = this.content.toDOM(view);
    const note = element("span", { className: "surface-piece-note" });
    const options = iconButton(Ellipsis, say(view.state, "piece_options", { name }), () => {});
    options.tabIndex = -1;
    const dom = element("span", { className: "surface-piece" }, content, note, options);

    /** @param {string} key */
    const tell = (key) => (note.textContent = key && say(view.state, key, { name }));
    const refresh = () => {
      const isMissing = this.kind === "embed" && content.querySelector(":scope > .unavailable:only-child");
      const isBlank =
        !content.textContent?.trim() &&
        !content.querySelector("img, svg, hr, input, meter, progress, video, audio, iframe");
      tell(isMissing ? "piece_missing" : isBlank ? "piece_unseen" : "");
      dom.classList.toggle("surface-piece-wide", this.kind === "block" || content.querySelector(WIDE) !== null);
    };
    refresh();
    dom.addEventListener("rendered", refresh);
    content.addEventListener("error", ({ target }) => target === content.firstChild && tell("piece_unloaded"), true);
    // Or the browser would drag a copy of the picture, or select words of the drawing.
    dom.addEventListener("mousedown", (event) => this.content.ignoreEvent(event) || event.preventDefault());
    dom.addEventListener("click", (event) => {
      if (this.content.ignoreEvent(event) && !options.contains(/** @type {Node} */ (event.target))) return;
      const position = view.posAtDOM(dom);
      const placed = piecesIn(view.state, { from: position, to: position }).find(({ from }) => from === position);
      if (placed) choose(view, placed);
    });
    return dom;
  }

  /**
   * @param {HTMLElement} dom
   * @param {EditorView} view
   * @param {this} before
   */
  updateDOM(dom, view, before) {
    if (before.kind !== this.kind || before.target !== this.target) return false;
    return this.content.updateDOM(/** @type {HTMLElement} */ (dom.firstChild), view, before.content);
  }

  /** @param {HTMLElement} dom */
  destroy(dom) {
    this.content.destroy(/** @type {HTMLElement} */ (dom.firstChild));
  }
}

/**
 * Those that touch the span.
 * @param {EditorState} state
 * @param {Span} span
 * @returns {Placed[]}
 */
export function piecesIn(state, span) {
  /** @type {Placed[]} */
  const found = [];
  state.field(drawing).hidden.between(span.from, span.to, (from, to, { spec }) => {
    if (spec.widget instanceof Piece) found.push({ from, to, piece: spec.widget });
  });
  return found;
}

/**
 * The piece that is all that shows of the span.
 * @param {EditorState} state
 * @param {Span} span
 * @returns {Placed | null}
 */
export function onlyPiece(state, span) {
  const [first, second] = piecesIn(state, span).filter(({ from, to }) => from >= span.from && to <= span.to);
  if (!first || second) return null;
  let hidden = 0;
  state.field(drawing).hidden.between(span.from, span.to, (from, to, { spec }) => {
    const isBeside = (from >= span.from && to <= first.from) || (from >= first.to && to <= span.to);
    if (isBeside && !spec.widget) hidden += to - from;
  });
  return hidden + first.to - first.from >= span.to - span.from ? first : null;
}

/**
 * @param {EditorView} view
 * @param {Span} span
 */
export function choose(view, { from, to }) {
  view.dispatch({ selection: { anchor: from, head: to }, userEvent: "select" });
  view.focus();
}

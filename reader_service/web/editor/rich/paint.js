// Collects how a part of the note is drawn, and which of its characters are markup that the author never sees.
import { BlockWrapper, Decoration } from "@codemirror/view";

/** @import { EditorState, Range } from "@codemirror/state" */
/** @import { WidgetType } from "@codemirror/view" */
/** @typedef {{from: number, to: number}} Span */
/** @typedef {Record<string, string>} Attributes */

/**
 * What a hidden range is, which decides where the caret may stand and what a deletion may take.
 * @typedef {"mark" | "open" | "close" | "prefix" | "openFence" | "closeFence" | "widget"} Role
 */

/**
 * Counted from the start of `origin`, a span stays right when the text before both changes.
 * @param {Span} span
 * @param {Span} origin
 */
const relative = ({ from, to }, origin) => ({ from: from - origin.from, to: to - origin.from });

/** A block is drawn again when the selection enters, moves in or leaves it, so a painter may look at the selection. */
export class Paint {
  /** @type {Range<Decoration>[]} */
  styles = [];
  /** @type {Range<Decoration>[]} Each has a `role` in its spec, and one of two has a `partner`. */
  hidden = [];
  /** @type {Range<BlockWrapper>[]} */
  wrappers = [];

  /**
   * @param {EditorState} state
   * @param {Span} span The lines being drawn, which may be some items of a list. What is painted outside is dropped.
   */
  constructor(state, span) {
    this.state = state;
    this.span = span;
  }

  /** @param {Span} span */
  text({ from, to }) {
    return this.state.sliceDoc(from, to);
  }

  /**
   * Markup that stands alone, such as a backslash. As a block it is whole lines, which the caret passes over.
   * @param {Span} span
   * @param {{block?: boolean}} [options]
   */
  hide(span, options) {
    this.#replace(span, "mark", options);
  }

  /**
   * Marks around text in a line, which stay or go together.
   * @param {Span} open
   * @param {Span} close
   */
  pair(open, close) {
    this.#replace(open, "open", { partner: relative(close, open) });
    this.#replace(close, "close", { partner: relative(open, close) });
  }

  /**
   * Markup that begins a line, such as `# ` or `> - `. The caret stands only after it.
   * @param {Span} span
   * @param {WidgetType} [widget]
   */
  prefix(span, widget) {
    this.#replace(span, "prefix", { widget });
  }

  /**
   * The first and last lines of a box, which stay or go together. The caret stands only on the lines between.
   * @param {Span} open
   * @param {Span | null} close
   * @param {WidgetType} [heading] Drawn in place of the first line.
   */
  fences(open, close, heading) {
    const [first, last] = [this.state.doc.lineAt(open.from), close && this.state.doc.lineAt(close.from)];
    this.#replace(first, "openFence", { block: true, widget: heading, partner: last && relative(last, first) });
    if (last) this.#replace(last, "closeFence", { block: true, partner: relative(first, last) });
  }

  /**
   * Draws a widget in place of the span, which is then passed and deleted as one character.
   * @param {Span} span
   * @param {WidgetType} widget
   * @param {{block?: boolean}} [options]
   */
  replace(span, widget, options) {
    this.#replace(span, "widget", { widget, ...options });
  }

  /**
   * Draws a widget that stands for no text.
   * @param {number} position
   * @param {WidgetType} widget
   * @param {{block?: boolean, side?: number}} [options]
   */
  add(position, widget, options) {
    this.styles.push(Decoration.widget({ widget, ...options }).range(position));
  }

  /**
   * @param {Span} span
   * @param {Parameters<typeof Decoration.mark>[0]} spec
   */
  mark({ from, to }, spec) {
    if (from < to) this.styles.push(Decoration.mark(spec).range(from, to));
  }

  /**
   * @param {Span} span
   * @param {Attributes} attributes For each line that the span touches.
   */
  lines({ from, to }, attributes) {
    const [{ doc }, style] = [this.state, Decoration.line({ attributes })];
    const last = doc.lineAt(to).number;
    for (let number = doc.lineAt(from).number; number <= last; number++) {
      this.styles.push(style.range(doc.line(number).from));
    }
  }

  /**
   * Puts the lines that the span touches into one element.
   * @param {Span} span
   * @param {Attributes} attributes
   */
  wrap({ from, to }, attributes) {
    const { doc } = this.state;
    this.wrappers.push(
      BlockWrapper.create({ tagName: "div", attributes }).range(doc.lineAt(from).from, doc.lineAt(to).to),
    );
  }

  /**
   * @param {Span} span
   * @param {Role} role
   * @param {Parameters<typeof Decoration.replace>[0]} [spec]
   */
  #replace({ from, to }, role, spec) {
    if (from < to) this.hidden.push(Decoration.replace({ ...spec, role }).range(from, to));
  }
}

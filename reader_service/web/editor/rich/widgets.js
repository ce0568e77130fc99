// The small widgets that several features draw.
import { WidgetType } from "@codemirror/view";

import { element } from "./elements.js";

/** Text that stands for other characters in the note. */
export class Words extends WidgetType {
  /**
   * @param {string} text
   * @param {string} [className]
   */
  constructor(text, className = "") {
    super();
    this.text = text;
    this.className = className;
  }

  /** @param {Words} other */
  eq(other) {
    return other.text === this.text && other.className === this.className;
  }

  toDOM() {
    return element("span", { className: this.className }, this.text);
  }

  ignoreEvent() {
    return false;
  }
}

export class LineBreak extends WidgetType {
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

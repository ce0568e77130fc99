// The colours and fonts that a tag's attributes give its text, taken from the server's cleaned copy of the tag.
import { ViewPlugin } from "@codemirror/view";

import { element } from "../elements.js";
import { repaint } from "../painting.js";
import { excerptsOf, forget } from "./excerpts.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Attributes } from "../paint.js" */
/** @import { Tag } from "./tags.js" */

const OF_LOOKS = ["style", "color", "face", "size", "title", "dir", "lang"];
const UNSTYLED = "data-unstyled";
const SETTLE_MS = 30;

/** @type {Map<string, Attributes>} */
const cleaned = new Map();

/**
 * Until the server has answered, the element is only marked as waiting.
 * @param {Tag} tag
 * @returns {Attributes}
 */
export function attributesOf({ name, text }) {
  const sample = `${text.replace(/\n[\s>]*(?=.)/g, " ")}x</${name}>`;
  return /=/.test(text) ? (cleaned.get(sample) ?? { [UNSTYLED]: sample }) : {};
}

/** @param {string | null} html */
function looksOf(html) {
  const found = element("template", { innerHTML: html ?? "" }).content.querySelector(":not(p)");
  return Object.fromEntries(
    OF_LOOKS.flatMap((name) => (found?.hasAttribute(name) ? [[name, found.getAttribute(name) ?? ""]] : [])),
  );
}

export const tagStyles = ViewPlugin.fromClass(
  class {
    /** @type {Set<Element>} */
    waiting = new Set();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    timer;

    /** @param {EditorView} view */
    constructor(view) {
      queueMicrotask(() => this.docViewUpdate(view));
    }

    /** @param {EditorView} view */
    docViewUpdate(view) {
      const now = new Set(view.contentDOM.querySelectorAll(`[${UNSTYLED}]`));
      for (const each of this.waiting) if (!now.has(each)) forget(each);
      for (const each of now) {
        const markdown = each.getAttribute(UNSTYLED) ?? "";
        /** @param {string | null} html */
        const show = (html) => {
          cleaned.set(markdown, looksOf(html));
          this.redraw(view);
        };
        if (!this.waiting.has(each)) excerptsOf(view.state)?.watch(each, { markdown, show, fail() {} });
      }
      this.waiting = now;
    }

    /** @param {EditorView} view */
    redraw(view) {
      clearTimeout(this.timer);
      this.timer = setTimeout(
        () => (view.compositionStarted ? this.redraw(view) : view.dispatch({ effects: repaint.of(null) })),
        SETTLE_MS,
      );
    }

    destroy() {
      clearTimeout(this.timer);
    }
  },
);

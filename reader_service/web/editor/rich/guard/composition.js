// An input method must be left alone while it composes, so the marks around its word are mended when it has finished.
import { ViewPlugin } from "@codemirror/view";

import { repaint } from "../painting.js";
import { listed, mend } from "./edits.js";
import { markupIn } from "./markup.js";

/** @import { ChangeSet, EditorState } from "@codemirror/state" */
/** @import { EditorView, ViewUpdate } from "@codemirror/view" */

// Not every keyboard tells the page when a composition ends.
const POLL_MS = 100;

class Composition {
  /** @type {{state: EditorState, changes: ChangeSet} | null} The note before the composition, and what it did. */
  composed = null;
  timer = 0;

  /** @param {EditorView} view */
  constructor(view) {
    this.view = view;
  }

  /** @param {ViewUpdate} update */
  update({ transactions }) {
    for (const transaction of transactions) {
      if (!transaction.docChanged) continue;
      const { startState, changes, effects } = transaction;
      if (!transaction.isUserEvent("input.type.compose") || effects.some((effect) => effect.is(repaint)))
        this.composed = null;
      else if (this.composed) this.composed.changes = this.composed.changes.compose(changes);
      else this.composed = { state: startState, changes };
    }
    if (this.composed) this.timer ||= window.setInterval(() => this.finish(), POLL_MS);
  }

  finish() {
    const { view, composed } = this;
    if (view.composing) return;
    this.destroy();
    if (!composed) return;
    const { state, changes } = composed;
    const [change, ...others] = listed(changes);
    const better = change && !others.length ? mend(state, change, "type") : null;
    const { from, to } = view.state.selection.main;
    if (!better) return view.dispatch({ effects: repaint.of({ from, to }) });
    const isRight = better.changes.apply(state.doc).eq(view.state.doc);
    const { head } = better.selection.main;
    view.dispatch({
      changes: isRight ? [] : changes.invert(state.doc).compose(better.changes),
      selection: better.selection,
      effects: [...better.effects, repaint.of({ from: head, to: head })],
      userEvent: "input.type.compose",
      filter: false,
    });
  }

  destroy() {
    window.clearInterval(this.timer);
    [this.timer, this.composed] = [0, null];
  }
}

export const composition = ViewPlugin.fromClass(Composition, {
  eventObservers: {
    // The browser would take the hidden markup in a selection away with it.
    compositionstart(_event, view) {
      const { from, to, empty } = view.state.selection.main;
      if (empty || view.state.readOnly || !markupIn(view.state, from, to).length) return;
      const removal = mend(view.state, { from, to, insert: "" }, "other");
      if (removal) view.dispatch({ ...removal, userEvent: "delete.selection", filter: false });
    },
    // The editor reads the last of the composed text in a microtask of its own, which must come first.
    compositionend() {
      queueMicrotask(() => queueMicrotask(() => this.finish()));
    },
  },
});

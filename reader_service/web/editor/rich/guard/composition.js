// An input method must be left alone while it composes, so the marks around its word are mended when it has finished.
import { ViewPlugin } from "@codemirror/view";

import { listed } from "../../changes.js";
import { repaint } from "../painting.js";
import { mend } from "./edits.js";
import { markupIn, pastUnseen } from "./markup.js";
import { setPending, stylesAt } from "./typing.js";

/** @import { ChangeSet, EditorState } from "@codemirror/state" */
/** @import { EditorView, ViewUpdate } from "@codemirror/view" */
/** @import { Edit } from "./edits.js" */

// Not every keyboard tells the page when a composition ends.
const POLL_MS = 100;

/**
 * Makes a change a part of the last step in the history, which the name of its event does.
 * @param {EditorView} view
 * @param {Edit} edit
 */
export function amend(view, { changes, selection, effects }) {
  const { from, to } = selection.main;
  const all = [...effects, repaint.of({ from, to })];
  view.dispatch({ changes, selection, effects: all, userEvent: "input.type.compose", filter: false });
}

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
    amend(view, {
      ...better,
      changes: isRight ? view.state.changes() : changes.invert(state.doc).compose(better.changes),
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
      const kinds = stylesAt(view.state, pastUnseen(view.state, from, true));
      if (removal)
        view.dispatch({
          ...removal,
          effects: setPending.of({ kinds, resumes: true }),
          userEvent: "delete.selection",
          filter: false,
        });
    },
    // The editor reads the last of the composed text in a microtask of its own, which must come first.
    compositionend() {
      queueMicrotask(() => queueMicrotask(() => this.finish()));
    },
  },
});

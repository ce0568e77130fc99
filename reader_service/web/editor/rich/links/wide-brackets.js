// A Chinese keyboard types 【 for [, so a name in two of them is a link.
import { EditorView } from "@codemirror/view";

import { enclosing } from "../tree.js";

const TYPED = /【【([^【】[\]\n]{1,200})】】$/;
const LITERAL = ["FencedCode", "CodeBlock", "InlineCode", "MathsBlock", "Maths", "HTMLBlock"];

/** @param {EditorView} view */
function narrow(view) {
  const { state } = view;
  const { head } = state.selection.main;
  const typed = TYPED.exec(state.sliceDoc(state.doc.lineAt(head).from, head));
  if (!typed || view.composing || enclosing(state, LITERAL, head - 1)) return;
  const changes = { from: head - typed[0].length, to: head, insert: `[[${typed[1]}]]` };
  view.dispatch({ changes, selection: { anchor: head }, userEvent: "control" });
}

export const wideBrackets = [
  EditorView.updateListener.of(({ view, transactions }) => {
    if (transactions.some((one) => one.docChanged && one.isUserEvent("input.type"))) narrow(view);
  }),
  // The editor reads the end of a composition only after this event.
  EditorView.domEventObservers({ compositionend: (_event, view) => void setTimeout(narrow, 0, view) }),
];

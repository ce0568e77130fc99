// Gives the editor a text that was written elsewhere.

/** @import { EditorView } from "@codemirror/view" */

/**
 * @param {EditorView} view
 * @param {string} text
 */
export function replaceText(view, text) {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, filter: false });
}

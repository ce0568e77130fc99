// Completes a link to a note or a heading after `[[`, in both views.
import { context } from "./context.js";

/** @import { Completion, CompletionSource } from "@codemirror/autocomplete" */
/** @import { EditorState } from "@codemirror/state" */
/** @typedef {{label: string, detail: string, link: string}} Page */

// A Chinese keyboard types 【 for [, and some add the 】 at once.
const OPEN_LINK = /(?:\[\[|【【)([^[\]】|\n]{0,200})$/;
const REST_OF_LINK = /^(?:[^[\]|\n]*\]\]|】】?)/;
const REST_BEFORE_LABEL = /^[^[\]|\n]*(?=\|[^[\]\n]*\]\])/;

/**
 * @param {EditorState} state
 * @param {string} query
 * @returns {Promise<Page[]>}
 */
export async function findPages(state, query) {
  const markdown = query.startsWith("#") ? state.doc.toString() : "";
  return (await state.facet(context).service.ask("completions", { query, markdown }))?.completions ?? [];
}

/**
 * @param {Page} page
 * @returns {Completion}
 */
function option({ label, detail, link }) {
  return {
    label,
    detail,
    apply(view, _option, from, to) {
      const after = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
      const beforeLabel = REST_BEFORE_LABEL.exec(after);
      const insert = beforeLabel ? `[[${link.split("|")[0]}` : `[[${link}]]`;
      const changes = { from: from - 2, to: to + ((beforeLabel ?? REST_OF_LINK.exec(after))?.[0].length ?? 0), insert };
      view.dispatch({ changes, selection: { anchor: changes.from + insert.length }, userEvent: "input.complete" });
    },
  };
}

/** @type {CompletionSource} */
export async function completeLink({ state, pos }) {
  const query = OPEN_LINK.exec(state.sliceDoc(state.doc.lineAt(pos).from, pos))?.[1];
  if (query === undefined) return null;
  return { from: pos - query.length, options: (await findPages(state, query)).map(option), filter: false };
}

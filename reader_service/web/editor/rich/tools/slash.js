// The menu that `/` opens, which narrows as the author types.
import { completionStatus } from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { context, say } from "../../context.js";
import { enclosing } from "../tree.js";
import { isUsable, use } from "./use.js";

/** @import { CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Control, Feature } from "../feature.js" */

// A Chinese keyboard types 、 on the key for /. No sentence starts with one.
const QUERY =
  /(?:(?<=^|[\s|。，：；！？])[/／]|(?<=^[\s>]*(?:(?:[-*+]|\d+[.)]) (?:\[.\] )?)?)、)([\p{L}\d][\p{L}\d ']{0,24})?$/u;
const LITERAL = [
  "FencedCode",
  "CodeBlock",
  "InlineCode",
  "MathsBlock",
  "Maths",
  "HTMLBlock",
  "CommentBlock",
  "Comment",
];
const LOOK_BACK = 200;

/**
 * The controls that match what follows the `/` before the caret, the best first.
 * @param {EditorState} state
 * @param {Control[]} controls
 */
function offered(state, controls) {
  const { head, empty } = state.selection.main;
  const typed = empty && QUERY.exec(state.sliceDoc(Math.max(state.doc.lineAt(head).from, head - LOOK_BACK), head));
  const from = typed ? head - typed[0].length : head;
  if (!typed || enclosing(state, LITERAL, from + 1)) return { from, found: [] };
  // An input method shows pinyin with an apostrophe between syllables.
  const query = (typed[1] ?? "").toLowerCase().replaceAll("'", "");
  const { words } = state.facet(context);
  /** @param {Control} control */
  function rank({ id }) {
    const [name, others] = [say(state, id).toLowerCase(), words[`surface_also_${id}`].split(", ")];
    const starts = others.some((other) => other.startsWith(query));
    const hasWord = new RegExp(`(?<![a-z])${query}`, "u").test(name);
    return [name === query || others.includes(query), name.startsWith(query), starts, hasWord].indexOf(true);
  }
  const found = controls.filter((control) => isUsable(state, control) && rank(control) >= 0);
  return { from, found: found.sort((one, other) => rank(one) - rank(other)) };
}

/**
 * @param {EditorView} view
 * @param {number} from
 * @param {Control} control
 */
function choose(view, from, control) {
  view.dispatch({ changes: { from, to: view.state.selection.main.head }, userEvent: "delete.backward" });
  return use(view, control);
}

/**
 * @param {Control[]} controls
 * @returns {Feature}
 */
export function slashMenu(controls) {
  /**
   * @param {CompletionContext} context
   * @returns {CompletionResult | null}
   */
  function complete({ state }) {
    const { from, found } = offered(state, controls);
    const options = found.map((control) => ({
      label: say(state, control.id),
      icon: control.icon,
      apply: (/** @type {EditorView} */ view) => choose(view, from, control),
    }));
    return found.length ? { from, options, filter: false, update: (_result, _from, _to, now) => complete(now) } : null;
  }

  /**
   * A quick typist presses Enter before the menu is drawn.
   * @param {EditorView} view
   */
  function chooseEarly(view) {
    const { from, found } = offered(view.state, controls);
    return completionStatus(view.state) === "pending" && found.length > 0 && choose(view, from, found[0]);
  }

  return { completions: [complete], extension: Prec.highest(keymap.of([{ key: "Enter", run: chooseEarly }])) };
}

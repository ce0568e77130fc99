// Finds the note's frontmatter, and writes to it.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { Annotation } from "@codemirror/state";

/** @import { AnnotationType, EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */

/**
 * @typedef {object} Frontmatter
 * @property {number} from The start of the lines between its two rules.
 * @property {number} to Their end.
 * @property {number} end The end of the second rule.
 * @property {number} body The start of the line after that, or `end` if there is none.
 */

/** @type {AnnotationType<boolean>} */
export const fromForm = Annotation.define();

/**
 * @param {EditorState} state
 * @returns {Frontmatter | null}
 */
export function frontmatterOf(state) {
  const node = syntaxTree(state).topNode.firstChild;
  const marks = node?.name === "Frontmatter" ? node.getChildren("FrontmatterMark") : [];
  if (marks.length < 2) return null;
  const [open, close] = marks.map(({ from }) => state.doc.lineAt(from));
  return { from: open.to + 1, to: close.from, end: close.to, body: Math.min(close.to + 1, state.doc.length) };
}

/** @param {EditorState} state */
export function yamlOf(state) {
  const found = frontmatterOf(state);
  return found ? state.sliceDoc(found.from, found.to) : "";
}

/**
 * The one stretch of `old` whose replacement gives `now`.
 * @param {string} old
 * @param {string} now
 * @param {number} [caret] In `now`. The change ends no sooner, which tells a typed letter from the same one beside it.
 */
export function difference(old, now, caret = 0) {
  let [from, tail] = [0, 0];
  while (tail < Math.min(old.length, now.length - caret) && old.at(-tail - 1) === now.at(-tail - 1)) tail++;
  while (from + tail < Math.min(old.length, now.length) && old[from] === now[from]) from++;
  return { from, to: old.length - tail, insert: now.slice(from, now.length - tail) };
}

/**
 * Refuses lines that would not all be read as frontmatter, since they would then be published as text.
 * @param {EditorView} view
 * @param {string} yaml
 * @param {boolean} isTyped Keys in a row make one step to undo.
 */
export function writeYaml(view, yaml, isTyped) {
  const { state } = view;
  const found = frontmatterOf(state);
  if (!found || state.readOnly) return false;
  const { from, to, insert } = difference(yamlOf(state), yaml);
  if (from === to && !insert) return true;
  const transaction = state.update({
    changes: { from: found.from + from, to: found.from + to, insert },
    annotations: isTyped ? [fromForm.of(true)] : [fromForm.of(true), isolateHistory.of("full")],
    userEvent: isTyped ? undefined : "control",
  });
  if (frontmatterOf(transaction.state)?.to !== found.from + yaml.length) return false;
  view.dispatch(transaction);
  return true;
}

/** @param {EditorView} view */
export function addFrontmatter(view) {
  view.dispatch({ changes: { from: 0, insert: "---\n---\n" }, annotations: fromForm.of(true), userEvent: "control" });
}

/**
 * Its comments go too: between two rules and with no property, they would be published as headings.
 * @param {EditorView} view
 */
export function removeFrontmatter(view) {
  const found = frontmatterOf(view.state);
  if (!found || view.state.readOnly) return;
  const annotations = [fromForm.of(true), isolateHistory.of("full")];
  view.dispatch({ changes: { from: 0, to: found.body }, annotations, userEvent: "control" });
}

// Puts a new block into the note, with the blank lines that keep it apart from its neighbours.
import { topBlock } from "./tree.js";

/** @import { EditorView } from "@codemirror/view" */

/**
 * On an empty line the block takes its place. Anywhere else it follows the block that the caret is in.
 * @param {EditorView} view
 * @param {string} before The block's text up to the caret.
 * @param {string} [after] The rest of it.
 */
export function insertBlock(view, before, after = "") {
  const { doc, selection } = view.state;
  const line = doc.lineAt(topBlock(view.state, selection.main.head)?.to ?? selection.main.head);
  /** @param {number} number */
  const hasText = (number) => number >= 1 && number <= doc.lines && doc.line(number).text.trim() !== "";
  const isEmpty = !hasText(line.number);
  const lead = isEmpty ? (hasText(line.number - 1) ? "\n" : "") : "\n\n";
  const tail = hasText(line.number + 1) || line.number === doc.lines ? "\n" : "";
  const from = isEmpty ? line.from : line.to;
  view.dispatch({
    changes: { from, to: line.to, insert: lead + before + after + tail },
    selection: { anchor: from + lead.length + before.length },
    scrollIntoView: true,
    userEvent: "control",
  });
}

// Puts in a rule, with an empty paragraph to go on in.
import { blockInsertion } from "../insert.js";
import { isEmpty, rowAt } from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */

/** @param {EditorState} state */
export function insertRule(state) {
  const row = rowAt(state);
  // On a note's first line, dashes would open its properties.
  return blockInsertion(
    state,
    `${row.line.number === 1 && isEmpty(row) && row.kind !== "title" ? "***" : "---"}\n\n`,
    "",
  );
}

// Markup is never in sight, so the author cannot look after it. The guard does, by the roles that painters give it.
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import { copyLines } from "../blocks/cutting.js";
import { placeCaret } from "./caret.js";
import { composition } from "./composition.js";
import { copyOf } from "./copy.js";
import { guardEdits, guardLineMoves } from "./edits.js";
import { keys } from "./keys.js";
import { pending, typedPunctuation } from "./typing.js";

export const guard = [
  pending,
  typedPunctuation,
  // Filters run from the last to the first.
  EditorState.transactionFilter.of(placeCaret),
  EditorState.transactionFilter.of(guardEdits),
  Prec.lowest(EditorState.transactionFilter.of(guardLineMoves)),
  EditorView.clipboardOutputFilter.of((text, state) => {
    const { main } = state.selection;
    if (main.empty || text !== state.sliceDoc(main.from, main.to)) return text;
    return (text.includes("\n") && copyLines(state)) || copyOf(state, main);
  }),
  composition,
  keymap.of(keys),
];

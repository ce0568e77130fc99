// Bold, italic and the other styles: for the selection, or else for what is typed next.
import { EditorSelection } from "@codemirror/state";
import { Bold, Code, Highlighter, Italic, Strikethrough } from "lucide";

import { setPending, stylesAtCaret } from "../guard/typing.js";
import { enclosing } from "../tree.js";
import { isStyled, restyle } from "./restyle.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Control } from "../feature.js" */

const UNSTYLED_BLOCKS = [
  "FencedCode",
  "CodeBlock",
  "CommentBlock",
  "MathsBlock",
  "HTMLBlock",
  "ForeignBlock",
  "Frontmatter",
];

/** @param {EditorState} state */
function takesStyles(state) {
  const { from, to } = state.selection.main;
  const block = enclosing(state, UNSTYLED_BLOCKS, from);
  const span = enclosing(state, ["Comment", "Maths", ...(from === to ? ["Wikilink"] : [])], from);
  return !(block && block.to >= to) && !(span && span.from < from && span.to > to);
}

/**
 * @param {EditorView} view
 * @param {string} kind
 */
function toggle(view, kind) {
  const { state } = view;
  const { from, to, empty, anchor } = state.selection.main;
  if (empty) {
    const now = stylesAtCaret(state);
    const kinds = now.includes(kind) ? now.filter((other) => other !== kind) : [...now, kind];
    view.dispatch({ effects: setPending.of({ kinds }) });
    return;
  }
  const changes = state.changes(restyle(state, kind));
  const [start, end] = [changes.mapPos(from, 1), changes.mapPos(to, -1)];
  const selection = anchor === from ? EditorSelection.single(start, end) : EditorSelection.single(end, start);
  view.dispatch({ changes, selection, userEvent: "control" });
}

/** @type {Control[]} */
export const controls = [
  { id: "bold", icon: Bold, key: "Mod-b", kind: "StrongEmphasis" },
  { id: "italic", icon: Italic, key: "Mod-i", kind: "Emphasis" },
  { id: "strike", icon: Strikethrough, key: "Mod-Shift-x", kind: "Strikethrough" },
  { id: "highlight", icon: Highlighter, key: "Mod-Shift-h", kind: "Highlight" },
  { id: "code", icon: Code, key: "Mod-e", kind: "InlineCode" },
].map(({ kind, ...control }) => ({
  ...control,
  run: (view) => toggle(view, kind),
  active: (state) => (state.selection.main.empty ? stylesAtCaret(state).includes(kind) : isStyled(state, kind)),
  enabled: takesStyles,
}));

// The note as Markdown. Its grammar only colours the text, and nothing is typed for the user.
import { autocompletion } from "@codemirror/autocomplete";
import { insertNewline } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { completeLink } from "./completion.js";

/** @import { Extension } from "@codemirror/state" */

const COLOURS = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], color: "var(--note-strong)", fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--note-accent)" },
  { tag: [tags.monospace, tags.propertyName], color: "var(--note-cyan)" },
  { tag: [tags.processingInstruction, tags.meta, tags.comment, tags.contentSeparator], color: "var(--note-muted)" },
]);

/**
 * Unlike the default for Enter, `insertNewline` does not indent. Nor does it check that it may write.
 * @param {EditorView} view
 */
const newLine = (view) => view.state.readOnly || insertNewline(view);

/**
 * @param {Record<string, string>} words
 * @returns {Extension}
 */
export function sourceView(words) {
  return [
    EditorView.editorAttributes.of({ class: "surface-source" }),
    EditorView.contentAttributes.of({ "aria-label": words.surface_source_view }),
    lineNumbers(),
    placeholder(words.surface_source_placeholder),
    syntaxHighlighting(COLOURS),
    autocompletion({ override: [completeLink], icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Enter", run: newLine, shift: newLine }]),
  ];
}

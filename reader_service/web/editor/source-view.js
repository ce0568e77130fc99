// The note as Markdown, in CodeMirror. Its grammar only colours the text, and nothing is typed for the user.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
import { markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

import { filesOf, withLineFeeds } from "./clipboard.js";
import { completedLink, linkQuery } from "./service.js";

const COLOURS = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], color: "var(--note-strong)", fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--note-accent)" },
  { tag: [tags.monospace, tags.propertyName], color: "var(--note-cyan)" },
  { tag: [tags.processingInstruction, tags.meta, tags.comment, tags.contentSeparator], color: "var(--note-muted)" },
]);
// Unlike the default for Enter, it does not indent. Nor does it check that it may write.
const newLine = (view) => view.state.readOnly || insertNewline(view);
const KEYS = [
  { key: "Enter", run: newLine, shift: newLine },
  { key: "Tab", run: acceptCompletion },
  ...defaultKeymap,
  ...historyKeymap,
];

function linkCompletion(service) {
  const apply = (found) => (view, _option, from, to) => {
    const { text, replaces } = completedLink(found, view.state.sliceDoc(to, view.state.doc.lineAt(to).to));
    const changes = { from, to: to + replaces, insert: text };
    view.dispatch({ changes, selection: { anchor: from + text.length }, userEvent: "input.complete" });
  };
  async function source({ state, pos }) {
    const query = linkQuery(state.sliceDoc(state.doc.lineAt(pos).from, pos));
    if (query === undefined) return null;
    const found = await service.completions(query);
    const options = found.map((one) => ({ label: one.label, detail: one.detail, apply: apply(one) }));
    return { from: pos - query.length, options, filter: false };
  }
  return autocompletion({ override: [source], icons: false, interactionDelay: 0 });
}

function fileHandlers(onFiles) {
  function take(transfer, view, position) {
    const files = view.state.readOnly ? [] : filesOf(transfer);
    if (!files.length) return false;
    if (position !== null) view.dispatch({ selection: { anchor: position } });
    onFiles(files);
    return true;
  }
  return EditorView.domEventHandlers({
    paste: (event, view) => take(event.clipboardData, view, null),
    drop: (event, view) => take(event.dataTransfer, view, view.posAtCoords({ x: event.clientX, y: event.clientY })),
  });
}

export function createSourceView(holder, text, { words, service, onChange, onFiles }) {
  const access = new Compartment();
  let hasCaret = false;
  const view = new EditorView({
    parent: holder,
    doc: text,
    extensions: [
      // Or a stray carriage return would become a line feed.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of(withLineFeeds),
      EditorState.phrases.of({ Completions: words.surface_suggestions }),
      EditorView.contentAttributes.of({ "aria-label": words.surface_source_view }),
      EditorView.lineWrapping,
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      EditorView.updateListener.of((update) => (hasCaret ||= update.selectionSet || update.view.hasFocus)),
      access.of([]),
      history(),
      lineNumbers(),
      placeholder(words.surface_placeholder),
      yamlFrontmatter({ content: markdownLanguage }),
      syntaxHighlighting(COLOURS),
      linkCompletion(service),
      fileHandlers(onFiles),
      keymap.of(KEYS),
    ],
  });
  const lineAt = (number) => view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));

  /** Until the author has put the caret somewhere, it is before the properties, where any text would undo them. */
  function insert(markdown) {
    const end = view.state.doc.length;
    const paragraph = `${view.state.doc.lineAt(end).from === end ? "" : "\n"}\n${markdown}`;
    const appended = { changes: { from: end, insert: `${paragraph}\n` }, selection: { anchor: end + paragraph.length } };
    view.dispatch(hasCaret ? view.state.replaceSelection(markdown) : appended, { scrollIntoView: true });
    view.focus();
  }

  return {
    mode: "source",
    holder,
    text: () => view.state.doc.toString(),
    isComposing: () => view.composing,
    insert,
    setDiagnostics(diagnostics) {
      const marks = diagnostics.map(({ line, severity, message }) => {
        const { from, to } = lineAt(line);
        return { from, to, severity, message };
      });
      // Redrawing a line would end the word that an input method is composing in it.
      if (!view.composing) view.dispatch(setDiagnostics(view.state, marks));
    },
    setReadOnly: (flag) => view.dispatch({ effects: access.reconfigure(EditorState.readOnly.of(flag)) }),
    goToLine(line) {
      const { from } = lineAt(line);
      view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
      view.focus();
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

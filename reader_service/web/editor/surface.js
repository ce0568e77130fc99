// One text in one editor. A view only changes how it is drawn and what the keys do, so undo reaches across a switch.
import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import { withLineFeeds } from "./clipboard.js";
import { context } from "./context.js";
import { replaceText } from "./replace.js";
import { richView } from "./rich/view.js";
import { createService } from "./service.js";
import { sourceView } from "./source.js";
import { noteLanguage } from "./syntax/language.js";
import { addFiles, uploads } from "./uploads.js";

/** @import { Context } from "./context.js" */
/** @typedef {"rich" | "source"} Mode */
/** @typedef {{line?: number, severity: "error" | "warning", message: string}} Problem */

const AROUND_CARET = { x: 5, y: 96 };

/**
 * @param {HTMLElement} element
 * @param {Omit<Context, "service"> & {text: string, mode: Mode, onChange: () => void}} options
 */
export function createSurface(element, { text, mode, onChange, ...given }) {
  const { words } = given;
  const views = { rich: richView(words, given.reading), source: sourceView(words) };
  const [shown, access] = [new Compartment(), new Compartment()];
  /** @type {Context} */
  const shared = { ...given, service: createService(() => shared.path) };
  const view = new EditorView({
    parent: element,
    doc: text,
    extensions: [
      context.of(shared),
      // Or a stray carriage return would become a line feed.
      EditorState.lineSeparator.of("\n"),
      EditorState.phrases.of({ Completions: words.surface_suggestions }),
      EditorView.clipboardInputFilter.of(withLineFeeds),
      EditorView.editorAttributes.of({ class: "surface" }),
      EditorView.lineWrapping,
      // A new table, or a formula's result, is below the caret.
      EditorView.cursorScrollMargin.of(AROUND_CARET),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
      access.of([]),
      history(),
      noteLanguage(given.reading),
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
      shown.of(views[mode]),
      uploads,
      keymap.of([...defaultKeymap, ...historyKeymap]),
    ],
  });

  /** @param {number} number */
  const lineAt = (number) => view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));

  /**
   * @param {number} anchor
   * @param {number} [head]
   */
  function select(anchor, head = anchor) {
    view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: "center" }) });
    view.focus();
  }

  return {
    text: () => view.state.doc.toString(),
    /** @type {(replacement: string, options?: {undoable?: boolean}) => void} */
    setText: (replacement, options) => replaceText(view, replacement, options),
    /** @param {string} path Of the note, once it has been renamed. */
    setPath(path) {
      shared.path = path;
    },
    get mode() {
      return mode;
    },
    /** @param {Mode} wanted */
    setMode(wanted) {
      if (wanted === mode) return;
      mode = wanted;
      view.dispatch({ effects: shown.reconfigure(views[mode]), selection: view.state.selection });
    },
    get composing() {
      return view.composing;
    },
    get selection() {
      const { anchor, head } = view.state.selection.main;
      return { anchor, head };
    },
    select,
    /** @param {Problem[]} problems */
    setDiagnostics(problems) {
      const marks = problems.flatMap(({ line, severity, message }) =>
        line ? [{ from: lineAt(line).from, to: lineAt(line).to, severity, message }] : [],
      );
      // Redrawing a line would end the word that an input method is composing in it.
      if (!view.composing) view.dispatch(setDiagnostics(view.state, marks));
    },
    /** @param {boolean} flag */
    setReadOnly: (flag) => view.dispatch({ effects: access.reconfigure(EditorState.readOnly.of(flag)) }),
    /** @param {File[]} files */
    addFiles: (files) => addFiles(view, files),
    /** @param {number} line */
    goToLine: (line) => select(lineAt(line).from),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

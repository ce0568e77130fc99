// Files that are pasted, dropped or chosen, in both views. Each goes where it was begun, however late it arrives.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { EditorSelection } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";

import { filesOf } from "./clipboard.js";
import { context } from "./context.js";
import { isBlank } from "./prefixes.js";
import { insertion, places, setPlaces } from "./upload-places.js";

/** @import { Place } from "./upload-places.js" */

const LOOK_AGAIN_MS = 50;

const author = ViewPlugin.fromClass(
  class {
    hasCaret = false;
    /** Also in a field of a widget, which CodeMirror does not watch. */
    isComposing = false;

    /** @param {EditorView} view */
    constructor({ dom, contentDOM }) {
      // A control gives the text the focus just before it runs, which is not the author's choice of a place.
      contentDOM.addEventListener("focus", () => queueMicrotask(() => (this.hasCaret = true)));
      for (const type of ["compositionstart", "compositionend", "focusout"]) {
        dom.addEventListener(type, () => (this.isComposing = type === "compositionstart"), true);
      }
    }
  },
);

/** @param {EditorView} view */
export const hasCaret = (view) => Boolean(view.plugin(author)?.hasCaret);

/** @param {EditorView} view */
async function untilFree(view) {
  while (view.dom.isConnected && (view.compositionStarted || view.plugin(author)?.isComposing || view.state.readOnly)) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
  }
}

/**
 * @param {EditorView} view
 * @param {File} file One that has a place.
 */
async function send(view, file) {
  // Whoever uploads has told the user of a failure.
  const embed = await view.state
    .facet(context)
    .upload(file)
    .catch(() => null);
  await untilFree(view);
  const { state } = view;
  const held = state.field(places);
  const index = held.findIndex((place) => place.file === file);
  if (!embed) {
    view.dispatch({ effects: setPlaces.of(held.filter((_, other) => other !== index)) });
    return;
  }
  const change = insertion(state, held[index], embed);
  const changes = state.changes(change);
  /** @param {number} position */
  const past = (position) => (position === change.from && change.next) || changes.mapPos(position, 1);
  const others = held.flatMap((place, other) =>
    other === index
      ? []
      : { ...place, position: other < index ? changes.mapPos(place.position, -1) : past(place.position) },
  );
  // The caret was drawn after the placeholder, but one in a paragraph stays there if the embed follows it apart.
  const isInLine = !change.insert.startsWith("\n");
  const { empty, head } = state.selection.main;
  const goesOn = empty && head === change.from && (change.next !== undefined || held[index].fit === "apart");
  const selection = goesOn ? EditorSelection.single(past(head)) : state.selection.map(changes, isInLine ? 1 : -1);
  // A user event, or a selection that is not needed, would close a menu or a form that the author is in.
  view.dispatch({
    changes,
    selection: selection.eq(state.selection.map(changes)) ? undefined : selection,
    effects: setPlaces.of(others),
    annotations: isolateHistory.of("full"),
  });
}

/**
 * @param {EditorView} view
 * @param {File[]} files
 * @param {Omit<Place, "file">} place
 */
function hold(view, files, place) {
  view.dispatch({ effects: setPlaces.of([...view.state.field(places), ...files.map((file) => ({ file, ...place }))]) });
}

/**
 * Embeds the file at a position of the text as it is now. Files for one position keep the order of the calls.
 * @param {EditorView} view
 * @param {File} file
 * @param {number} position
 */
export function uploadAt(view, file, position) {
  hold(view, [file], { position, fit: "exact" });
  return send(view, file);
}

/**
 * @param {EditorView} view
 * @param {File[]} files
 * @param {Omit<Place, "file">} place
 */
async function sendInOrder(view, files, place) {
  const { doc, selection } = view.state;
  const { position, fit } = place;
  const isAlone = view.dom.matches(".surface-rich") && fit !== "apart" && isBlank(doc.lineAt(position).text);
  hold(view, files, { position, fit: isAlone ? "alone" : fit });
  if (fit === "apart") view.dispatch({ selection: { anchor: position }, scrollIntoView: true });
  else if (position === selection.main.head) view.dispatch({ scrollIntoView: true });
  else view.dispatch({ effects: EditorView.scrollIntoView(position) });
  for (const file of files) await send(view, file);
}

/**
 * Selected text stays, since an upload can fail.
 * @param {EditorView} view
 * @param {File[]} files
 * @param {boolean} [isAtCaret] Or else they end the note.
 */
export function addFiles(view, files, isAtCaret = hasCaret(view)) {
  const { selection, doc } = view.state;
  const position = isAtCaret ? selection.main.to : doc.length;
  return sendInOrder(view, files, { position, fit: isAtCaret ? "exact" : "apart" });
}

/**
 * @param {DataTransfer | null} transfer
 * @param {EditorView} view
 * @param {{x: number, y: number}} [point] Where they were dropped.
 */
function take(transfer, view, point) {
  const files = view.state.readOnly || !transfer ? [] : filesOf(transfer);
  if (!files.length) return false;
  const textEnd = view.lineBlockAt(syntaxTree(view.state).topNode.lastChild?.to ?? 0).bottom + view.documentTop;
  if (!point) addFiles(view, files);
  else if (point.y > textEnd) addFiles(view, files, false);
  else sendInOrder(view, files, { position: view.posAtCoords(point, false), fit: "near" });
  return true;
}

export const uploads = [
  places,
  author,
  EditorView.domEventHandlers({
    paste: (event, view) => take(event.clipboardData, view),
    drop: (event, view) => take(event.dataTransfer, view, { x: event.clientX, y: event.clientY }),
  }),
];

// A place to write before a first block, and after a last one, that has no line of text to stand on.
import { syntaxTree } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { Decoration, EditorView, keymap, ViewPlugin, WidgetType } from "@codemirror/view";
import { Plus } from "lucide";

import { say } from "../../context.js";
import { boxAt } from "../boxes/box.js";
import { iconButton } from "../elements.js";
import { command, Edit } from "./edit.js";
import { rowAt } from "./rows.js";

/** @typedef {"above" | "below"} Side */

/**
 * Where the note's body begins or ends, if no text can be typed there.
 * @param {EditorState} state
 * @param {Side} side
 */
function closedEnd(state, side) {
  const [{ length }, tree] = [state.doc, syntaxTree(state)];
  const { firstChild } = tree.topNode;
  const position = side === "below" ? length : firstChild?.name === "Frontmatter" ? firstChild.to + 1 : 0;
  if (state.readOnly || position > length) return null;
  const { kind, levels } = rowAt(state, position);
  return kind === "other" || levels[0]?.kind === "footnote" ? position : null;
}

/**
 * @param {EditorView} view
 * @param {Side} side
 */
function addParagraph(view, side) {
  const position = closedEnd(view.state, side);
  if (position === null) return;
  command((state) => new Edit(state).replace(position, position, "\n\n").done(position, side === "below" ? 2 : 0))(
    view,
  );
  view.focus();
}

/**
 * A button, since merely moving the caret there must not change the note.
 * @param {EditorView} view
 * @param {Side} side
 */
function marginButton(view, side) {
  const name = say(view.state, `write_${side}`);
  const button = iconButton(Plus, name, () => addParagraph(view, side));
  button.append(name);
  button.classList.add("surface-margin", `surface-margin-${side}`);
  button.addEventListener("keydown", (event) => {
    const isText = (event.key.length === 1 || event.key === "Process") && !event.ctrlKey && !event.metaKey;
    if (isText) addParagraph(view, side);
    if (event.key !== "Escape" && event.key !== (side === "above" ? "ArrowDown" : "ArrowUp")) return;
    event.preventDefault();
    view.focus();
  });
  return button;
}

/** They lie over the editor's padding. A widget at an end of the note would be drawn within the block there. */
const atEnds = ViewPlugin.define((view) => {
  const [above, below] = [marginButton(view, "above"), marginButton(view, "below")];
  view.contentDOM.before(above);
  view.contentDOM.after(below);
  function show() {
    above.hidden = closedEnd(view.state, "above") !== 0;
    below.hidden = closedEnd(view.state, "below") === null;
  }
  show();
  return { update: show, destroy: () => [above, below].map((button) => button.remove()) };
});

class BelowProperties extends WidgetType {
  eq() {
    return true;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    return Object.assign(marginButton(view, "above"), { tabIndex: -1 });
  }
}

const belowProperties = EditorView.decorations.compute(["doc", EditorState.readOnly], (state) => {
  const start = closedEnd(state, "above");
  return Decoration.set(
    start ? Decoration.widget({ widget: new BelowProperties(), block: true, side: 1 }).range(start - 1) : [],
  );
});

/**
 * An arrow key that finds no line beyond the caret's leads to the button.
 * @param {Side} side
 */
const leave = (side) => (/** @type {EditorView} */ view) => {
  const button = view.scrollDOM.querySelector(`.surface-margin-${side}:not([hidden])`);
  if (!(button instanceof HTMLElement)) return false;
  const { main } = view.state.selection;
  const { head } = view.state.update({ selection: view.moveVertically(main, side === "below"), userEvent: "select" })
    .newSelection.main;
  const [from, to] = [view.coordsAtPos(main.head), view.coordsAtPos(head)];
  const isBeyond = from && to && (side === "below" ? to.top >= from.bottom : to.bottom <= from.top);
  const start = closedEnd(view.state, "above") ?? 0;
  if (isBeyond && (head > start || (head === start && main.head > view.state.doc.lineAt(start).to))) return false;
  button.focus();
  return true;
};

const arrows = keymap.of([
  { key: "ArrowUp", run: leave("above") },
  { key: "ArrowDown", run: leave("below") },
]);

// A box keeps the caret when it finds no line beyond it, so the button is asked first.
const arrowsInBox = keymap.of([
  { key: "ArrowUp", run: (view) => !!boxAt(view.state)?.isBlock && leave("above")(view) },
  { key: "ArrowDown", run: (view) => !!boxAt(view.state)?.isBlock && leave("below")(view) },
]);

export const margins = [atEnds, belowProperties, Prec.high(arrows), Prec.highest(arrowsInBox)];

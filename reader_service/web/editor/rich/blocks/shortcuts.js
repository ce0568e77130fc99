// Markdown typed at the start of a line, where it would otherwise be doubled or misread.
import { EditorView } from "@codemirror/view";
import { andThen, command, Edit } from "./edit.js";
import { boxOf, makeItems } from "./lists.js";
import { markerOf } from "./markup.js";
import { makeRoomFor } from "./nesting.js";
import { isGap, isProse, itemOf, rowAt } from "./rows.js";
import { insertRule } from "./rule.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Change } from "./edit.js" */

/**
 * @param {EditorState} state
 * @param {string} key
 * @returns {Change | null}
 */
function shortcut(state, key) {
  const { head } = state.selection.main;
  const { text, from } = state.doc.lineAt(head);
  const typed = /(?:^|\s)([-+*>]|\d{1,9}[.)]|\[[ xX]?\]|--)$/.exec(
    text.slice(Math.max(0, head - from - 12), head - from),
  )?.[1];
  const row = rowAt(state);
  if (!isProse(row)) return null;
  // The page drops a space before the text, and four would make code of it.
  if (key === " " && head === row.from && (isGap(row) || head === from || /\s$/.test(state.sliceDoc(head - 1, head)))) {
    return new Edit(state).done();
  }
  if (!typed || (typed === "--") !== (key === "-")) return null;

  // How the row reads without what was typed.
  const without = new Edit(state).replace(head - typed.length, head).done();
  const bare = state.update({ ...without, filter: false }).state;
  const plain = rowAt(bare);
  if (plain.from !== head - typed.length || plain.kind === "heading" || plain.kind === "title") return null;
  const item = plain.levels.at(-1)?.opens ? itemOf(plain) : null;
  const edit = new Edit(bare);
  /** @param {Change | null} change */
  const then = (change) => andThen(state, without, () => change);

  if (typed === "--") return plain.from === plain.to ? then(insertRule(bare)) : null;
  if (typed === ">") return isGap(plain) && plain.levels.at(-1)?.kind === "quote" ? without : null;
  if (typed[0] === "[") {
    const [box, mark] = [item && boxOf(item), `[${typed.slice(1, -1) || " "}]`];
    if (box) return then(edit.replace(box.from, box.to, mark).done());
    return item
      ? then(edit.replace(plain.from, plain.from, `${mark} `).done())
      : typed.includes("x")
        ? null
        : then(makeItems(bare, "checklist"));
  }
  const isNumber = /\d/.test(typed);
  if (!item) return then(makeItems(bare, isNumber ? "numbers" : "bullets", typed));
  if (isNumber === /\d/.test(markerOf(bare, item.node))) return without;
  const mark = item.node.firstChild ?? item.node;
  makeRoomFor(edit.replace(mark.from, mark.to, typed), item, typed);
  return then(edit.done());
}

export const shortcuts = EditorView.inputHandler.of((view, from, to, key) => {
  const { main } = view.state.selection;
  const isPlain =
    (key === " " || key === "-") && from === to && main.empty && main.head === from && !view.compositionStarted;
  return isPlain && command((state) => shortcut(state, key))(view);
});

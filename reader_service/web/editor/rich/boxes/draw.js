// Draws a box: its body between hidden delimiters, or the result that the page shows for it.
import { isBlank } from "../../prefixes.js";
import { Rendered } from "../rendered/widget.js";
import { Words } from "../widgets.js";
import { languageOf, moveTo } from "./actions.js";
import { bodyOf, boxAt, boxOf, holds, isDrawn, outerOf, textStart } from "./box.js";
import { escapesIn } from "./escapes.js";
import { Cap, Heading, Result } from "./widgets.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Painter } from "../feature.js" */
/** @import { Paint } from "../paint.js" */
/** @import { Box } from "./box.js" */

/**
 * @param {EditorView} view
 * @param {number} position
 */
function openSource(view, position) {
  const box = boxAt(view.state, position);
  if (box) moveTo(view, box.to);
}

/**
 * @param {Box} box
 * @param {Paint} paint
 * @param {boolean} isOpen
 */
function inLine(box, paint, isOpen) {
  if (box.open && box.close) paint.pair(box.open, box.close);
  else if (box.open) paint.hide(box.open);
  paint.add(box.whole.from, new Cap("start"), { side: 1 });
  paint.mark(box, { class: "surface-comment" });
  if (box.close) paint.add(box.whole.to, new Cap(isOpen && !paint.state.readOnly ? "buttons" : "end"), { side: -1 });
}

/**
 * @param {Box} box
 * @param {Paint} paint
 * @param {boolean} isOpen
 */
function asBlock(box, paint, isOpen) {
  const { state } = paint;
  const { doc } = state;
  const { open, close, whole, kind } = box;
  const first = doc.lineAt(whole.from);
  const heading = new Heading(kind, kind === "code" ? languageOf(state, box).name : "", state.readOnly);
  const isAlone = isBlank(doc.sliceString(first.from, whole.from));
  const hasHeadingLine = box.hasFirstFence && box.hasBody;
  if (open && hasHeadingLine && isAlone && (box.hasLastFence || !close)) paint.fences(open, close, heading);
  else {
    // The marker of a list's item stays in sight, beside the heading.
    if (hasHeadingLine)
      paint.replace({ from: isAlone ? first.from : whole.from, to: first.to }, heading, { block: isAlone });
    else paint.add(box.from, heading, { side: -1 });
    const opening = open && !hasHeadingLine && { from: open.from, to: box.from };
    if (opening && close && !box.hasLastFence) paint.pair(opening, close);
    else {
      if (opening) paint.hide(opening);
      if (close) paint.hide(box.hasLastFence ? doc.lineAt(close.from) : close, { block: box.hasLastFence });
    }
  }
  if (!open) {
    for (let number = first.number; number <= doc.lineAt(whole.to).number; number++) {
      const line = doc.line(number);
      const to = Math.max(whole.from, textStart(line, box.prefix));
      paint.prefix({
        from: number > first.number ? textStart(line, outerOf(box).prefix) : outerOf(box).whole.from,
        to,
      });
    }
  }
  const isProse = kind === "comment";
  const lines = { class: "surface-box-line", ...(isProse ? { dir: "auto" } : { dir: "ltr", spellcheck: "false" }) };
  paint.lines(box, lines);
  paint.wrap(whole, { class: `surface-box surface-box-${kind}${isOpen ? " surface-box-open" : ""}` });
}

/** @type {Painter} */
export function drawBox(node, paint) {
  const { state } = paint;
  const box = boxOf(state, node);
  const isOpen = holds(box, state.selection.main.anchor);
  if (isDrawn(box)) {
    const drawing = new Rendered(bodyOf(state, box, box.whole), { block: true });
    const [first, last] = [state.doc.lineAt(node.from), state.doc.lineAt(node.to)];
    if (isOpen) paint.add(last.to, new Result(drawing, "", () => {}), { block: true, side: 1 });
    else {
      const block = isBlank(state.sliceDoc(first.from, node.from));
      const span = { from: block ? first.from : node.from, to: last.to };
      paint.replace(span, new Result(drawing, `${box.kind}_edit`, openSource), { block });
      return false;
    }
  }
  (box.isBlock ? asBlock : inLine)(box, paint, isOpen);
  if (box.kind !== "comment") return true;
  const body = paint.text(box);
  for (const index of escapesIn(body)) {
    paint.replace({ from: box.from + index, to: box.from + index + 2 }, new Words(body[index + 1]));
  }
  return true;
}

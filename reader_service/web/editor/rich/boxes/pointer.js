// Clicks on the edges of a box, where the nearest text is on the wrong side of a delimiter.
import { Direction, EditorView } from "@codemirror/view";

import { moveTo } from "./actions.js";
import { boxAt } from "./box.js";

/**
 * @param {MouseEvent} event
 * @param {EditorView} view
 */
function placeCaret({ target, clientX, clientY, button, shiftKey }, view) {
  if (button || shiftKey || !(target instanceof Element)) return false;
  if (target.matches(".surface-box")) {
    const lines = target.querySelectorAll(".surface-box-line");
    const box = lines.length > 0 && boxAt(view.state, view.posAtDOM(lines[lines.length - 1]));
    return box ? moveTo(view, box.to) : false;
  }
  const cap = target.matches(".cm-line") && [...target.querySelectorAll(".surface-comment-cap")].at(-1);
  if (!cap) return false;
  const [end, { top, bottom, left, right }] = [view.posAtDOM(cap), cap.getBoundingClientRect()];
  const isBeyond = view.textDirectionAt(end) === Direction.LTR ? clientX > right : clientX < left;
  return isBeyond && clientY >= top && clientY <= bottom && end === view.state.doc.lineAt(end).to && moveTo(view, end);
}

export const pointer = EditorView.domEventHandlers({ mousedown: placeCaret });

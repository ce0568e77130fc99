// Files that are pasted, dropped or chosen, in both views.
import { EditorView } from "@codemirror/view";

import { filesOf } from "./clipboard.js";
import { context } from "./context.js";

/**
 * @param {EditorView} view
 * @param {File[]} files
 */
export async function addFiles(view, files) {
  for (const [index, file] of files.entries()) {
    // Whoever uploads has told the user of a failure.
    const embed = await view.state
      .facet(context)
      .upload(file)
      .catch(() => null);
    if (embed) view.dispatch(view.state.replaceSelection(index ? ` ${embed}` : embed), { scrollIntoView: true });
  }
}

/**
 * @param {DataTransfer | null} transfer
 * @param {EditorView} view
 * @param {number | null} position
 */
function take(transfer, view, position) {
  const files = view.state.readOnly || !transfer ? [] : filesOf(transfer);
  if (!files.length) return false;
  if (position !== null) view.dispatch({ selection: { anchor: position } });
  addFiles(view, files);
  return true;
}

export const uploads = EditorView.domEventHandlers({
  paste: (event, view) => take(event.clipboardData, view, null),
  drop: (event, view) => take(event.dataTransfer, view, view.posAtCoords({ x: event.clientX, y: event.clientY })),
});

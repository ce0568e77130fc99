// Keeps the caret in sight when a picture or an embed above it arrives and pushes it down.
import { EditorView, ViewPlugin } from "@codemirror/view";

export const caretInSight = ViewPlugin.define((view) => {
  const listening = new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  /** Not so once the author has turned to another part of the note. */
  let isWriting = false;

  /** @param {EventTarget | null} grown */
  function follow(grown) {
    if (!isWriting || !view.hasFocus || !(grown instanceof Element) || !view.contentDOM.contains(grown)) return;
    const { head } = view.state.selection.main;
    const caret = view.coordsAtPos(head);
    const { top, height } = grown.getBoundingClientRect();
    const wasInSight = caret && top <= caret.top && caret.bottom > 0 && caret.top - height < innerHeight;
    if (wasInSight) view.dispatch({ effects: EditorView.scrollIntoView(head) });
  }

  for (const type of ["load", "rendered"]) {
    view.contentDOM.addEventListener(type, ({ target }) => requestAnimationFrame(() => follow(target)), options);
  }
  for (const type of ["wheel", "touchmove", "pointerdown"]) addEventListener(type, () => (isWriting = false), options);
  return {
    update({ transactions }) {
      isWriting ||= transactions.some(({ scrollIntoView }) => scrollIntoView);
    },
    destroy: () => listening.abort(),
  };
});

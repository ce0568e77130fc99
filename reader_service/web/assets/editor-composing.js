// Whether an input method is composing anywhere on the page: in the text, or in a field that the editor draws over it.

/** @type {EventTarget | null} */
let field = null;

addEventListener("compositionstart", ({ target }) => (field = target), { capture: true });
for (const end of ["compositionend", "focusout"]) addEventListener(end, () => (field = null), { capture: true });

/** @param {{composing: boolean}} surface */
export const isComposing = (surface) => surface.composing || (field instanceof Node && field.isConnected);

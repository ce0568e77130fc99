// The small form of the piece that is selected.
import { StateField } from "@codemirror/state";
import { showTooltip } from "@codemirror/view";
import { Code, ExternalLink, Trash2 } from "lucide";

import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { isComposingKey } from "../input-method.js";
import { enclosing } from "../tree.js";
import { captionOf, recaption } from "./captions.js";
import { onlyPiece } from "./piece.js";
import { openSource } from "./source.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView, Tooltip, TooltipView } from "@codemirror/view" */
/** @import { Caption } from "./captions.js" */
/** @import { Placed } from "./piece.js" */

const LONGEST_DESCRIPTION = 500;
const WIDEST = 9999;
const HAS_WIDTH =
  /^(?:https?|data):|\.(?:a?png|avif|bmp|gif|jpe?g|svg|webp|mp4|mov|mkv|ogv|webm|excalidraw)(?:[#?]|$)/i;
const HAS_DESCRIPTION = /\.(?:pdf|docx?|xlsx?|pptx?|zip|csv)(?:#|$)/i;

/** @param {EditorState} state */
export const chosen = (state) => (state.selection.main.empty ? null : onlyPiece(state, state.selection.main));

/** @param {EditorState} state */
function chosenNode(state) {
  const placed = chosen(state);
  return placed?.piece.kind === "embed" ? enclosing(state, ["Image", "Embed"], placed.from + 1) : null;
}

/**
 * Each key is written at once, so that nothing is lost when the form goes.
 * @param {EditorView} view
 * @param {Partial<Caption>} wanted
 */
function write(view, wanted) {
  const node = chosenNode(view.state);
  if (!node || view.state.readOnly) return;
  const changes = view.state.changes(recaption(view.state, node, wanted));
  // With no user event, keys in quick succession make one step of the history.
  view.dispatch({ changes, selection: { anchor: node.from, head: changes.mapPos(node.to, 1) } });
}

/** @param {EditorView} view */
function remove(view) {
  const placed = chosen(view.state);
  if (!placed || view.state.readOnly) return;
  const { from, to } = placed;
  // As a deletion, it also takes a link that is left with nothing in it.
  view.dispatch({ changes: { from, to }, selection: { anchor: from }, userEvent: "delete.selection" });
  view.focus();
}

/**
 * @param {EditorView} view
 * @param {Placed} placed
 */
function fields(view, { piece }) {
  const { state } = view;
  const description = element("input", { maxLength: LONGEST_DESCRIPTION });
  const width = element("input", { inputMode: "numeric", size: 4, placeholder: say(state, "piece_width_auto") });
  const problem = element("p", { role: "alert" });
  /** @param {Event} event */
  function describe(event) {
    if (!(event instanceof InputEvent && event.isComposing)) write(view, { description: description.value });
  }
  description.addEventListener("input", describe);
  description.addEventListener("compositionend", describe);
  width.addEventListener("input", () => {
    const size = width.value.normalize("NFKC").trim();
    const isValid = !size || (/^[1-9]\d*$/.test(size) && Number(size) <= WIDEST);
    problem.textContent = isValid ? "" : say(state, "piece_width_invalid", { most: WIDEST });
    width.ariaInvalid = `${!isValid}`;
    if (isValid) write(view, { size });
  });

  function fill() {
    const node = chosenNode(view.state);
    const caption = node && captionOf(view.state, node);
    if (caption && document.activeElement !== description) description.value = caption.description;
    if (caption && document.activeElement !== width) width.value = caption.size.replace(/\s*x.*/, "");
  }

  const hasWidth = HAS_WIDTH.test(piece.target) || /^!\[(?!\[).*\](\[.*\])?$/s.test(piece.content.markdown);
  const labels = [
    ...(hasWidth || HAS_DESCRIPTION.test(piece.target)
      ? [element("label", {}, say(state, "piece_description"), description)]
      : []),
    ...(hasWidth ? [element("label", {}, say(state, "piece_width"), width)] : []),
  ];
  return { parts: piece.kind === "embed" && !state.readOnly ? [...labels, problem] : [], fill };
}

/**
 * @param {EditorView} view
 * @returns {TooltipView}
 */
function createForm(view) {
  const { state } = view;
  const placed = /** @type {Placed} */ (chosen(state));
  const name = placed.piece.name(state);
  /** @type {Element | undefined} */
  let drawn;

  function address() {
    const found = drawn?.querySelector(":scope > .surface-rendered > :is([src], [href]), .embed-link");
    const url = found?.getAttribute("src") ?? found?.getAttribute("href");
    return url?.startsWith("data:") ? null : url;
  }

  const { parts, fill } = fields(view, placed);
  const open = iconButton(ExternalLink, say(state, "piece_open"), () =>
    window.open(address() ?? "", "_blank", "noopener"),
  );
  const source = iconButton(Code, say(state, "piece_source"), () => openSource(view, chosen(view.state) ?? placed));
  source.append(source.title);
  const buttons = [placed.piece.kind === "embed" ? open : source];
  if (!state.readOnly) buttons.push(iconButton(Trash2, say(state, "piece_remove"), () => remove(view)));
  const properties = {
    className: "surface-piece-form",
    role: "group",
    ariaLabel: say(state, "piece_options", { name }),
  };
  const dom = element("div", properties, element("div", {}, element("span", {}, name), ...buttons), ...parts);
  dom.addEventListener("keydown", (event) => {
    const isDone = event.key === "Escape" || (event.key === "Enter" && event.target instanceof HTMLInputElement);
    if (!isDone || isComposingKey(event)) return;
    event.preventDefault();
    const end = chosen(view.state)?.to;
    view.focus();
    if (event.key === "Enter" && end) view.dispatch({ selection: { anchor: end }, userEvent: "select" });
  });

  function follow() {
    const from = chosen(view.state)?.from;
    drawn?.classList.remove("surface-piece-chosen");
    drawn = [...view.contentDOM.querySelectorAll(".surface-piece")].find((each) => view.posAtDOM(each) === from);
    drawn?.classList.add("surface-piece-chosen");
    open.hidden = !address();
  }

  fill();
  view.contentDOM.addEventListener("rendered", follow);
  return {
    dom,
    offset: { x: 0, y: 6 },
    resize: false,
    mount: () => queueMicrotask(follow),
    update({ docChanged }) {
      if (docChanged) fill();
      queueMicrotask(() => dom.isConnected && follow());
    },
    // Of a piece that is taller than the window, only the part in view counts.
    getCoords(position) {
      const { left, right, top, bottom } =
        drawn?.getBoundingClientRect() ?? view.coordsAtPos(position) ?? new DOMRect();
      const ceiling = view.dom.querySelector(".cm-panels-top")?.getBoundingClientRect().bottom ?? 0;
      const hasRoom = top - dom.offsetHeight > ceiling;
      const start = Math.min(Math.max(top, ceiling) + dom.offsetHeight + 12, bottom + dom.offsetHeight + 12);
      const edge = hasRoom
        ? top
        : bottom + dom.offsetHeight + 12 < innerHeight
          ? bottom + dom.offsetHeight + 12
          : start;
      return { left, right, top: edge, bottom: edge };
    },
    destroy() {
      view.contentDOM.removeEventListener("rendered", follow);
      drawn?.classList.remove("surface-piece-chosen");
    },
  };
}

/** @type {StateField<Tooltip | null>} */
export const form = StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update(old, { state, startState, changes, docChanged, selection, reconfigured }) {
    if (!docChanged && !selection && !reconfigured) return old;
    const pos = chosen(state)?.from;
    if (pos === undefined) return null;
    // The same `create` keeps the form, and the focus in it.
    const isSame = old && changes.mapPos(old.pos, 1) === pos && state.readOnly === startState.readOnly;
    return { pos, above: true, clip: false, create: isSame ? old.create : (view) => createForm(view) };
  },
  provide: (field) => showTooltip.from(field),
});

// A formula or a query within a line. It shows its result, and its source is edited in a popover.
import { syntaxTree } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { keymap, showTooltip } from "@codemirror/view";
import { Check, Trash2 } from "lucide";

import { leastChange } from "../../changes.js";
import { say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { Rendered } from "../rendered/widget.js";
import { enclosing } from "../tree.js";
import { bodyOf, prefixAt, prefixed } from "./box.js";
import { selectedWords } from "./create.js";
import { escaped } from "./escapes.js";
import { sideOf } from "./keys.js";
import { isExpression } from "./languages.js";
import { Result } from "./widgets.js";

/** @import { EditorState, StateEffectType } from "@codemirror/state" */
/** @import { Command, EditorView, TooltipView } from "@codemirror/view" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Painter } from "../feature.js" */
/** @import { Span } from "../paint.js" */
/** @typedef {Span & {mark: string}} Formula An empty one has no text in the note. */

const LONGEST = 10_000;

/** @type {StateEffectType<Formula | null>} */
const edit = StateEffect.define();

/**
 * @param {EditorState} state
 * @param {SyntaxNode | null} node
 * @returns {Formula | null}
 */
function formulaOf(state, node) {
  if (!node?.firstChild || (node.name !== "Maths" && node.name !== "InlineCode")) return null;
  const formula = { from: node.from, to: node.to, mark: state.sliceDoc(node.from, node.firstChild.to) };
  return node.name === "Maths" || isExpression(sourceOf(state, formula)) ? formula : null;
}

/**
 * @param {EditorState} state
 * @param {number} position
 */
const isInTable = (state, position) => enclosing(state, ["Table"], position) !== null;

/**
 * @param {EditorState} state
 * @param {Formula} formula
 */
function sourceOf(state, { from, to, mark }) {
  const body = { from: from + mark.length, to: to - mark.length, prefix: prefixAt(state, from) };
  const source = from < to ? bodyOf(state, body) : "";
  return isInTable(state, from) ? source.replaceAll("\\|", "|") : source;
}

/**
 * @param {EditorState} state
 * @param {number} position
 * @param {-1 | 1} side
 */
const formulaBy = (state, position, side) => formulaOf(state, syntaxTree(state).resolveInner(position, side).parent);

/**
 * What would end the formula early, or keep it from being one, is escaped or left out.
 * @param {string} mark
 * @param {string} typed
 */
function delimited(mark, typed) {
  const source = typed.replace(/\n\s*\n/g, "\n").trim();
  const tex = () => escaped({ mark: "$$", hasLastFence: false }, source).replace(/(?<!\\)`/g, "\\$&");
  const body = mark.startsWith("$") ? tex().replace(/[\s\\]+$/, "") : source;
  return body && mark + body + mark;
}

/**
 * @param {EditorView} view
 * @param {string} typed
 * @param {Formula | null} [formula]
 * @returns {boolean} Whether the note could take it.
 */
function rewrite(view, typed, formula = view.state.field(edited)) {
  const { state } = view;
  if (!formula || state.readOnly) return false;
  const source = isInTable(state, formula.from) ? typed.replaceAll("|", "\\|") : typed;
  const text = prefixed(delimited(formula.mark, source), prefixAt(state, formula.from));
  // Before a digit, a dollar sign is a price's.
  const gap = text.endsWith("$") && /[\d$]/.test(state.sliceDoc(formula.to, formula.to + 1)) ? " " : "";
  const [{ from }, to] = [formula, formula.from + text.length];
  const transaction = state.update({
    // No more than must change, so that a comment in a formula stays under protection.
    changes: leastChange(from, state.sliceDoc(from, formula.to), text + gap),
    selection: { anchor: to },
    effects: edit.of({ ...formula, to }),
  });
  const { parent } = syntaxTree(transaction.state).resolveInner(from, 1);
  const isRead = !text || (parent?.from === from && parent.to === to);
  if (isRead) view.dispatch(transaction);
  return isRead;
}

/**
 * @param {EditorView} view
 * @param {-1 | 1} side
 */
function close(view, side) {
  const formula = view.state.field(edited);
  if (formula) view.dispatch({ effects: edit.of(null), selection: { anchor: side < 0 ? formula.from : formula.to } });
  view.focus();
}

/**
 * @param {EditorView} view
 * @returns {TooltipView}
 */
function popover(view) {
  const { state } = view;
  const formula = /** @type {Formula} */ (state.field(edited));
  const kind = formula.mark.startsWith("$") ? "maths" : "query";
  const problem = element("p", { role: "alert" });
  const field = element("textarea", {
    value: sourceOf(state, formula),
    ariaLabel: say(state, kind),
    placeholder: kind === "maths" ? say(state, "maths_hint") : "",
    rows: 1,
    dir: "ltr",
    maxLength: LONGEST,
    spellcheck: false,
    autocapitalize: "none",
  });
  function take() {
    problem.textContent = rewrite(view, field.value) ? "" : say(state, "formula_unread");
  }
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || take());
  field.addEventListener("compositionend", take);
  field.addEventListener("keydown", (event) => {
    const { key, shiftKey, isComposing } = event;
    const isAtStart = field.selectionEnd === 0 && (key === "ArrowLeft" || (key === "Backspace" && !field.value));
    const isAtEnd = field.selectionStart === field.value.length && key === "ArrowRight";
    if (isComposing || !(key === "Enter" || key === "Escape" || (!shiftKey && (isAtStart || isAtEnd)))) return;
    event.preventDefault();
    close(view, isAtStart ? -1 : 1);
  });
  const dom = element(
    "div",
    { className: "surface-formula" },
    field,
    iconButton(Trash2, say(state, `${kind}_delete`), () => rewrite(view, "") && close(view, 1)),
    iconButton(Check, say(state, "formula_done"), () => close(view, 1)),
    problem,
  );
  return {
    dom,
    mount() {
      const caret = formula.from < state.selection.main.head ? field.value.length : 0;
      field.setSelectionRange(caret, caret);
      field.focus({ preventScroll: true });
    },
  };
}

/** @type {StateField<Formula | null>} */
const edited = StateField.define({
  create: () => /** @type {Formula | null} */ (null),
  update(old, { effects, changes, selection, state }) {
    const asked = effects.find((effect) => effect.is(edit));
    if (asked) return asked.value;
    if (!old || selection || state.readOnly || changes.touchesRange(old.from, old.to)) return null;
    return changes.empty ? old : { ...old, from: changes.mapPos(old.from), to: changes.mapPos(old.to) };
  },
  provide: (field) => showTooltip.from(field, (formula) => formula && { pos: formula.from, create: popover }),
});

/**
 * @param {EditorView} view
 * @param {Formula | null} formula
 * @param {-1 | 1} end The end of the source that gets the caret.
 */
function open(view, formula, end) {
  if (!formula || view.state.readOnly) return false;
  const selection = { anchor: end < 0 ? formula.from : formula.to };
  view.dispatch({ effects: edit.of(formula), selection, scrollIntoView: true });
  return true;
}

/** @param {EditorView} view The selected words become the formula. */
export function addFormula(view) {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const words = empty ? null : selectedWords(state);
  const formula = words ? { ...words, mark: "$" } : (formulaBy(state, head, -1) ?? { from: head, to: head, mark: "$" });
  if (words) rewrite(view, state.sliceDoc(words.from, words.to), formula);
  else open(view, formula, 1);
}

/** @type {Painter} */
export function drawFormula(node, paint) {
  const { state } = paint;
  const [formula, { head }] = [formulaOf(state, node), state.selection.main];
  // Code that is being typed stays code until the caret leaves it.
  if (!formula || (node.name === "InlineCode" && head > node.from && head < node.to)) return true;
  const drawing = new Rendered(formula.mark + sourceOf(state, formula) + formula.mark);
  paint.replace(node, new Result(drawing, "", (view, at) => open(view, formulaBy(view.state, at, 1), 1)));
  return false;
}

/**
 * @param {-1 | 1} arrow
 * @returns {Command}
 */
const stepIn = (arrow) => (view) => {
  const [{ head, empty }, side] = [view.state.selection.main, sideOf(view, arrow)];
  const formula = empty ? formulaBy(view.state, head, side) : null;
  return head === (side < 0 ? formula?.to : formula?.from) && open(view, formula, side < 0 ? 1 : -1);
};

export const formulas = [
  edited,
  keymap.of([
    { key: "ArrowLeft", run: stepIn(-1) },
    { key: "ArrowRight", run: stepIn(1) },
  ]),
];

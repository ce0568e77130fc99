// `[name]: address` is shown as a quiet line, which stays a definition or goes as a whole.
import { EditorState } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { enclosing } from "../tree.js";
import { Words } from "../widgets.js";
import { writeAfter } from "./actions.js";
import { prefixAt } from "./box.js";

/** @import { Transaction, TransactionSpec } from "@codemirror/state" */
/** @import { Command } from "@codemirror/view" */
/** @import { Painter } from "../feature.js" */

/** @type {Painter} */
export function drawLinkDefinition(node, paint) {
  const label = node.getChild("LinkLabel");
  if (!label) return false;
  const rest = paint.text({ from: label.to, to: node.to });
  const gap = /^:[ \t]*/.exec(rest)?.[0].length ?? 0;
  paint.pair({ from: label.from, to: label.from + 1 }, { from: label.to - 1, to: label.to + gap });
  paint.add(label.to + gap, new Words(" → "), { side: -1 });
  for (const part of [node.getChild("URL"), node.getChild("LinkTitle")]) {
    if (part && /^[<"'(]/.test(paint.text(part))) {
      paint.pair({ from: part.from, to: part.from + 1 }, { from: part.to - 1, to: part.to });
    }
  }
  paint.lines(node, { class: "surface-link-definition" });
  return false;
}

/**
 * One without an address, or with a space in it, would be published as text with its brackets.
 * @param {Transaction} transaction
 * @returns {TransactionSpec}
 */
function keepWhole(transaction) {
  const { startState, changes } = transaction;
  const node = transaction.docChanged && enclosing(startState, ["LinkReference"]);
  if (!node || !changes.touchesRange(node.from, node.to) || !startState.selection.main.empty) return transaction;
  const start = changes.mapPos(node.from, 1);
  const isBare = transaction.newDoc.sliceString(start, start + 1) === "[";
  if (!isBare || enclosing(transaction.state, ["LinkReference"], start)) return transaction;
  if (!transaction.isUserEvent("delete")) return transaction.isUserEvent("input") ? {} : transaction;
  return { changes: { from: node.from, to: node.to }, selection: { anchor: node.from } };
}

/** @type {Command} */
function writeBelow(view) {
  const whole = enclosing(view.state, ["LinkReference"]);
  return whole !== null && writeAfter(view, { whole, prefix: prefixAt(view.state, whole.from) });
}

export const linkDefinitions = [
  EditorState.transactionFilter.of(keepWhole),
  keymap.of([{ key: "Enter", run: writeBelow, shift: writeBelow }]),
];

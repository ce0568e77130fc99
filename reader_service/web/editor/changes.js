// Questions about the changes to a text.

/** @import { ChangeSet, Transaction } from "@codemirror/state" */
/** @typedef {{from: number, to: number, insert: string}} Change */

/**
 * The lengths of the start and of the end that two texts or lists have in common. The two never overlap.
 * @param {string | string[]} one
 * @param {string | string[]} other
 */
export function commonEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return { head, tail };
}

/**
 * Replaces a text with another, and leaves the characters that are the same at either end as they are.
 * @param {number} start Where the old text stands.
 * @param {string} old
 * @param {string} text
 * @returns {Change}
 */
export function leastChange(start, old, text) {
  const { head, tail } = commonEnds(old, text);
  return { from: start + head, to: start + old.length - tail, insert: text.slice(head, text.length - tail) };
}

/**
 * @param {ChangeSet} changes
 * @param {{individual?: boolean}} [options] Keeps apart the changes that touch.
 */
export function listed(changes, { individual = false } = {}) {
  /** @type {Change[]} */
  const list = [];
  changes.iterChanges((from, to, _from, _to, text) => list.push({ from, to, insert: text.toString() }), individual);
  return list;
}

/**
 * Whether the author typed, pasted, deleted or moved the text, as opposed to using a control.
 * @param {Transaction} transaction
 */
export const isDirectEdit = (transaction) =>
  ["input", "delete", "move"].some((event) => transaction.isUserEvent(event));

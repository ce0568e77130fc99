// Follows a position of the plain text area through an edit by hand, of which only the result is known.

/**
 * What is typed at the position goes after it. If the text around it is gone, it moves to the end of a word.
 * @param {string} before
 * @param {string} after
 * @param {number} position
 * @param {number} caret Where the edit ended, which tells which of several like letters is new.
 */
export function followEdit(before, after, position, caret) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (tail < Math.min(most, after.length - caret) && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  while (head + tail < most && before[head] === after[head]) head++;
  if (position <= head) return position;
  if (position >= before.length - tail) return position + after.length - before.length;
  const isInWord = /[\p{L}\p{N}]/u.test(after.charAt(head - 1));
  return head + (isInWord ? after.slice(head).search(/[^\p{L}\p{N}]|$/u) : 0);
}

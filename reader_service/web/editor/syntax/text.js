// Small questions about a string.

/**
 * @param {RegExp} pattern Sticky to match at the position, or global to search from it.
 * @param {string} text
 * @param {number} position
 * @param {number} [end]
 */
export function exec(pattern, text, position, end = text.length) {
  pattern.lastIndex = position;
  return pattern.exec(end < text.length ? text.slice(0, end) : text);
}

/** @param {RegExpExecArray} match */
export const endOf = (match) => match.index + match[0].length;

/**
 * The first position, from this one on, that holds none of the characters.
 * @param {string} text
 * @param {number} position
 * @param {string} [characters]
 * @param {number} [end]
 */
export function skip(text, position, characters = " \t", end = text.length) {
  while (position < end && characters.includes(text[position])) position++;
  return position;
}

/**
 * @param {string} text
 * @param {number} position
 * @param {number} start
 * @param {string} [characters]
 */
export function skipBack(text, position, start, characters = " \t") {
  while (position > start && characters.includes(text[position - 1])) position--;
  return position;
}

/**
 * @param {string} text
 * @param {string} part
 */
export const count = (text, part) => text.split(part).length - 1;

/**
 * The whole character that starts at the position, which may take two code units.
 * @param {string} text
 * @param {number} position
 */
export const characterAt = (text, position) => [...text.slice(position, position + 2)][0] ?? "";

/**
 * @param {string} text
 * @param {number} position
 */
export const characterBefore = (text, position) => [...text.slice(Math.max(position - 2, 0), position)].pop() ?? "";

/**
 * The index of the last of the ascending numbers that is not above the value.
 * @param {number[]} numbers
 * @param {number} value
 */
export function floorIndex(numbers, value) {
  let [low, high] = [0, numbers.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (numbers[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

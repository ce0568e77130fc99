// Finds a place again in a text that was changed elsewhere, for the plain text area, which has no library to ask.

const WIDTHS = [256, 64, 16, 4];

/**
 * @param {string} text
 * @param {string} wanted
 * @param {number} near
 */
function nearest(text, wanted, near) {
  const found = [text.lastIndexOf(wanted, near), text.indexOf(wanted, near)].filter((at) => at >= 0);
  return found.sort((one, other) => Math.abs(one - near) - Math.abs(other - near)).at(0);
}

/**
 * Where `offset` of `old` is in `text`. Between two changes, it is known by the words around it.
 * @param {string} old
 * @param {string} text
 * @param {number} offset
 */
export function carryOffset(old, text, offset) {
  if (text.startsWith(old.slice(0, offset))) return offset;
  if (text.endsWith(old.slice(offset))) return offset + text.length - old.length;
  for (const width of WIDTHS) {
    const [before, after] = [old.slice(Math.max(0, offset - width), offset), old.slice(offset, offset + width)];
    for (const [lead, rest] of [
      [before, after],
      [before, ""],
      ["", after],
    ]) {
      const at = (lead + rest).trim() ? nearest(text, lead + rest, offset - lead.length) : undefined;
      if (at !== undefined) return at + lead.length;
    }
  }
  return Math.min(offset, text.length);
}

// Which way a row runs: that of its first letter, as in site_builder/markdown/render/direction.py.

/** @import { Row } from "./rows.js" */

const RIGHT_TO_LEFT = /[\u05d0-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e900}-\u{1e95f}]/u;

/**
 * Only a turn is marked, since a new attribute would end a composition in the row.
 * @param {Row} row
 * @param {boolean} isTurned Whether a container around it runs from right to left.
 * @returns {Record<string, string>}
 */
export function directionOf({ line, from, kind }, isTurned) {
  const letter = kind !== "other" && /\p{L}/u.exec(line.text.slice(from - line.from))?.[0];
  return letter && RIGHT_TO_LEFT.test(letter) ? { dir: "rtl" } : letter && isTurned ? { dir: "ltr" } : {};
}

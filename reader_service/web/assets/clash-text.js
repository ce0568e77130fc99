// Draws the texts of a clash as prose and tables, with the words marked that differ.
import { element } from "./publish-elements.js";
import { say } from "./publish-words.js";

/** @import { Span } from "./merge-texts.js" */

const CONTEXT_CHARACTERS = 140;
const ROW = /^\s*\|/;
const RULE = /^[\s|:-]*$/;
const HEADING = /^#{1,6}[ \t]+(.*)/;
const WIKILINK = /(?<!!)\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g;
const CELL_EDGE = /(?<!\\)\|/;

/** @param {string} text */
export const unmarked = (text) => [{ text, changed: false }];

/** @param {Span[]} spans */
const textOf = (spans) => spans.map(({ text }) => text).join("");

/** @param {Span[]} spans */
const words = (spans) => spans.map(({ text, changed }) => (changed && text.trim() ? element("mark", {}, text) : text));

/**
 * @param {Span[]} spans
 * @param {string | RegExp} separator
 */
function split(spans, separator) {
  /** @type {Span[][]} */
  const parts = [[]];
  for (const { text, changed } of spans) {
    for (const [index, part] of text.split(separator).entries()) {
      if (index) parts.push([]);
      parts[parts.length - 1].push({ text: part, changed });
    }
  }
  return parts;
}

/**
 * @param {Span[]} line
 * @param {"td" | "th"} tag
 */
function row(line, tag) {
  const cells = split(line, CELL_EDGE).slice(1);
  if (!textOf(cells[cells.length - 1]).trim()) cells.pop();
  const drawn = cells.map((cell) => element(tag, {}, words(cell)));
  return element("tr", {}, drawn);
}

/**
 * @param {Span[]} spans
 * @param {string} [header] The first row of the table that the text goes on with.
 */
export function drawText(spans, header) {
  const lines = split(spans, "\n");
  const filled = lines.filter((line) => textOf(line).trim());
  if (!filled.length) return element("div.clash-text", {}, element("i", {}, say("clash_removed")));
  const rows = filled.filter((line) => !RULE.test(textOf(line)));
  const properties = { tabIndex: 0, dir: "auto" };
  if (rows.length && filled.every((line) => ROW.test(textOf(line)))) {
    const drawn = [header && row(unmarked(header), "th"), ...rows.map((line) => row(line, "td"))];
    return element("div.clash-text", properties, element("table", {}, drawn));
  }
  const shown = lines.slice(lines.indexOf(filled[0]), lines.indexOf(filled[filled.length - 1]) + 1);
  const drawn = shown.flatMap((line, index) => [index > 0 && "\n", ...words(line)]);
  return element("div.clash-text", properties, drawn);
}

/** @param {string | undefined} line */
function asContext(line) {
  if (!line || RULE.test(line)) return "";
  const text = line.replace(HEADING, "$1").replace(WIKILINK, "$1");
  if (!ROW.test(text)) return text;
  const cells = text.split(CELL_EDGE).map((cell) => cell.trim());
  return cells.filter(Boolean).join(" · ");
}

/**
 * What tells a reader where in the note a place is.
 * @param {string} before All of the note that comes before it.
 * @param {string} after As far as the next place.
 */
export function surroundings(before, after) {
  const lines = before.split("\n").slice(0, -1).reverse();
  const tableEnd = lines.findIndex((line) => !ROW.test(line));
  const header = lines.slice(0, tableEnd < 0 ? undefined : tableEnd).pop();
  const [above, below] = [lines, after.split("\n")].map((near) => near.find((line) => !RULE.test(line)));
  const [start, end] = [above === header || HEADING.test(above ?? "") ? "" : above, below].map((line) => [
    ...asContext(line),
  ]);
  return {
    heading: lines.find((line) => HEADING.test(line))?.replace(HEADING, "$1"),
    header,
    above: (start.length > CONTEXT_CHARACTERS ? "…" : "") + start.slice(-CONTEXT_CHARACTERS).join(""),
    below: end.slice(0, CONTEXT_CHARACTERS).join("") + (end.length > CONTEXT_CHARACTERS ? "…" : ""),
  };
}

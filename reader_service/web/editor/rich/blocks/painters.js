// Draws paragraphs, headings, lists, quotes and rules, line by line.

import { context } from "../../context.js";
import { readCallout } from "./callout-types.js";
import { Markers, Ornament } from "./markers.js";
import { markerOf } from "./markup.js";
import { closingMarks, isEmpty, itemOf, lookOf, rowsIn } from "./rows.js";

/** @import { SyntaxNode } from "@lezer/common" */
/** @import { Painter } from "../feature.js" */
/** @import { Paint } from "../paint.js" */
/** @import { Marker } from "./markers.js" */
/** @import { Level, Row } from "./rows.js" */

const SHAPES = ["disc", "circle", "square"];
const RULE = new Ornament("hr", "surface-rule");
const SPACE = new Ornament("span", "surface-soft-break", " ");

/**
 * How far these containers together move their text in, as a CSS length.
 * @param {Level[]} levels
 */
const insetOf = (levels) => levels.map((level) => `var(--inset-${lookOf(level)}, 0px)`).join(" + ") || "0px";

/**
 * @param {Paint} paint
 * @param {Row} row
 * @param {Level} level
 * @param {Map<number, number>} counts The last number of each list, by where the list starts.
 * @returns {Marker}
 */
function itemMarker(paint, row, level, counts) {
  const [list, depth] = [level.node.parent ?? level.node, row.levels.indexOf(level)];
  const inset = `calc(-1 * (${insetOf(row.levels.slice(depth))}))`;
  // A page counts on from a list's first number, whatever the others are.
  const number = (counts.get(list.from) ?? Number.parseInt(paint.text(level), 10) - 1) + 1;
  counts.set(list.from, number);
  if (row.mark?.name === "TaskMarker" && level === row.levels.at(-1)) {
    return { kind: "check", value: paint.text(row.mark).slice(1, -1), inset };
  }
  if (list.name === "OrderedList") return { kind: "number", value: String(number), inset };
  const around = row.levels.slice(0, depth).filter(({ kind }) => kind === "item").length;
  return { kind: "bullet", value: SHAPES[Math.min(around, SHAPES.length - 1)], inset };
}

/**
 * @param {Paint} paint
 * @param {Row} row
 * @returns {Record<string, string>}
 */
function attributesOf(paint, row) {
  const { kind, leaf, mark } = row;
  if (kind === "heading" && leaf) {
    const level = leaf.name.slice(-1);
    return { class: `surface-heading surface-h${level}`, role: "heading", "aria-level": level };
  }
  if (kind === "title" && mark)
    return { class: "surface-callout-title", "data-fold": readCallout(paint.text(mark)).fold };
  if (kind === "rule") return { class: "surface-rule-line" };
  const box = itemOf(row) && leaf?.firstChild?.name === "TaskMarker" ? paint.text(leaf.firstChild) : "";
  return box.toLowerCase() === "[x]" ? { class: "surface-done" } : {};
}

/**
 * Whether the page joins the row to the one above.
 * @param {Paint} paint
 * @param {Row} row
 * @param {Row | undefined} above
 */
function runsOn({ state }, { kind, leaf }, above) {
  if (!above || kind !== "text" || above.kind !== "text" || leaf?.from !== above.leaf?.from) return false;
  return state.facet(context).reading.strictLineBreaks && leaf?.resolveInner(above.line.to, 1).type.is(leaf.name);
}

/**
 * The number of a list's last item before a position.
 * @param {Paint} paint
 * @param {SyntaxNode} list
 * @param {number} position
 */
function countBefore(paint, list, position) {
  const cursor = list.cursor();
  let more = cursor.firstChild();
  let count = Number.parseInt(markerOf(paint.state, cursor.node), 10) - 1;
  for (; more && cursor.to < position; more = cursor.nextSibling()) count++;
  return count;
}

/** @type {Painter} */
function paintRows(block, paint) {
  if (block.parent?.parent) return;
  const { state, span } = paint;
  const [rows, counts] = [rowsIn(state, Math.max(block.from, span.from), Math.min(block.to, span.to)), new Map()];
  if (block.name === "OrderedList") counts.set(block.from, countBefore(paint, block, span.from));

  for (const [index, row] of rows.entries()) {
    const { line, levels, kind, leaf, mark } = row;
    const closing = closingMarks(state, row);
    if (closing && closing.from < line.from) {
      paint.hide(line, { block: true });
      continue;
    }
    if (closing && mark) paint.hide(closing);
    if (runsOn(paint, row, rows[index - 1])) {
      paint.replace({ from: line.from - 1, to: row.from }, SPACE);
      continue;
    }

    const items = levels.filter(({ opens, kind }) => opens && kind === "item");
    const markers = items.map((level) => itemMarker(paint, row, level, counts));
    if (kind === "title" && mark) {
      markers.push({ kind: "callout-icon", value: "", inset: "-32px" });
      const name = new Ornament("span", "surface-callout-name", readCallout(paint.text(mark)).title);
      if (isEmpty(row)) paint.add(line.to, name, { side: 1 });
    }
    const from = levels.find(({ opens, kind }) => opens && kind === "footnote")?.to ?? line.from;
    paint.prefix({ from, to: row.from }, markers.length ? new Markers(markers) : undefined);
    if (kind === "rule" && leaf) paint.replace({ from: row.from, to: line.to }, RULE);

    const attributes = attributesOf(paint, row);
    if (Object.keys(attributes).length) paint.lines(line, attributes);
  }
}

const HEADINGS = [..."123456"].flatMap((level) => [`ATXHeading${level}`, `SetextHeading${level}`]);
const BLOCKS = ["Paragraph", "Blockquote", "BulletList", "OrderedList", "FootnoteDefinition", "HorizontalRule"];

export const painters = Object.fromEntries([...BLOCKS, ...HEADINGS].map((name) => [name, paintRows]));

// What the table's bar offers.
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  BetweenHorizontalEnd,
  BetweenHorizontalStart,
  BetweenVerticalEnd,
  BetweenVerticalStart,
  CornerDownLeft,
  TextAlignCenter,
  TextAlignEnd,
  TextAlignStart,
  Trash2,
} from "lucide";

import { caretPlace } from "./caret.js";
import {
  addColumn,
  addRow,
  align,
  alignmentOf,
  apply,
  deleteColumn,
  deleteRow,
  deleteTable,
  moveColumn,
  moveRow,
  writeBelow,
} from "./structure.js";

/** @import { IconNode } from "lucide" */
/** @import { Control } from "../feature.js" */
/** @import { Place } from "./grid.js" */
/** @import { Alignment, Edit } from "./structure.js" */

/**
 * @param {string} name
 * @param {IconNode} icon
 * @param {(place: Place) => Edit} edit
 * @param {(place: Place) => boolean} [fits]
 * @returns {Control}
 */
function item(name, icon, edit, fits = () => true) {
  return {
    id: `table_${name}`,
    icon,
    enabled(state) {
      const place = caretPlace(state);
      return place !== null && fits(place);
    },
    run(view) {
      const place = caretPlace(view.state);
      if (place) apply(view, place.grid, edit(place));
    },
  };
}

/** @param {Place} place A cell that a row has too many is in no column. */
const inColumn = ({ grid, column }) => column < grid.width;

/**
 * Choosing the alignment that a column has takes it away.
 * @param {Alignment} side
 * @param {IconNode} icon
 */
const aligning = (side, icon) =>
  item(`align_${side}`, icon, (at) => align(at, alignmentOf(at.grid, at.column) === side ? "" : side), inColumn);

/** @type {Record<string, Control[]>} By the words that name each. */
export const MENUS = {
  table_row: [
    item("row_above", BetweenHorizontalStart, (at) => addRow(at, at.row)),
    item("row_below", BetweenHorizontalEnd, (at) => addRow(at, at.row + 1)),
    item(
      "row_up",
      ArrowUp,
      (at) => moveRow(at, at.row - 1),
      (at) => at.row > 0,
    ),
    item(
      "row_down",
      ArrowDown,
      (at) => moveRow(at, at.row + 1),
      (at) => at.row + 1 < at.grid.height,
    ),
    item("row_delete", Trash2, deleteRow, (at) => at.grid.height > 1),
  ],
  table_column: [
    item("column_before", BetweenVerticalStart, (at) => addColumn(at, at.column), inColumn),
    item("column_after", BetweenVerticalEnd, (at) => addColumn(at, at.column + 1), inColumn),
    item(
      "column_back",
      ArrowLeft,
      (at) => moveColumn(at, at.column - 1),
      (at) => at.column > 0 && inColumn(at),
    ),
    item(
      "column_on",
      ArrowRight,
      (at) => moveColumn(at, at.column + 1),
      (at) => at.column + 1 < at.grid.width,
    ),
    aligning("left", TextAlignStart),
    aligning("center", TextAlignCenter),
    aligning("right", TextAlignEnd),
    item("column_delete", Trash2, deleteColumn, (at) => at.grid.width > 1 || !inColumn(at)),
  ],
  table: [
    { ...item("write_below", CornerDownLeft, (at) => writeBelow(at)), key: "Mod-Enter" },
    item("delete", Trash2, deleteTable),
  ],
};

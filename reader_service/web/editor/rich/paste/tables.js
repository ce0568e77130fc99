// Makes each pasted table a plain grid, which is all that a note's table can be.
import { textOf } from "./page.js";

/** @import { Pasted } from "./page.js" */

const MOST_COLUMNS = 200;

/**
 * @param {Pasted} page
 * @param {HTMLTableElement} table
 * @returns {HTMLElement[][]} A merged cell is at its first place, and its other places are empty.
 */
function gridOf(page, { rows }) {
  /** @type {HTMLElement[][]} */
  const grid = [...rows].map(() => []);
  for (const [top, row] of [...rows].entries()) {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top][left]) left++;
      const width = Math.max(1, Math.min(cell.colSpan, MOST_COLUMNS - left));
      // Excel spans the cells that a long text only runs over.
      const runsOver = /mso-ignore:\s*colspan/.test(cell.getAttribute("style") ?? "");
      if ((width > 1 && !runsOver) || cell.rowSpan > 1) page.losses.add("merged");
      for (const places of grid.slice(top, top + Math.max(cell.rowSpan, 1))) {
        for (let column = left; column < left + width; column++) places[column] = page.make("td");
      }
      grid[top][left] = cell;
    }
  }
  const width = grid.reduce((widest, { length }) => Math.max(widest, length), 0);
  const filled = grid.filter(({ length }) => length);
  return filled.map((cells) => Array.from({ length: width }, (_, column) => cells[column] ?? page.make("td")));
}

/**
 * The first row becomes the head, which a note's table must have. So this comes before styles are read.
 * @param {Pasted} page
 */
export function readTables(page) {
  // Confluence repeats a table's head, to keep it in view.
  page.drop("thead.tableFloatingHeader, .pm-table-sticky-wrapper table");
  for (const table of /** @type {HTMLTableElement[]} */ (page.all("table"))) {
    const grid = gridOf(page, table);
    const isInner = Boolean(table.parentElement?.closest("table"));
    const isLayout = table.role === "presentation" || grid.flat().length < 2;
    if (table.caption && textOf(table.caption)) table.before(page.make("p", {}, ...table.caption.childNodes));
    if (isInner && !isLayout) page.losses.add("nested");
    if (isInner || isLayout) {
      const parts = isLayout ? grid.flat().map((cell) => [cell]) : grid;
      table.replaceWith(
        ...parts.map((cells) => page.make("div", {}, ...cells.flatMap((cell) => [...cell.childNodes, " "]))),
      );
      continue;
    }
    if (table.querySelector("td :is(li, pre, h1, h2, h3, h4, h5, h6)")) page.losses.add("nested");
    const rows = grid.map((cells, index) => {
      const kept = cells.map((cell) =>
        page.make(index ? "td" : "th", { style: cell.style.cssText }, ...cell.childNodes),
      );
      return page.make("tr", {}, ...kept);
    });
    table.replaceChildren(...rows);
  }
}

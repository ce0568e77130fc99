// Tables as a grid, drawn over their own text.
import { Table } from "lucide";

import { insertBlock } from "../insert.js";
import { bar } from "./bar.js";
import { hyphens, typedLine } from "./by-hand.js";
import { caretPlace, keepCaretInCells, missingColumn } from "./caret.js";
import { clipboard } from "./clipboard.js";
import { gridDrawing } from "./drawing.js";
import { events } from "./events.js";
import { keepGrid } from "./guard.js";
import { keys } from "./keys.js";
import { PAINTERS } from "./painters.js";

/** @import { Feature } from "../feature.js" */

/** @type {Feature} */
export const table = {
  painters: PAINTERS,
  controls: [
    {
      id: "table",
      icon: Table,
      run: (view) => insertBlock(view, "| ", " |  |  |\n| --- | --- | --- |\n|  |  |  |"),
      enabled: (state) => !caretPlace(state),
    },
  ],
  // The later of two filters runs first.
  extension: [typedLine, missingColumn, keepCaretInCells, keepGrid, hyphens, gridDrawing, keys, events, clipboard, bar],
};

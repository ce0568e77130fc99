// What must be added around new text so that it is a paragraph of its own, and not part of a neighbour.
import { paragraphBreak } from "../../prefixes.js";
import { blankLine, Edit, gapAbove, gapBelow } from "./edit.js";
import { isEmpty, isGap, prefixOf, rowBelow, sharedDepth } from "./rows.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Row } from "./rows.js" */

/**
 * @typedef {object} Room
 * @property {number} from From here to the text's place, `before` replaces what is there.
 * @property {string} before
 * @property {string} after
 */

/**
 * @param {EditorState} state
 * @param {Row} row
 * @param {number} position
 * @returns {Room | null} Null where text can go as it is.
 */
export function roomAt(state, row, position) {
  const prefix = prefixOf(row);
  const parting = paragraphBreak(prefix);
  if (row.kind !== "rule" && !isEmpty(row)) return null;
  const below = gapBelow(state, row);
  const after = below === null ? "" : `\n${below}`;
  if (row.kind === "rule" && position > row.from) return { from: position, before: parting, after };
  if (row.kind === "rule" || isGap(row)) {
    const above = gapAbove(state, row);
    const lead = row.kind === "rule" ? state.sliceDoc(row.line.from, position) : prefix;
    return {
      from: row.line.from,
      before: (above === null ? "" : `${above}\n`) + lead,
      after: row.kind === "rule" ? parting : after,
    };
  }
  // An item, heading or box may have lost its last space to another editor.
  const before = position > row.line.from && /\S/.test(state.sliceDoc(position - 1, position)) ? " " : "";
  const next = rowBelow(state, row);
  const isLazy =
    row.kind === "blank" &&
    next &&
    !isGap(next) &&
    !next.levels.at(-1)?.opens &&
    sharedDepth(row, next) < row.levels.length;
  return { from: position, before, after: isLazy ? `\n${blankLine(row, next)}` : "" };
}

/**
 * Makes the room at the caret before there is any text for it.
 * @param {EditorState} state
 * @param {Row} row
 */
export function openRoom(state, row) {
  const { head } = state.selection.main;
  const room = roomAt(state, row, head);
  if (!room || state.sliceDoc(room.from, head) === room.before + room.after) return null;
  return new Edit(state).replace(room.from, head, room.before + room.after).done(room.from, room.before.length);
}

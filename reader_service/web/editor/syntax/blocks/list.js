// List items are read one by one, so that an edit in a long list costs one item, and are then gathered into lists.
import { node } from "../nodes.js";
import { endOf, skip, skipBack } from "../text.js";
import { columnAfter } from "./state.js";

/** @import { Node } from "../nodes.js" */
/** @import { BlockRule, BlockState, Within } from "./state.js" */

/** What an item has as its `list` if it goes on with the one above. Any other has the name of the list that it opens. */
const SAME_LIST = "same";
const MARKER = /(?:(\d{1,9})[.)]|[-+*])(?![^ \t])/y;

/**
 * @template {object} T
 * @template U
 * @param {(T & {list?: string})[]} blocks
 * @param {(name: string, items: T[]) => U} gather
 * @returns {(T | U)[]}
 */
export function listsOf(blocks, gather) {
  const gathered = [];
  for (let first = 0, after = 1; first < blocks.length; first = after++) {
    const { list } = blocks[first];
    while (blocks[after]?.list === SAME_LIST) after++;
    gathered.push(list ? gather(list, blocks.slice(first, after)) : blocks[first]);
  }
  return gathered;
}

/**
 * What the items of one list share. To MkDocs, all bullets are alike, and so are all numbers.
 * @param {BlockState} state
 * @param {RegExpExecArray} marker
 */
function kindOf(state, marker) {
  if (state.note.grammar.isMkDocs) return marker[1] ? "." : "-";
  return marker[0].slice(-1);
}

/**
 * @param {BlockState} state
 * @param {number} line
 * @param {Within} [within] With "list", only a marker that goes on with the list above counts.
 */
export function listMarker(state, line, within) {
  const marker = state.match(MARKER, line);
  if (!marker || state.isCode(line) || (within === "list" && kindOf(state, marker) !== state.above)) return null;
  const { end } = state.line(line);
  // To the server, an item that was just indented is text until its first word is typed. Its author must see an item.
  const isBegun = state.listIndent >= 0 && endOf(marker) < end;
  const mayInterrupt = (isBegun || skip(state.text, endOf(marker)) < end) && Number(marker[1] ?? 1) === 1;
  return within !== "paragraph" || state.isOutdented(line) || mayInterrupt ? marker : null;
}

/**
 * @param {BlockState} state
 * @param {number} line
 * @param {RegExpExecArray} marker
 * @param {() => Node[]} readContent
 * @returns {Node & {list: string}}
 */
export function item(state, line, marker, readContent) {
  // It starts with its own indentation, but never within the label of a footnote on the same line.
  const from = Math.max(state.positionAt(line, state.indent), skipBack(state.text, marker.index, 0));
  const kind = kindOf(state, marker);
  const list = state.above === kind ? SAME_LIST : marker[1] ? "OrderedList" : "BulletList";
  const blocks = readContent();
  const to = Math.max(state.line(line).end, blocks.at(-1)?.to ?? 0);
  // Two blank lines after an empty item end its list.
  state.after = state.isEmpty(state.next) ? "" : kind;
  const mark = node("ListMark", marker.index, endOf(marker));
  return { ...node("ListItem", from, to, [mark, ...blocks]), list };
}

/**
 * Reads a container whose first line starts with a marker.
 * @param {BlockState} state
 * @param {number} line
 * @param {number} end
 * @param {{start: number, indent: number}} first Where the content starts on that line.
 * @param {Parameters<BlockState["blocks"]>[2]} container
 */
export function blocksAfterMarker(state, line, end, first, container) {
  const whole = state.line(line);
  state.lines.set(line, { ...whole, ...first });
  const blocks = state.blocks(line, end, container);
  state.lines.set(line, whole);
  return blocks;
}

/** @type {BlockRule} */
export function listItem(state, line, end, within) {
  const { indent, origin, end: lineEnd } = state.line(line);
  const isTooDeep = state.listIndent >= 0 && indent - state.listIndent >= 4 && state.isOutdented(line);
  const marker = !isTooDeep && listMarker(state, line, within);
  if (!marker) return null;
  return () =>
    item(state, line, marker, () => {
      const [start, afterMarker] = [skip(state.text, endOf(marker)), indent + marker[0].length];
      if (start === lineEnd && state.isEmpty(line + 1)) {
        state.next = Math.min(line + 2, end);
        return [];
      }
      const column = columnAfter(state.text, endOf(marker), start, origin + afterMarker) - origin;
      const content = start === lineEnd || column > afterMarker + 4 ? afterMarker + 1 : column;
      const container = { indent: content, listIndent: state.indent, above: "item" };
      return blocksAfterMarker(state, line, end, { start, indent: column }, container);
    });
}

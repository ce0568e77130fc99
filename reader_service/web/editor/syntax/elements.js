// Where each block-level element of an author's HTML ends.
import { LAX_TAG } from "./html.js";
import { Scanner } from "./scanner.js";
import { endOf, exec } from "./text.js";

/** @import { Note } from "./note.js" */

const NAMES = `address dd dt figcaption h[1-6] legend li p summary td th article aside blockquote body center colgroup
  details div dl fieldset figure footer form header hr html iframe main nav object ol section table tbody tfoot thead
  tr ul video`;
export const BLOCK_TAG = new RegExp(`</?(?:${NAMES.replace(/\s+/g, "|")})(?![^\\s/>])`, "iy");
const SIGNIFICANT = /(?<![^\n])[ \t>]*(`{3,}(?![^`\n]*`)|~{3,})|(`+)|</g;

/**
 * Those of block-level elements, outside code and comments.
 * @param {string} text
 */
function* blockTags(text) {
  const scanner = new Scanner(text);
  let [position, fence] = [0, ""];
  const search = () => exec(SIGNIFICANT, text, position);
  for (let found = search(); found; found = search()) {
    position = endOf(found);
    if (found[1]) fence = !fence ? found[1] : found[1].startsWith(fence) ? "" : fence;
    else if (fence) continue;
    else if (found[2]) position = scanner.codeEnd(found.index, position) || position;
    else if (text.startsWith("<!--", found.index)) position = scanner.commentEnd(found.index) || position;
    else if (exec(BLOCK_TAG, text, found.index)) {
      const tag = exec(LAX_TAG, text, found.index);
      if (!tag) continue;
      position = endOf(tag);
      yield tag;
    }
  }
}

/**
 * The length of each element that ends, by where it starts.
 * @param {string} text
 */
function elementLengths(text) {
  /** @type {Map<number, number>} */
  const lengths = new Map();
  const counts = new Map();
  const opened = [];
  for (const tag of blockTags(text)) {
    const name = tag[2].toLowerCase();
    if (name === "hr") lengths.set(tag.index, tag[0].length);
    else if (!tag[1]) {
      opened.push({ name, start: tag.index });
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    while (tag[1] && counts.get(name)) {
      const [inner] = opened.splice(-1);
      counts.set(inner.name, counts.get(inner.name) - 1);
      if (inner.name !== name) continue;
      lengths.set(inner.start, endOf(tag) - inner.start);
      break;
    }
  }
  return lengths;
}

/** @type {(note: Note, name: string, position: number) => number} */
export const elementLength = (note, _name, position) => note.index(elementLengths).get(position) ?? 0;

// In MkDocs a block of HTML ends with its element, and the `markdown` attribute makes an element's content Markdown.
import { htmlBlock as commonBlock, lastOfRun, readHtml } from "../blocks/html.js";
import { BLOCK_TAG, elementLength } from "../elements.js";
import { LAX_TAG } from "../html.js";
import { exec } from "../text.js";

/** @import { BlockRule } from "../blocks/state.js" */

const VERBATIM = /<(?:script|style|pre|noscript|template)(?![^\s>])/iy;
const HOLDS_BLOCKS = /\n[ \t>]*(?:\n|```|~~~|-+8<-)|<[^<>]*\smarkdown(?![\w-])/i;

/** @type {BlockRule} An element that holds Markdown or several blocks is left to the server as a whole. */
export function htmlBlock(state, start, end, within) {
  if (state.match(VERBATIM, start)) return commonBlock(state, start, end, within);
  const [{ note, text }, from] = [state, state.line(start).start];
  if (!state.match(BLOCK_TAG, start) || state.isCode(start)) return null;
  // The tag may run over several lines, but not past another.
  state.scanner.find("<", from + 1);
  const tag = exec(LAX_TAG, text, from);
  if (!tag) return null;
  return () => {
    const length = tag[1] ? tag[0].length : note.ask(elementLength, "", from);
    const last = length ? Math.min(note.lineAt(from + length), end - 1) : lastOfRun(state, start, end);
    if (!HOLDS_BLOCKS.test(text.slice(from, state.line(last).end))) return readHtml(state, start, last);
    state.blocks(start + 1, last, { slack: Number.POSITIVE_INFINITY });
    return state.take("ForeignBlock", start, last);
  };
}

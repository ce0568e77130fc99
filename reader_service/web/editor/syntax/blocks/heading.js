// `# Heading` and `---`.
import { node } from "../nodes.js";
import { endOf, skipBack } from "../text.js";

/** @import { BlockRule } from "./state.js" */

/** @type {BlockRule} */
export function heading(state, line) {
  const mark = state.match(/#{1,6}(?![^ \t])/y, line);
  if (!mark || state.isCode(line)) return null;
  return () => {
    const [{ text }, from] = [state, endOf(mark)];
    const to = skipBack(text, state.line(line).end, from);
    const closing = skipBack(text, to, from, "#");
    const isClosed = closing > from && closing < to && " \t".includes(text[closing - 1]);
    return state.take(`ATXHeading${mark[0].length}`, line, line, [
      node("HeaderMark", mark.index, from),
      ...state.inlines(from, isClosed ? closing : to),
      ...(isClosed ? [node("HeaderMark", closing, to)] : []),
    ]);
  };
}

/** @type {BlockRule} */
export function horizontalRule(state, line) {
  const isRule = state.match(/([-*_])[ \t]*\1[ \t]*\1(?:\1|[ \t])*$/y, line) && !state.isCode(line);
  return isRule ? () => state.take("HorizontalRule", line, line) : null;
}

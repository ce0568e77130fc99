// What Obsidian adds to Markdown.

/** @import { BlockParser, InlineParser, MarkdownConfig } from "@lezer/markdown" */

const HIGHLIGHT = { resolve: "Highlight", mark: "HighlightMark" };

/**
 * @param {string} name
 * @param {string} mark
 * @param {string} fence
 * @returns {BlockParser}
 */
function fenced(name, mark, fence) {
  return {
    name,
    before: "HorizontalRule",
    endLeaf: (_cx, line) => name !== "Frontmatter" && line.text.slice(line.pos).trim() === fence,
    parse(cx, line) {
      if (line.text.slice(line.pos).trim() !== fence || (name === "Frontmatter" && cx.lineStart)) return false;
      const from = cx.lineStart + line.pos;
      const marks = [cx.elt(mark, from, from + fence.length)];
      while (cx.nextLine()) {
        if (line.text.slice(line.pos).trim() !== fence) continue;
        marks.push(cx.elt(mark, cx.lineStart + line.pos, cx.lineStart + line.pos + fence.length));
        cx.nextLine();
        break;
      }
      cx.addElement(cx.elt(name, from, cx.prevLineEnd(), marks));
      return true;
    },
  };
}

/**
 * @param {string} name
 * @param {RegExp} pattern Sticky, with a group for each child.
 * @param {string[]} children
 * @returns {InlineParser}
 */
function span(name, pattern, children = []) {
  return {
    name: `${name}${pattern.source}`,
    before: "Link",
    parse(cx, _next, pos) {
      pattern.lastIndex = pos - cx.offset;
      const found = pattern.exec(cx.text);
      if (!found) return -1;
      const parts = children.flatMap((child, index) => {
        const range = found.indices?.[index + 1];
        return range ? [cx.elt(child, cx.offset + range[0], cx.offset + range[1])] : [];
      });
      return cx.addElement(cx.elt(name, pos, pos + found[0].length, parts));
    },
  };
}

const WIKILINK = ["WikilinkMark", "WikilinkTarget", "WikilinkMark", "WikilinkLabel", "WikilinkMark"];

/** @type {MarkdownConfig} */
export const OBSIDIAN = {
  defineNodes: [
    ...["Frontmatter", "MathsBlock", "FootnoteDefinition", "ForeignBlock"].map((name) => ({ name, block: true })),
    ...["FrontmatterMark", "MathsMark", "CommentMark", "Maths", "Highlight", "HighlightMark", "Tag", "BlockId"],
    ...["Wikilink", "Embed", "WikilinkMark", "WikilinkTarget", "WikilinkLabel", "CalloutMark"],
    ...["FootnoteReference", "FootnoteLabel", "InlineFootnote", "FootnoteMark"],
  ],
  parseBlock: [
    fenced("Frontmatter", "FrontmatterMark", "---"),
    fenced("CommentBlock", "CommentMark", "%%"),
    fenced("MathsBlock", "MathsMark", "$$"),
    {
      name: "FootnoteDefinition",
      before: "LinkReference",
      parse(cx, line) {
        const label = /^\[\^[^\]\s]+\]:/.exec(line.text.slice(line.pos))?.[0];
        if (!label) return false;
        const [from, to] = [cx.lineStart + line.pos, cx.lineStart + line.text.length];
        const text = line.text.slice(line.pos + label.length);
        const start = to - text.trimStart().length;
        const body = start < to ? [cx.elt("Paragraph", start, to, cx.parser.parseInline(text.trimStart(), start))] : [];
        cx.nextLine();
        cx.addElement(
          cx.elt("FootnoteDefinition", from, to, [cx.elt("FootnoteLabel", from, from + label.length), ...body]),
        );
        return true;
      },
    },
  ],
  parseInline: [
    span("Comment", /(%%).*?(%%)/dsy, ["CommentMark", "CommentMark"]),
    span("Maths", /(\$\$)[^$]+(\$\$)/dy, ["MathsMark", "MathsMark"]),
    span("Maths", /(\$)[^$\s](?:[^$\n]*[^$\s])?(\$)(?!\d)/dy, ["MathsMark", "MathsMark"]),
    span("Embed", /(!\[\[)([^[\]\n]+?)(?:(\\?\|)([^[\]\n]*))?(\]\])/dy, WIKILINK),
    span("Wikilink", /(\[\[)([^[\]\n]+?)(?:(\\?\|)([^[\]\n]*))?(\]\])/dy, WIKILINK),
    span("CalloutMark", /^\[![^\]\s]+\][+-]?/y),
    span("FootnoteReference", /\[\^[^\]\s]+\]/y),
    span("InlineFootnote", /(\^\[)[^\]]+(\])/dy, ["FootnoteMark", "FootnoteMark"]),
    span("Tag", /(?<!\S)#[\p{L}_][\p{L}\d_/-]*/uy),
    span("BlockId", /(?<!\S)\^[\w-]+$/y),
    {
      name: "Highlight",
      parse(cx, _next, pos) {
        if (cx.slice(pos, pos + 2) !== "==") return -1;
        const [opens, closes] = [cx.slice(pos + 2, pos + 3), cx.slice(pos - 1, pos)].map((side) => /\S/.test(side));
        return cx.addDelimiter(HIGHLIGHT, pos, pos + 2, opens, closes);
      },
    },
  ],
};

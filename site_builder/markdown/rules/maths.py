"""`$x$` and `$$x$$`."""

from markdown_it.rules_block import StateBlock

from site_builder.markdown.maths.tex import REMARK, without_remarks
from site_builder.markdown.source import Excerpt, unmasked
from site_builder.markdown.states import InlineState, content_start, source_of


def maths(state: InlineState) -> bool:
    width = 2 if state.src.startswith("$$", state.pos) else 1
    end = state.excerpt.scanner.maths_end(state.pos)
    if end is None or end > state.posMax or not state.src[state.pos + width : end - width].strip():
        state.append_pending("$" * width)
        state.pos += width
    else:
        tex = without_comments(state.excerpt, state.pos + width, end - width)
        state.emit("maths", end, tex.replace("\\|", "|") if state.run.in_table else tex, display=width == 2)
    return True


def maths_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text, source = state.src, source_of(state)
    opened_at = content_start(state, start)
    if not text.startswith("$$", opened_at) or state.is_code_block(start):
        return False
    closed_at = source.scanner.maths_end(opened_at)
    if closed_at is None:
        return False
    last = source.line_at(closed_at) - 1
    if last >= end or text[closed_at : state.eMarks[last]].strip():
        return False
    # `$$ for dinner` must not pair with a formula some paragraphs below, and show the comments between.
    first_line = text[opened_at + 2 : state.eMarks[start]].strip()
    allows_blank_lines = not first_line or first_line[0] == "\\"
    for line in range(start + 1, last + 1):
        if not allows_blank_lines if state.isEmpty(line) else _leaves_container(state, line):
            return False
    if not silent:
        lines = (text[content_start(state, line) : state.eMarks[line]] for line in range(start, last + 1))
        state.line = last + 1
        token = state.push("maths_block", "", 0)
        excerpt = Excerpt(source, "\n".join(lines), state.eMarks[last])
        token.content = without_comments(excerpt, 2, len(excerpt.text.rstrip()) - 2)
        token.map = [start, state.line]
    return True


def without_comments(excerpt: Excerpt, start: int, end: int) -> str:
    """TeX's own, from a `%` to the end of the line, are recorded as comments too."""
    masked = excerpt.masked(start, end)
    for remark in REMARK.finditer(masked) if "%" in masked else ():
        if remark[1] is None:
            before = len(masked[: remark.start()].rstrip(" \t")) if remark.end() == len(masked) else remark.start()
            excerpt.source.budget.spend(1)
            excerpt.source.comments.append(excerpt.span(start + before, start + remark.end()))
    return without_remarks(unmasked(masked)).strip()


def _leaves_container(state: StateBlock, line: int) -> bool:
    """A formula's lines are often not indented under their list item, but the next item is none of them."""
    is_outdented = state.sCount[line] < state.blkIndent
    return is_outdented and (state.isEmpty(line - 1) or state.src.startswith(("- ", "* "), content_start(state, line)))

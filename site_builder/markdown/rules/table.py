"""GFM tables. Unlike markdown-it's, a `|` in a wikilink or a comment splits no cell, and no cell is dropped."""

import re

from site_builder.markdown.rules.block_id import is_marker_line
from site_builder.markdown.rules.paragraph import Lines
from site_builder.markdown.scanner import COMMENT_OPENERS, Scanner
from site_builder.markdown.source import Excerpt, Span
from site_builder.markdown.states import SYNTAX_START, BlockState, content_start, push_inline

_DELIMITER_ROW = re.compile(r"(?!-[ \t])\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+")
_IN_ROW = re.compile(r"\\.|\||`+|%%|<!--|\[\[(?:(?!\[\[|\]\]).)*+\]\]")
_ALIGNMENTS = {(True, True): "center", (True, False): "left", (False, True): "right", (False, False): ""}
# Short rows are filled up, which a wide head above many of them would turn into millions of cells.
_MOST_FILLED_CELLS = 65_536


def table(state: BlockState, start: int, end: int, silent: bool) -> bool:
    if state.src.find("|", content_start(state, start), state.eMarks[start]) < 0:
        return False
    alignments = _alignments(state, start + 1) if start + 1 < end and not state.is_code_block(start) else []
    if not alignments:
        return False
    head = _cells(state, start)
    if len(head) < len(alignments) or not all(_is_comment(state, cell) for cell in head[len(alignments) :]):
        return False
    if silent:
        return True
    parent, state.parentType = state.parentType, "table"
    opening = state.push("table_open", "table", 1)
    state.budget.spend(len(head))
    state.push("thead_open", "thead", 1)
    _push_row(state, "th", head, alignments)
    state.push("thead_close", "thead", -1)
    rows, state.line = _body(state, start + 2, end)
    if rows:
        state.push("tbody_open", "tbody", 1)
        filled = 0
        for cells in rows:
            missing = max(len(alignments) - len(cells), 0)
            filled += missing
            filling = [(cells[-1][1], cells[-1][1])] * missing if filled <= _MOST_FILLED_CELLS else []
            state.budget.spend(len(filling))
            _push_row(state, "td", cells + filling, alignments)
        state.push("tbody_close", "tbody", -1)
    state.push("table_close", "table", -1)
    opening.map = [start, state.line]
    state.parentType = parent
    return True


def _is_comment(state: BlockState, cell: Span) -> bool:
    text = state.src[cell[0] : cell[1]].strip()
    return text.startswith(COMMENT_OPENERS) and Scanner(text).comment_end(0) == len(text)


def _alignments(state: BlockState, line: int) -> list[str]:
    row = _DELIMITER_ROW.fullmatch(state.src, content_start(state, line), state.eMarks[line])
    if not row or state.sCount[line] < state.blkIndent or state.is_code_block(line):
        return []
    return [_ALIGNMENTS[cell[0] == ":", cell[-1] == ":"] for cell in row[0].replace("|", " ").split()]


def _body(state: BlockState, line: int, end: int) -> tuple[list[list[Span]], int]:
    rows = []
    terminators = state.md.block.ruler.getRules("blockquote")
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        if state.is_code_block(line) or is_marker_line(state, line):
            break
        lines = Lines(state)
        if lines.opens_comment(line):
            last = lines.take(line)
            if lines.only_comments:
                start = content_start(state, line)
                hidden = Excerpt(state.source, state.src[start : state.eMarks[last]], state.eMarks[last])
                hidden.masked(0, len(hidden.text))
                line = last + 1
                continue
            if last > line:
                break
        if any(rule(state, line, end, True) for rule in terminators):
            break
        rows.append(_cells(state, line))
        state.budget.spend(len(rows[-1]))
        line += 1
    return rows, line


def _cells(state: BlockState, line: int) -> list[Span]:
    source = state.source
    text, scanner = state.src, source.scanner
    position = start = content_start(state, line)
    line_end = state.eMarks[line]
    source.budget.require(text.count("|", start, line_end))
    code_end = 0
    cells = []
    while match := _IN_ROW.search(text, position, line_end):
        position = match.end()
        if match[0] == "|" and not (match.start() < code_end and source.options.mkdocs):
            cells.append((start, match.start()))
            start = position
        elif match.start() < code_end:
            continue
        elif match[0][0] == "`":
            code_end = scanner.code_end(*match.span()) or 0
        elif match[0] in COMMENT_OPENERS:
            position = min(scanner.comment_end(match.start()) or position, line_end)
    if text[start:line_end].strip() or len(cells) < 2:
        cells.append((start, line_end))
    if len(cells) > 1 and cells[0][0] == cells[0][1]:
        del cells[0]
    return cells


def _push_row(state: BlockState, tag: str, cells: list[Span], alignments: list[str]) -> None:
    """Neighbouring cells of plain text share one token, since tokens of their own take 20 times the memory."""
    state.push("tr_open", "tr", 1)
    # In MkDocs' dialect any word may be an abbreviation.
    may_share = not state.source.options.mkdocs
    for column, (start, end) in enumerate(cells):
        text = state.src[start:end].strip(" \t")
        if may_share and column < len(alignments) and not SYNTAX_START.search(text):
            if state.tokens[-1].type != "plain_cells":
                state.push("plain_cells", tag, 0).meta = {"start": start, "cells": []}
            state.tokens[-1].meta["cells"].append((alignments[column], text))
            continue
        opening = state.push(f"{tag}_open", tag, 1)
        if column >= len(alignments):
            opening.meta["surplus"] = True
        elif alignments[column]:
            opening.attrs = {"style": f"text-align:{alignments[column]}"}
        push_inline(state, start, end, in_table=True)
        state.push(f"{tag}_close", tag, -1)
    state.push("tr_close", "tr", -1)

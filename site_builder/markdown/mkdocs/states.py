"""The parser's states, where Python-Markdown reads indentation and emphasis otherwise than CommonMark."""

from functools import cached_property
from typing import cast

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline.state_inline import Scanned

from site_builder.markdown.mkdocs.elements import BLOCK_TAG, Elements
from site_builder.markdown.states import BlockState, InlineState, content_start

INDENT = 4
"""Of every container's content."""
FENCES = ("```", "~~~")


class MkDocsBlockState(BlockState):
    unclosed_fences = 0
    slack = 0
    """How much further than `blkIndent` the container's content may be indented, before indentation counts."""

    @cached_property
    def elements(self) -> Elements:
        return Elements(self.src)

    def is_code_block(self, line: int) -> bool:
        if self.sCount[line] - self.blkIndent < INDENT + self.slack:
            return False
        start = content_start(self, line)
        element = self.elements.around(start)
        if element and (element.mode == "raw" or BLOCK_TAG.match(self.src, start) or self._follows_html(line)):
            return False
        return not (self.src.startswith(FENCES, start) and self._follows_text(line))

    def _follows_html(self, line: int) -> bool:
        last = self.tokens[-1] if self.tokens else None
        return bool(last and last.type == "html_block" and last.map and last.map[1] == line)

    def _follows_text(self, line: int) -> bool:
        if self.parentType == "paragraph":
            return True
        opening = self.tokens[-3] if len(self.tokens) > 2 else None
        return bool(opening and opening.type == "paragraph_open" and opening.map and opening.map[1] == line)


class MkDocsInlineState(InlineState):
    @cached_property
    def closing_marks(self) -> dict[str, int]:
        """Where the `~` or `^` that is open will close."""
        return {}

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Punctuation does not stop `**Note:**this`, nor does a space stop `**this **one`."""
        scanned = super().scanDelims(start, canSplitWord)
        if self.src[start] != "*" or scanned.length != 2:
            return scanned
        has_before, has_after = bool(self.src[start - 1 : start].strip()), bool(self.src[start + 2 : start + 3].strip())
        return Scanned(has_after, has_before or (has_after and self._is_in_bold()), 2)

    def _is_in_bold(self) -> bool:
        last = self.delimiters[-1] if self.delimiters else None
        return bool(last and last.marker == ord("*") and last.length == 2 and last.open and not last.close)


def mkdocs_state(state: StateBlock) -> MkDocsBlockState:
    return cast(MkDocsBlockState, state)


def line_text(state: StateBlock, line: int) -> str:
    return state.src[content_start(state, line) : state.eMarks[line]]

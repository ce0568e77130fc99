"""The Markdown of a template: the author's text, less its comments, with some stretches replaced."""

import re
from bisect import bisect_left, bisect_right
from operator import itemgetter

from site_builder.markdown.model import Part, Template
from site_builder.markdown.render.templates import joined
from site_builder.markdown.source import Source, Span

_PREFIX = re.compile(r"[ \t>]*")
_START, _END = itemgetter(0), itemgetter(1)
_SPACES = re.compile(r"[ \t]*")


def _with_line(source: Source, start: int, end: int) -> Span:
    """Widens what is removed, so that it leaves neither an empty line, which ends a paragraph, nor indentation."""
    line_start = source.line_start(source.line_at(start) - 1)
    if not _PREFIX.fullmatch(source.text, line_start, start):
        return start, end
    spaces = _SPACES.match(source.text, end)
    end = spaces.end() if spaces else end
    return (line_start, end + 1) if source.text[end : end + 1] in ("\n", "") else (start, end)


class Comments:
    def __init__(self, source: Source) -> None:
        self._text = source.text
        spans: list[Span] = []
        for start, end in sorted(source.comments):
            if spans and (start <= spans[-1][1] or _SPACES.fullmatch(source.text, spans[-1][1], start)):
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        self.spans = [_with_line(source, *span) for span in spans]

    def text_without(self, start: int, end: int) -> str:
        if not self.spans:
            return self._text[start:end]
        parts = []
        index = bisect_right(self.spans, start, key=_END)
        while index < len(self.spans) and self.spans[index][0] < end:
            parts.append(self._text[start : self.spans[index][0]])
            start = self.spans[index][1]
            index += 1
        return "".join(parts) + self._text[start:end]


class Edits:
    """Replacements, which are made in the order of the text."""

    def __init__(self, source: Source, comments: Comments) -> None:
        self._source = source
        self._comments = comments
        self._edits: list[tuple[int, int, Template]] = []

    def replace(self, span: Span, *parts: Part) -> None:
        self._edits.append((*span, parts))

    def remove(self, start: int, end: int) -> None:
        self.replace(_with_line(self._source, start, end))

    def template(self, start: int, end: int) -> Template:
        edits, text = self._edits, self._comments.text_without
        parts: list[Part] = []
        index = bisect_right(edits, start, key=_END)
        while index < len(edits) and edits[index][0] < end:
            edit_start, edit_end, replacement = edits[index]
            parts.append(text(start, edit_start))
            parts += replacement
            start = edit_end
            index += 1
        rest = text(start, end)
        if parts:
            return joined([*parts, rest])
        return (rest,) if rest else ()

    def take(self, start: int, end: int) -> Template:
        """The template of the stretch edited last, whose edits are then forgotten: it moves into a slot."""
        template = self.template(start, end)
        del self._edits[bisect_left(self._edits, start, key=_START) :]
        return template

    def line_breaks(self) -> list[int] | None:
        """For each line of the source, how many breaks the template's text has for it. None if one for each."""
        source, text = self._source, self._source.text
        changes: list[tuple[int, int, Template]] = [(start, end, ()) for start, end in self._comments.spans]
        changes += [edit for edit in self._edits if "\n" in text[edit[0] : edit[1]] or _breaks(edit[2])]
        if not changes:
            return None
        breaks = [1] * len(source.line_starts)
        for start, end, parts in changes:
            first, last = source.line_at(start) - 1, source.line_at(end) - 1
            kept = min(_breaks(parts), last - first)
            breaks[first:last] = [1] * kept + [0] * (last - first - kept)
            breaks[first] += _breaks(parts) - kept
        return breaks


def _breaks(parts: Template) -> int:
    return sum(part.count("\n") for part in parts if isinstance(part, str))

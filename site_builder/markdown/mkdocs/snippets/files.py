"""The lines that a snippet selects from its file."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from site_builder.forms import Snippet
from site_builder.markdown.grammar import Grammar
from site_builder.markdown.model import Options
from site_builder.markdown.render.edits import Comments
from site_builder.markdown.render.hidden_html import without_hidden
from site_builder.markdown.source import Inclusion, Source
from site_builder.media import kind
from site_builder.snippet_syntax import DEEPEST, MOST_CHARACTERS, MOST_IN_A_NOTE, SCISSORS, SECTION_MARK, Target

_MAY_HIDE = ("%", "<", "{")

NO_SNIPPET = (
    "is neither a note of this audience nor a text file in its manifest's `sources`; "
    "correct the path, or list the file there"
)


class Selected(NamedTuple):
    path: str
    lines: list[str]
    numbers: list[int]


class _File:
    def __init__(self, snippet: Snippet) -> None:
        self.snippet = snippet
        self.lines = snippet.text.replace("\0", "\ufffd").split("\n")

    @cached_property
    def sections(self) -> dict[str, range]:
        """One that is never ended runs to the end of the file."""
        starts: dict[str, int] = {}
        ends: dict[str, int] = {}
        for index, line in enumerate(self.lines):
            if SCISSORS in line and (mark := SECTION_MARK.search(line)) and not mark["escape"]:
                (starts if mark["edge"].lower() == "start" else ends).setdefault(mark["name"], index)
        return {name: range(start + 1, ends.get(name, len(self.lines))) for name, start in starts.items()}

    def indexes(self, target: Target) -> list[range] | None:
        if target.section:
            return [self.sections[target.section]] if target.section in self.sections else None
        # Line numbers count a note's frontmatter, which is never included.
        above = self.snippet.first_line - 1
        total = above + len(self.lines)
        ranges = []
        for first, last in target.ranges or ((None, None),):
            start = 0 if first is None else first - 1 if first > 0 else total + first
            end = total if last is None else last if last > 0 else total + 1 + last
            ranges.append(range(max(start - above, 0), min(end, total) - above))
        return ranges


class SnippetFiles:
    """Of one note. It keeps what they bring within the limits."""

    def __init__(self, snippets: Sequence[Snippet], grammar: Grammar, options: Options) -> None:
        self.grammar, self._options = grammar, options
        self._snippets = {snippet.name: snippet for snippet in snippets}
        self._files: dict[str, _File] = {}
        self._shown: dict[str, list[str | None]] = {}
        self._chain: list[Target] = []
        self._count = self._characters = 0

    def __contains__(self, name: str) -> bool:
        return name in self._snippets

    @contextmanager
    def opened(self, target: Target, host: Source, line: int, *, in_code: bool) -> Iterator[Selected | None]:
        """Gives None, and reports why at that line of the host, if there is nothing to include."""
        selected = self._selected(target, host, line, in_code=in_code)
        self._chain.append(target)
        yield selected
        self._chain.pop()

    def _selected(self, target: Target, host: Source, line: int, *, in_code: bool) -> Selected | None:
        assert self._options.mkdocs
        severity, subject = self._options.mkdocs.missing_snippet, f'the snippet "{target.name}"'
        if target.name not in self._snippets:
            host.report(severity, "broken_snippet", f"{subject} {NO_SNIPPET}", line)
            return None
        snippet = self._snippets[target.name]
        file = self._files.get(snippet.path) or self._files.setdefault(snippet.path, _File(snippet))
        if (ranges := file.indexes(target)) is None:
            message = f'{subject} has no section "{target.section}"; correct the name, or mark the section'
            host.report(severity, "broken_snippet", message, line)
            return None
        if target in self._chain:
            host.report(severity, "broken_snippet", f"{subject} includes itself; remove this line", line)
            return None
        if not self._admits(file, ranges):
            message = (
                f"with {subject}, the note is over a limit on snippets: {DEEPEST} deep, {MOST_IN_A_NOTE:,} in all, "
                f"{MOST_CHARACTERS:,} characters; include less"
            )
            host.report("error", "snippet_limit", message, line)
            return None
        is_markdown = not in_code or kind(snippet.path) == "note"
        lines = self._shown_lines(file, host) if is_markdown else file.lines
        kept = [(n, text) for each in ranges for n in each if (text := without_mark(lines[n])) is not None]
        return Selected(snippet.path, [text for _, text in kept], [n + snippet.first_line for n, _ in kept] or [1])

    def _admits(self, file: _File, ranges: list[range]) -> bool:
        self._count += 1
        if self._count > MOST_IN_A_NOTE or len(self._chain) >= DEEPEST:
            return False
        for each in ranges:
            if self._characters <= MOST_CHARACTERS:
                self._characters += sum(len(file.lines[index]) + 1 for index in each)
        return self._characters <= MOST_CHARACTERS

    def _shown_lines(self, file: _File, host: Source) -> Sequence[str | None]:
        """None for a line that is all hidden. The whole file is read, since a range may start within a comment."""
        snippet = file.snippet
        if not any(sign in snippet.text for sign in _MAY_HIDE):
            return file.lines
        if snippet.path not in self._shown:
            numbers = range(snippet.first_line, snippet.first_line + len(file.lines))
            apart = Inclusion(Source("", self._options), 1, snippet.path, numbers)
            whole = Source("\n".join(file.lines) + "\n", self._options, inclusion=apart)
            tokens = self.grammar.read_blocks(whole, snippets=SnippetFiles((), self.grammar, self._options))
            self.grammar.read_inlines(tokens)
            without_hidden(tokens, whole)
            host.diagnostics += (found for found in whole.diagnostics if found.code == "unclosed_comment")
            self._shown[snippet.path] = list(_without_comments(whole))
        return self._shown[snippet.path]


def _without_comments(source: Source) -> Iterator[str | None]:
    comments, spans = Comments(source), deque(sorted(source.comments))
    for index in range(len(source.line_starts) - 1):
        start, end = source.line_start(index), source.line_end(index)
        while spans and spans[0][1] <= start:
            spans.popleft()
        text = comments.text_without(start, end)
        yield None if spans and spans[0][0] <= end and not text.strip() else text


def without_mark(line: str | None) -> str | None:
    """A line that marks a section is left out, unless a `;` escapes the mark."""
    if line is None or SCISSORS not in line or not (mark := SECTION_MARK.search(line)):
        return line
    return line[: mark.start()] + line[mark.start() + 1 :] if mark["escape"] else None

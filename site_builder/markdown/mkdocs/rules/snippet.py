"""`--8<-- "file"`, and a block of names between two `--8<--` lines. Each file is read as blocks of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.markdown.mkdocs.snippets.files import SnippetFiles
from site_builder.markdown.mkdocs.states import line_text
from site_builder.markdown.source import Inclusion, Source, TooDeep
from site_builder.markdown.states import InlineState, content_start, source_of
from site_builder.markdown.tokens import new_token
from site_builder.snippet_syntax import DIRECTIVE, SCISSORS, SECTION_MARK, Target, directives, target_of

_ESCAPED = re.compile(r"(?<![^\n]);(?=;*+-++8<-)")


@dataclass(slots=True)
class Included:
    source: Source
    tokens: list[Token]


def snippet(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = line_text(state, start)
    if SCISSORS not in text or state.is_code_block(start) or (last := _last_line(state, text, start, end)) is None:
        return False
    if not silent:
        source, files = source_of(state), state.env["snippets"]
        targets = directives([line_text(state, line) for line in range(start, last + 1)])
        state.line = last + 1
        token = state.push("snippet", "", 0)
        token.map = [start, state.line]
        token.meta = {
            "span": (content_start(state, start), state.eMarks[last]),
            "included": [_included(target, source, start + index + 1, files) for index, target in targets if target],
        }
    return True


def _last_line(state: StateBlock, text: str, start: int, end: int) -> int | None:
    if not (directive := DIRECTIVE.fullmatch(text)):
        return start if SECTION_MARK.fullmatch(text.rstrip()) else None
    if directive["quoted"]:
        return start
    for line in range(start + 1, end):
        if (closer := DIRECTIVE.fullmatch(line_text(state, line))) and not closer["quoted"] and not closer["escape"]:
            return line
    return None


def _included(target: Target, host: Source, line: int, files: SnippetFiles) -> Included | None:
    with files.opened(target, host, line, in_code=False) as selected:
        if selected is None:
            return None
        inclusion = Inclusion(host, host.note_line(line), selected.path, selected.numbers)
        source = Source("\n".join(selected.lines).rstrip("\n") + "\n", host.options, inclusion=inclusion)
        try:
            return Included(source, files.grammar.read_blocks(source, snippets=files))
        except TooDeep:
            raise TooDeep(inclusion.line) from None


def appended(source: Source, files: SnippetFiles, names: Sequence[str]) -> list[Token]:
    """One that the note's audience lacks is reported once, for the config."""
    lines = source.text.count("\n")
    targets = [target for target in map(target_of, names) if target.name in files]
    included = [_included(target, source, lines, files) for target in targets]
    return [new_token("snippet", "", 0, map=[lines, lines], meta={"included": included})] if included else []


def escape(state: InlineState) -> bool:
    """Drops the `;` that keeps a line from being a snippet."""
    if not _ESCAPED.match(state.src, state.pos, state.posMax):
        return False
    state.pos += 1
    return True

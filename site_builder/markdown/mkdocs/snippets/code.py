"""Snippets within a block of code."""

from collections.abc import Sequence

from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT
from site_builder.markdown.mkdocs.snippets.files import SnippetFiles, without_mark
from site_builder.markdown.source import Inclusion, Source
from site_builder.snippet_syntax import DIRECTIVE, SCISSORS, directives


def with_snippets(code: str, source: Source, first_line: int, files: SnippetFiles) -> tuple[str, bool]:
    """The code as it is shown, and whether a snippet is missing from it."""
    kept = [
        (n, text) for n, line in enumerate(code.split("\n"), first_line) if (text := without_mark(line)) is not None
    ]
    lines, is_incomplete = _expanded([text for _, text in kept], [n for n, _ in kept], source, files)
    text = "\n".join(lines).strip("\n")
    return f"{text}\n" if text else "", is_incomplete


def _expanded(
    lines: Sequence[str], numbers: Sequence[int], source: Source, files: SnippetFiles
) -> tuple[list[str], bool]:
    targets, expanded, is_incomplete = dict(directives(lines)), [], False
    for index, line in enumerate(lines):
        if index not in targets or not line.strip():
            is_escaped = SCISSORS in line and (found := DIRECTIVE.fullmatch(line)) and found["escape"]
            expanded.append(line.replace(";", "", 1) if is_escaped else line)
        elif target := targets[index]:
            with files.opened(target, source, numbers[index], in_code=True) as selected:
                if selected is None:
                    is_incomplete = True
                    continue
                inclusion = Inclusion(source, source.note_line(numbers[index]), selected.path, selected.numbers)
                inner = Source("", source.options, inclusion=inclusion)
                brought, lacks = _expanded(selected.lines, range(1, len(selected.lines) + 1), inner, files)
            indent = line[: len(line) - len(line.lstrip())].expandtabs(4)
            source.budget.spend(len(brought) * (1 + len(indent)) // CHARACTERS_PER_ELEMENT)
            expanded += (indent + each if each else "" for each in brought)
            is_incomplete |= lacks
    return expanded, is_incomplete

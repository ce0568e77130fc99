"""Finds what looks like frontmatter in a note's body: in the wrong place, between the wrong rules, or without any."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.source.property_text import normalised

_DASHES = r"\-—–−－+＋"
# Autocorrect and input methods make dashes of hyphens. Other generators write `+++`, `;;;`, `---toml` or `...`.
_RULE = rf"(?:[{_DASHES}](?: ?[{_DASHES}])++|[—–]|[;=*_.]{{3,}}+)"
_RULE_LINE = re.compile(rf"\s*+{_RULE}\s*+(?:[a-z]{{2,4}}|#.*|%%|-->)?\s*+")
_KEY = r"[\w@$\u2600-\u27bf\U0001f300-\U0001faff][\w ./()?-]{0,63}+"
_PROPERTY = re.compile(rf"""[\s"'“”‘’{{.;—–+-]*+(?:#\+)?{_KEY}["'“”‘’]?\s*+[:=;](?!//)|\s*+\{{\s*+$""")
_CONTINUATION = re.compile(r"\s|- |[\]}]|\[+[\w.]+\]+$")
_FENCE = re.compile(r"\s*+(?:```|~~~)")
_BLANK = r"[\s\x00-\x1f\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u2800\u3164\ufe0f\ufeff\ufffc\ufffd]"
_SPACE = re.compile(rf"{_BLANK}*+")
_UNSEEN = re.compile(r"%%(.*?)%%|<!--(.*?)-->|<%.*?%>|\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_RULE_AT_END = re.compile(rf"[{_DASHES}](?:(?<=[—–])|[{_DASHES}]{{2}}){_BLANK}{{0,8}}?\n")
_LANDMARK = re.compile(
    r"^[ \t]*+(?:(?:[-*+]|[0-9]{1,9}[.)]) ++)?(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?![^`\n]*+`)"
    r"(?s:.*?)(?:^[ \t]*+(?P=fence)(?P=mark)*+[ \t]*+$|\Z)"
    r"|^[ \t]*+<pre\b(?s:.*?)(?:</pre>|\Z)"
    rf"|^(?! {{4}}|\t)[^\n]*?(?P<rule>[{_DASHES}]{{3}}|[—–]){_BLANK}{{0,8}}?\n",
    re.MULTILINE,
)
# Dataview's fields commonly follow the title. With one colon, `Status: Draft` there is a document's own header.
_FIELDS_BELOW_TITLE = re.compile(
    r"\s*+#{1,6} [^\n]*+\n(?:[ \t]*+\n)*+((?:(?! {4}|\t)[^\n:`>]{1,70}+::[^\n]*+\n?){1,1000}+)"
)
_MOST_LINES = 1000
"""Of one block, so that a long log of `time: event` lines is not read to its end."""


class StrayBlock(NamedTuple):
    lines: list[str]
    line: int
    """Of the first, counted from 0."""
    is_sure: bool
    """It opens the body and has both its rules, so it is no prose."""


class _Run(NamedTuple):
    lines: list[str]
    end: int
    is_closed: bool


def stray_blocks(body: str) -> Iterator[StrayBlock]:
    line = counted = 0
    for start, lines, is_sure in _at_top(body):
        line, counted = line + body.count("\n", counted, start), start
        yield StrayBlock(lines, line, is_sure)
    if fields := _FIELDS_BELOW_TITLE.match(body):
        yield StrayBlock(fields[1].split("\n"), body.count("\n", 0, fields.start(1)), is_sure=False)
    line = counted = 0
    for start, lines in _between_rules(body):
        line, counted = line + body.count("\n", counted, start), start
        yield StrayBlock(lines, line, is_sure=False)


def _at_top(body: str) -> Iterator[tuple[int, list[str], bool]]:
    """Above the first text that a reader sees, where comments and a template's commands may come first."""
    position = 0
    while (space := _SPACE.match(body, position)) and (start := space.end()) < len(body):
        if unseen := _UNSEEN.match(body, start):
            if group := unseen.lastindex:
                yield from _in_comment(unseen[group], unseen.start(group))
            position = unseen.end()
            continue
        first = _line(body, start)
        is_opened = _RULE_LINE.fullmatch(normalised(first)) is not None
        start += len(first) + 1 if is_opened else 0
        if not is_opened and first.startswith(("- ", "+ ")):
            return
        run = _run(body, start, is_opened=is_opened)
        if run.lines:
            yield start, run.lines, is_opened and run.is_closed and bool(run.lines[0].strip())
        if not is_opened and not run.is_closed:
            return
        position = run.end


def _in_comment(text: str, start: int) -> Iterator[tuple[int, list[str], bool]]:
    """Some generators keep their frontmatter in a comment. One that holds a sentence is a remark."""
    lines = text.split("\n")
    plain = (normalised(line).rstrip() for line in lines)
    if all(not line or _RULE_LINE.fullmatch(line) or _is_entry(line.strip()) for line in plain):
        yield start, lines, False


def _between_rules(body: str) -> Iterator[tuple[int, list[str]]]:
    """Outside code. A template that is inserted at the cursor leaves its frontmatter there."""
    position = 0 if _RULE_AT_END.search(body) else len(body)  # Far quicker than the search for landmarks.
    while mark := _LANDMARK.search(body, position):
        position = mark.end()
        if mark["rule"] and _PROPERTY.match(normalised(_line(body, position))):
            run = _run(body, position, is_opened=True)
            if run.is_closed:
                yield position, run.lines
            position = run.end


def _line(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:end] if end >= 0 else text[start:]


def _is_entry(line: str) -> bool:
    return bool(_PROPERTY.match(line) or _CONTINUATION.match(line))


def _run(body: str, position: int, *, is_opened: bool) -> _Run:
    """The lines from here on that frontmatter could hold. Without an opening rule, a blank line ends them."""
    lines: list[str] = []
    has_property = after_blank = False
    while position < len(body) and len(lines) < _MOST_LINES:
        line = _line(body, position)
        plain = normalised(line).rstrip()
        if _RULE_LINE.fullmatch(plain):
            return _Run(lines, position, is_closed=bool(lines))
        if not plain:
            fits = is_opened
        elif has_property:
            fits = not _FENCE.match(plain) and (_is_entry(plain) or (is_opened and not after_blank))
        else:
            has_property = _PROPERTY.match(plain) is not None
            fits = has_property or (is_opened and not after_blank and plain.startswith("#"))
        if not fits:
            break
        lines.append(line)
        position, after_blank = position + len(line) + 1, not plain
    return _Run(lines, position, is_closed=False)

"""Turns links to some documents into their labels, just as a build writes a link that leads nowhere."""

import re
from collections.abc import Callable

from site_builder.neutral import SCHEME, target_of
from site_builder.snapshot.model import Property, Span

IsHidden = Callable[[str], bool]
"""Takes a document's vault path."""

_DOCUMENT = f"{SCHEME}:document/"
_ATTRIBUTES = r'(?: [^\s="<>]++="[^"]*+")'
_ANCHOR = re.compile(
    rf'<a(?P<before>{_ATTRIBUTES}*?) href="(?P<url>{_DOCUMENT}[^"]*+)"{_ATTRIBUTES}*+>(?P<label>.*?)</a>',
    re.DOTALL,
)
_TARGET = re.compile(
    rf'\]\(\0(?P<link>{_DOCUMENT}[^\0]*+)\0(?: "(?:\\.|[^"\\])*+")?\)|(?: href=")?\0(?P<bare>{_DOCUMENT}[^\0]*+)\0"?'
)
_BRACKET = re.compile(r"\\.|(?<!`)(`++)(?:(?!\n\n).)+?(?<!`)\1(?!`)|[\[\]]", re.DOTALL)
_LONGEST_LABEL = 4000


def unlink_html(body: str, is_hidden: IsHidden) -> str:
    def replaced(anchor: re.Match[str]) -> str:
        if not is_hidden(target_of(anchor["url"]).path):
            return anchor[0]
        is_of_embed = anchor["before"] == ' class="embed-link"' and not anchor["label"]
        return "" if is_of_embed else f'<span class="broken-link">{anchor["label"]}</span>'

    return _ANCHOR.sub(replaced, body)


def unlink_markdown(body: str, is_hidden: IsHidden) -> str:
    done, start = "", 0
    for target in _TARGET.finditer(body):
        if is_hidden(target_of(target["link"] or target["bare"]).path):
            done, start = done + body[start : target.start()], target.end()
            if target["link"] and (opening := _open_bracket(done)) is not None:
                done = done[:opening] + done[opening + 1 :]
    return done + body[start:]


def unlink_panel(rows: tuple[Property, ...], is_hidden: IsHidden) -> tuple[Property, ...]:
    def unlinked(span: Span) -> Span:
        return Span(span.text) if span.url.startswith(_DOCUMENT) and is_hidden(target_of(span.url).path) else span

    return tuple(Property(row.name, row.type, tuple(tuple(map(unlinked, v)) for v in row.values)) for row in rows)


def _open_bracket(text: str) -> int | None:
    """The last that is not closed, escaped or in code. A label lies within one paragraph."""
    earliest = max(len(text) - _LONGEST_LABEL, 0)
    opened: list[int] = []
    for found in _BRACKET.finditer(text, max(text.rfind("\n\n", earliest), earliest)):
        if found[0] == "[":
            opened.append(found.start())
        elif found[0] == "]" and opened:
            opened.pop()
    return opened[-1] if opened else None

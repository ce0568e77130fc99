"""Inline fields as Dataview's reading view shows them."""

from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from site_builder.markdown.rules.inline_field import FoundField, Prose
from site_builder.markdown.tokens import new_token

_BEFORE_KEY = '<span class="inline-field"><span class="inline-field-key">'
_AFTER_KEY = '</span> <span class="inline-field-value">'
_WITHOUT_KEY = '<span class="inline-field"><span class="inline-field-value">'
_END = "</span></span>"


def with_fields(prose: Prose, fields: Sequence[FoundField]) -> Iterator[Token]:
    position = 0
    for field in fields:
        if not field.bracket:
            continue
        key, value = prose.sides(field)
        # Emphasis that reaches into or out of a field cannot nest with its elements.
        if paired(key) != key or paired(value) != value:
            continue
        yield from prose.cut(position, field.start)
        yield from (
            (_markup(_BEFORE_KEY), *key, _markup(_AFTER_KEY)) if field.bracket == "[" else (_markup(_WITHOUT_KEY),)
        )
        yield from (*value, _markup(_END))
        position = field.value_end + 1
    yield from prose.cut(position, len(prose.text))


def _markup(html: str) -> Token:
    return new_token("field_markup", "", 0, content=html)


def paired(tokens: list[Token]) -> list[Token]:
    """Without the emphasis that starts before them or ends after them."""
    opened = []
    unpaired = set()
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append(index)
        elif token.nesting < 0 and opened:
            opened.pop()
        elif token.nesting < 0:
            unpaired.add(index)
    unpaired.update(opened)
    return [token for index, token in enumerate(tokens) if index not in unpaired] if unpaired else tokens

"""What a search box understands beside words: `"a phrase"`, `-word`, `tag:name` and `path:folder`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from site_builder.snapshot.search.text import fold, has_token, spaced

_MOST_OPERATORS = 16
_OPERATOR = re.compile(
    r"(?:(?<!\S)(?P<minus>-(?!-))?(?:(?P<key>tag|path)[:：])?)?"
    r"""(?:["“„「](?P<quoted>[^"“”」]*)["“”」]|(?P<bare>[^\s"“„「]+)|(?<=[:：]))""",
    re.IGNORECASE | re.ASCII,
)


class Condition(NamedTuple):
    key: str
    """`tag` or `path`, or empty for the text."""
    value: str
    is_negated: bool

    def fits(self, path: str, tags: Iterable[str]) -> bool:
        """For a tag, which includes those nested in it, or for a path, of which any part will do."""
        if self.key == "path":
            return (self.value in _lowered(path)) != self.is_negated
        wanted = self.value.removeprefix("#").rstrip("/") + "/"
        return any(f"{_lowered(tag)}/".startswith(wanted) for tag in tags) != self.is_negated


class Query(NamedTuple):
    words: str
    """What is left beside the operators."""
    conditions: tuple[Condition, ...] = ()


def with_operators(tidy_text: str) -> Query:
    """While it is typed, a phrase with no closing quote is plain words, and a bare `tag:` is nothing."""
    words: list[str] = []
    conditions: list[Condition] = []
    for found in _OPERATOR.finditer(tidy_text):
        key, value = (found["key"] or "").lower(), found["bare"] or found["quoted"] or ""
        if not (key or found["minus"] or found["bare"] is None) or len(conditions) == _MOST_OPERATORS:
            words.append(found[0])
        elif value if key else has_token(spaced(fold(value))):
            conditions.append(Condition(key, _lowered(value) if key else fold(value), bool(found["minus"])))
    return Query(" ".join(words), tuple(conditions))


def _lowered(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()

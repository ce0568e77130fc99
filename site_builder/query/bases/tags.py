"""Tags, which show as links and match in any letter case, with or without their `#`."""

import re
from functools import lru_cache
from itertools import accumulate

from site_builder.query.values import Markup, Value
from site_builder.source.names import fold

_NAME = re.compile(r"(?:[\w/-]|[^\x00-\x7f\s]){1,200}")
_DEEPEST = 32


class Tag(Markup):
    """Its text has the `#` in `file.tags`, and is as typed in the property `tags`."""

    __slots__ = ()


@lru_cache(maxsize=16384)
def as_tag(text: str) -> str:
    """What could not be typed as a tag stays text."""
    name = text.removeprefix("#")
    return Tag(text, f"#{name}") if _NAME.fullmatch(name) else text


def as_tags(value: Value) -> Value:
    return [as_tag(item) if isinstance(item, str) else item for item in value] if isinstance(value, list) else value


def tag_key(text: str) -> str:
    return fold(text.strip().removeprefix("#").rstrip("/"))


@lru_cache(maxsize=16384)
def lineage(tag: str) -> frozenset[str]:
    """The keys of a tag, and of those that it is nested in."""
    return frozenset(accumulate(tag_key(tag).split("/", _DEEPEST), "{}/{}".format))

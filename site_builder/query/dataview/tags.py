"""Tags as Dataview has them: with their `#`."""

import re
from functools import lru_cache
from itertools import accumulate

from site_builder.query.dataview.fields import TAG
from site_builder.query.values import Markup

_TAG = re.compile(TAG)
_DEEPEST = 50


@lru_cache(maxsize=1 << 14)
def exact_tags(names: tuple[str, ...]) -> list[str]:
    """Each shows as a link to its tag, unless a property has given it signs that would be read as Markdown."""
    return [Markup(tag) if _TAG.fullmatch(tag := f"#{name}") else tag for name in dict.fromkeys(names)]


@lru_cache(maxsize=1 << 14)
def tags_with_parents(names: tuple[str, ...]) -> list[str]:
    """`#a/b` is also `#a`."""
    return exact_tags(tuple(tag for name in names for tag in accumulate(name.split("/", _DEEPEST), "{}/{}".format)))

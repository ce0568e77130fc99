"""The limits on one page. Together they bound the memory that writing and indexing it takes."""

import re
from collections.abc import Iterable
from typing import Literal

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.links.outline import Outline
from site_builder.source.config import Limits

_TAG_PAGE = 20
"""In elements. Each level of a tag has a page."""
_NEW_WORD = 8
"""The site's indexer takes as much memory for a word that it has not met as for this many that it has."""
_WORD = re.compile(r"<[^<>]*+>|([\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]++|[^\x00-\x7f\s])")

Unit = Literal["bytes", "elements", "words"]


def too_large(outline: Outline, limits: Limits, unit: Unit) -> Diagnostic:
    limit = {"bytes": limits.page_bytes, "elements": limits.page_elements, "words": limits.page_words}[unit]
    message = (
        f"with its embeds, this page is over the limit of {limit:,} {unit}; "
        f"split the note, embed less, or raise `[limits] page_{unit}`"
    )
    return error("page_limit", message, outline.note.file.path)


def require_within_limits(outline: Outline, html: bytes, tags: Iterable[str], limits: Limits) -> None:
    """Of what only the finished page shows. Its embeds have been measured before it was written."""
    if len(html) > limits.page_bytes:
        raise Refused(too_large(outline, limits, "bytes"))
    if sum(map(_tag_elements, tags)) > limits.page_elements:
        raise Refused(too_large(outline, limits, "elements"))
    if len(html) * _NEW_WORD > limits.page_words and _has_more_words(html.decode(), limits.page_words):
        raise Refused(too_large(outline, limits, "words"))


def _tag_elements(tag: str) -> int:
    """The page of each level spells out all the levels above it."""
    return (tag.count("/") + 1) * (_TAG_PAGE + len(tag) // _TAG_PAGE)


def _has_more_words(html: str, limit: int) -> bool:
    met: set[str] = set()
    count = 0
    for match in _WORD.finditer(html):
        if word := match[1]:
            count += 1 if word in met else _NEW_WORD
            if count > limit:
                return True
            met.add(word)
    return False

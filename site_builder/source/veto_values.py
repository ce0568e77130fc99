"""Which values of which properties hold a note back, and from whom."""

from collections.abc import Iterable

from site_builder.source.model import Audience

NAMES = ("draft", "status", "publish", "visibility")
BINDING: dict[Audience, tuple[str, ...]] = {"public": NAMES, "internal": ("draft", "status")}

_YES = {"true", "yes", "y", "on", "1", "是"}
_NO = {"false", "no", "n", "off", "0", "否"}
_HARMLESS = {"draft": {*_NO, "", "null", "~"}, "publish": _YES, "visibility": {"public"}}
_EXPLICIT = {
    "draft": _YES,
    "status": {"draft", "草稿"},
    "publish": {*_NO, "never"},
    "visibility": {"private", "internal", "hidden", "team", "secret", "confidential", "内部", "私密", "私有", "隐藏"},
}


def is_veto(name: str, words: Iterable[str], *, is_sure: bool) -> bool:
    """In what is surely a property, a value that is not understood vetoes. Elsewhere `Visibility: poor` is prose."""
    if is_sure and name in _HARMLESS:
        return not _HARMLESS[name].issuperset(words)
    return not _EXPLICIT[name].isdisjoint(words)

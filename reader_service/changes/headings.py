"""Tells which heading of an edited note each old one has become. Where that is open to doubt, it says none."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from difflib import SequenceMatcher
from functools import cached_property

from site_builder.links.outline import Entry, Outline
from site_builder.markdown.anchors import heading_key
from site_builder.markdown.model import Link, Template

_TERM = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af](?=(\w))|[^\W\u2e80-\u9fff\uac00-\ud7af]+")
"""A word, or a Chinese, Japanese or Korean character with the next."""
_TAG = re.compile(r"<[^<>]*>")
_HEADING_END = re.compile(r"</h[1-6]>")
_ALIKE = 0.6
_RIVAL = 0.4
_MOST_PAIRS = 10_000


class _Section:
    """A heading with its text, up to the next heading of any rank."""

    def __init__(self, outline: Outline, number: int) -> None:
        self.number, self._outline = number, outline
        self._entry: Entry = outline.entries[number]
        self.title, self.level = self._entry.heading.title, self._entry.heading.level
        self.key = heading_key(self.title)

    @cached_property
    def text(self) -> str:
        content = self._entry.heading.nested or self._outline.passages[self._entry.start].content
        return " ".join(_TAG.sub(" ", _HEADING_END.split(_written(content.html), 1)[-1]).split())

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term[0] + (term[1] or "") for term in _TERM.finditer(self.text.casefold()))


def _written(template: Template) -> str:
    return "".join(
        part if isinstance(part, str) else _written(part.label) if isinstance(part, Link) else "" for part in template
    )


def counterparts(old: Outline, new: Outline) -> dict[int, int]:
    """From positions in `old.entries` to positions in `new.entries`."""
    pairing = _Pairing(old, new)
    pairing.by(lambda section: (section.title, section.text), in_order=True)
    pairing.by(lambda section: section.title)
    pairing.by(lambda section: section.key, in_order=True)
    pairing.by(lambda section: section.text or None)
    pairing.by_likeness()
    pairing.by(lambda section: section.key, in_order=True)
    pairing.by_place()
    return pairing.pairs


class _Pairing:
    def __init__(self, old: Outline, new: Outline) -> None:
        self.pairs: dict[int, int] = {}
        self._old, self._new = ({n: _Section(side, n) for n in range(len(side.entries))} for side in (old, new))
        """Those that have no counterpart yet."""

    def by(self, feature: Callable[[_Section], Hashable], *, in_order: bool = False) -> None:
        """Pairs those that alone share a feature or, `in_order`, that are as many on either side."""
        arrived = _grouped(self._new.values(), feature)
        for value, gone in _grouped(self._old.values(), feature).items():
            if value is not None and len(gone) == len(arrived[value]) and (in_order or len(gone) == 1):
                for pair in zip(gone, arrived[value], strict=True):
                    self._pair(*pair)

    def by_likeness(self) -> None:
        """A section that was split, or joined with another, is like two, and so has no counterpart."""
        gone, arrived = list(self._old.values()), list(self._new.values())
        if len(gone) * len(arrived) > _MOST_PAIRS:
            return
        near = [(old, new) for old in gone for new in arrived if _likeness(old, new) >= _RIVAL]
        for old, new in near:
            if _likeness(old, new) >= _ALIKE and sum(old is a or new is b for a, b in near) == 1:
                self._pair(old, new)

    def by_place(self) -> None:
        """One heading gave way to one of its rank, between the same neighbours, and something of it is left."""
        taken = set(self.pairs.values())
        gone = _after_whom(self._old, lambda number: self.pairs.get(number))
        arrived = _after_whom(self._new, lambda number: number if number in taken else None)
        for place, (old, *others) in gone.items():
            if not others and len(arrived[place]) == 1 and _is_like(old, new := arrived[place][0]):
                self._pair(old, new)

    def _pair(self, old: _Section, new: _Section) -> None:
        self.pairs[old.number] = new.number
        del self._old[old.number], self._new[new.number]


def _grouped(sections: Iterable[_Section], feature: Callable[[_Section], Hashable]) -> dict[Hashable, list[_Section]]:
    groups: dict[Hashable, list[_Section]] = defaultdict(list)
    for section in sections:
        groups[feature(section)].append(section)
    return groups


def _after_whom(unpaired: dict[int, _Section], paired: Callable[[int], int | None]) -> dict[Hashable, list[_Section]]:
    """By rank, and by the nearest heading above that has a counterpart."""
    above: dict[int, int | None] = {}
    for number in unpaired:
        above[number] = above[number - 1] if number - 1 in above else paired(number - 1)
    return _grouped(unpaired.values(), lambda section: (above[section.number], section.level))


def _likeness(old: _Section, new: _Section) -> float:
    return 2 * len(old.terms & new.terms) / (len(old.terms) + len(new.terms) or 1)


def _is_like(old: _Section, new: _Section) -> bool:
    titles = SequenceMatcher(None, old.key[:200], new.key[:200])
    is_part = bool(old.key and new.key) and (old.key in new.key or new.key in old.key)
    has_grown = bool(old.terms) and old.terms <= new.terms
    is_text_alike = old.text == new.text or has_grown or _likeness(old, new) >= _RIVAL
    return is_text_alike or is_part or titles.ratio() >= _ALIKE

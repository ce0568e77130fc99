"""How much of one commit's changes another commit holds. A squash or a rebase leaves no other trace of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from reader_service.merging.alignment import Replacement, replacements
from reader_service.working_copy.conflicts import text_of
from site_builder.source.repository import Repository


class _Place(NamedTuple):
    """The changes in one line, or to a file that is not text. Sizes are in characters."""

    size: int
    kept: int
    is_touched: bool
    """The other commit changed this place too, alike or not."""


@dataclass(frozen=True)
class Resemblance:
    places: list[_Place]

    @property
    def is_whole(self) -> bool:
        return bool(self.places) and all(place.kept == place.size for place in self.places)

    @property
    def is_half(self) -> bool:
        return 0 < sum(place.size for place in self.places) <= 2 * sum(place.kept for place in self.places)

    @property
    def touches_all(self) -> bool:
        return bool(self.places) and all(place.is_touched for place in self.places)

    @property
    def is_reworded(self) -> bool:
        """Some lines are there word for word, and all other places were changed too."""
        return self.touches_all and any(place.kept == place.size for place in self.places)


class Comparer:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._places = cache(_places)

    def compare(self, old: str, new: str, others: list[str]) -> dict[str, Resemblance]:
        """Of the changes from `old` to `new`, in each of the other commits."""
        names = [name for name in self._repository.differences(old, new) if "\n" not in name]
        found: dict[str, list[_Place]] = {other: [] for other in others}
        for name in names if others else ():
            data = self._repository.blobs(f"{commit}:{name}" for commit in (old, new, *others))
            for other, places in found.items():
                places += self._places(*(data.get(f"{commit}:{name}") for commit in (old, new, other)))
        return {other: Resemblance(places) for other, places in found.items()}


def _places(old: bytes | None, new: bytes | None, other: bytes | None) -> list[_Place]:
    before, after, theirs = text_of(old or b""), text_of(new), text_of(other)
    if before is None or after is None or theirs is None:
        size = max(1, len("".join(after.split())) if after and old is None else 0)
        return [_Place(size, size if other == new else 0, other != old)]
    lines = ([place for _, place in found] for _, found in groupby(_in_text(before, after, theirs), itemgetter(0)))
    return [
        _Place(sum(p.size for p in line), sum(p.kept for p in line), all(p.is_touched for p in line)) for line in lines
    ]


def _in_text(old: str, new: str, other: str) -> Iterator[tuple[int, _Place]]:
    """Each change of words, after the offset of its line."""
    theirs, since = list(replacements(old, other, by_word=True)), list(replacements(new, other, by_word=True))
    for edit in replacements(old, new, by_word=True):
        is_touched = any(each.start <= edit.end and edit.start <= each.end for each in theirs)
        if size := _size(new[edit.new_start : edit.new_end]):
            kept = size - sum(_size(_overlap(new, edit, each)) for each in since)
        elif size := _size(old[edit.start : edit.end]):
            is_back = any(each.start <= edit.new_end and edit.new_start <= each.end for each in since)
            kept = size if is_touched and not is_back else 0
        else:
            continue
        yield new.rfind("\n", 0, edit.new_start + 1), _Place(size, kept, is_touched or kept == size)


def _overlap(new: str, edit: Replacement, later: Replacement) -> str:
    return new[max(edit.new_start, later.start) : min(edit.new_end, later.end)]


def _size(text: str) -> int:
    return len("".join(text.split()))

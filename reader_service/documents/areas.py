"""Which areas bind the notes of a snapshot: its own, and those that the newest snapshot has for what they became."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from reader_service.documents.lineage import End, Lineage
from reader_service.documents.sources import SnapshotSources, Source
from site_builder.areas import Area
from site_builder.snapshot.model import Document, Snapshot
from site_builder.source.areas import Areas


class Pages(Protocol):
    """A snapshot's documents by path, or what is known of them without opening it."""

    def get(self, path: str, /) -> Document | Source | None: ...

    def __iter__(self) -> Iterator[str]: ...


class Placement(NamedTuple):
    """Where a note stands at one time. Whoever reads an old note must be able to read it in each."""

    areas: tuple[Area, ...]
    public: bool = False


class NewestAreas:
    def __init__(
        self,
        snapshot: Snapshot,
        content: str,
        lineage: Callable[[], Lineage],
        sources_of: Callable[[str], SnapshotSources],
    ) -> None:
        """`content` is the vault's folder."""
        self.snapshot, self.areas = snapshot, Areas(snapshot.manifest.areas or ())
        self._top, self._find_lineage, self._sources_of = "" if content == "." else f"{content}/", lineage, sources_of

    @cached_property
    def lineage(self) -> Lineage:
        return self._find_lineage()

    def placements(self, snapshot_id: str, page: Document | Source) -> Iterator[Placement]:
        """Of a page of an older snapshot."""
        ends = self.lineage.ends(snapshot_id, page.path) if self.areas else [End(page.path, self.snapshot.id)]
        shown = [page.source_path.removeprefix(self._top)] if page.source_path.startswith(self._top) else []
        then = self.areas.at(page.path, *shown)
        for path, last_in in ends:
            now = self.snapshot.documents.get(path) if last_in == self.snapshot.id else None
            areas = self.areas.named(now.areas or ()) if now else (*self.areas.at(path), *self._last(path, last_in))
            yield Placement(_distinct((*then, *areas)), bool(now and now.public))

    def _last(self, path: str, snapshot_id: str) -> Iterator[Area]:
        """Those of a deleted note, whose folder may have another name by now."""
        if self.areas:
            source = self._sources_of(snapshot_id).get(path)
            yield from self.areas.named(source.areas if source else ())


class SnapshotAreas:
    def __init__(self, snapshot_id: str, own: tuple[Area, ...], pages: Pages, newest: NewestAreas) -> None:
        self._id, self._own, self.pages, self.newest = snapshot_id, own, pages, newest
        self._placements: dict[str, tuple[Placement, ...]] = {}

    def __bool__(self) -> bool:
        return bool(self._own or self.newest.areas)

    @cached_property
    def all(self) -> tuple[Area, ...]:
        return _distinct((*self._own, *self.newest.areas.all))

    def at(self, path: str) -> tuple[Area, ...]:
        return _distinct(area for placement in self.placements(path) for area in placement.areas)

    def placements(self, path: str) -> tuple[Placement, ...]:
        """Whether or not a note is there. The first is that in this snapshot."""
        if (page := self.pages.get(path)) is None:
            return Placement(self._matcher.at(path)), Placement(self.newest.areas.at(path))
        if path not in self._placements:
            own = Placement(tuple(area for area in self._own if area.name in (page.areas or ())), page.public)
            is_newest = self._id == self.newest.snapshot.id
            self._placements[path] = (own,) if is_newest else (own, *self.newest.placements(self._id, page))
        return self._placements[path]

    @cached_property
    def _matcher(self) -> Areas:
        return Areas(self._own)


def _distinct(areas: Iterable[Area]) -> tuple[Area, ...]:
    return tuple(dict.fromkeys(areas))

"""Tells which areas a path is in. Knows no file system."""

from collections.abc import Iterable
from functools import lru_cache

from site_builder.areas import Area
from site_builder.source.globs import Exclusion

_REMEMBERED_PATHS = 50_000


class Areas:
    def __init__(self, areas: Iterable[Area] = ()) -> None:
        self.all = tuple(areas)
        self._globs = [(area, Exclusion(area.documents)) for area in self.all]
        self._at = lru_cache(_REMEMBERED_PATHS)(self._holding)

    def __bool__(self) -> bool:
        return bool(self.all)

    def at(self, *paths: str) -> tuple[Area, ...]:
        """Those that hold any of these vault paths, whether or not a file is there."""
        return self._at(paths)

    def _holding(self, paths: tuple[str, ...]) -> tuple[Area, ...]:
        return tuple(area for area, globs in self._globs if any(map(globs.matches, paths)))

    def named(self, names: Iterable[str]) -> tuple[Area, ...]:
        wanted = set(names)
        return tuple(area for area in self.all if area.name in wanted)

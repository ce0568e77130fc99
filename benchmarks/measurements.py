"""The runs that the rows are made of. Each is made when a row first needs it, and only once."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import builders, catalogue, preview, rates, site_search, vaults
from benchmarks.builders import MATERIAL, ZENSICAL, Builder, Peer
from benchmarks.processes import Run, Unmeasured
from benchmarks.reader import Reader, served

PUBLISHES, FEW_PUBLISHES = 100, 20


class Scale(NamedTuple):
    notes: int
    seconds: float
    bytes_a_page: float
    first_queries: Sequence[int] = ()
    """The bytes that each fetches, if they were measured."""
    publish_seconds: float = 0


class Publishing(NamedTuple):
    seconds: float
    bytes_each: float


class WithAndWithout(NamedTuple):
    with_queries: float
    without: float


class Measurements:
    def __init__(self, source: Path, scratch: Path, runs: int, publishes: int) -> None:
        self.source, self._scratch, self.runs, self._publishes = source, scratch, runs, publishes
        self.peaks: dict[str, int] = {}
        """The most memory that each program has needed for the vault as it is."""
        self.largest: dict[str, str] = {}
        """Which of its processes that was."""
        self._reader: Reader | None = None
        self._service = ExitStack()

    @cached_property
    def own_cold(self) -> Scale:
        seconds = self._median("pressmark build", [self._own.cold() for _ in range(self.runs)])
        return _scale(self._own, seconds)

    def own_rebuild(self, edit: Callable[[Path], str]) -> float:
        note = self._edited.path
        return self._median("pressmark build", [self._own.after_edit(note, edit) for _ in range(self.runs)])

    @cached_property
    def material_cold(self) -> float:
        builder = self._peer(MATERIAL)
        return self._median("MkDocs Material", [builder.cold() for _ in range(self.runs)])

    @cached_property
    def zensical_cold(self) -> float:
        return self._median("Zensical", [self._zensical.cold() for _ in range(self.runs)])

    @cached_property
    def zensical_rebuild(self) -> float:
        note = self._edited.path
        if not (self._zensical.root / "site").exists():
            self._zensical.cold()
        return self._median("Zensical", [self._zensical.after_edit(note) for _ in range(self.runs)])

    @cached_property
    def preview_save(self) -> float:
        seconds, run = preview.saves(self._own.root, self._edited, self.runs)
        self._note_peak("pressmark preview", run)
        return median(seconds)

    @cached_property
    def site_search(self) -> tuple[list[int], float]:
        """The bytes of each first query, and the share of shards that an edit rewrites."""
        share = site_search.share_rewritten(self._own, self._edited.path)
        return site_search.first_query_bytes(self._own.root), share

    @cached_property
    def bare_rate(self) -> float:
        return rates.bare_rate(self._scratch / "bare", self.runs)

    @cached_property
    def publishing(self) -> Publishing:
        reader = self.reader()
        reader.search("index")  # The first index is no growth.
        before = reader.stored_bytes()
        seconds = _publish_seconds(reader, self._publishes)
        return Publishing(seconds, (reader.stored_bytes() - before) / self._publishes)

    def reader(self) -> Reader:
        """On a workspace of its own, so that no build's files count as its store."""
        if self._reader is None:
            root = self._scratch / "service"
            shutil.rmtree(root, ignore_errors=True)
            self._reader = self._service.enter_context(served(vaults.make_workspace(root, self._files())))
        return self._reader

    def stop_service(self) -> None:
        self._service.close()
        if self._reader:
            self._note_peak("pressmark serve", self._reader.process.stop())
        self._reader = None

    def new_workspace(self, name: str, config: str) -> Path:
        """Of the vault as it is. `config` is more lines of pressmark.toml."""
        return vaults.make_workspace(self._scratch / name, self._files(), config)

    def cold_build_of(self, files: vaults.Files, runs: int, *, then_use: bool = False) -> Scale:
        """With `then_use`, its site is searched and its service publishes."""
        root = self._scratch / "scaled"
        try:
            builder = builders.own_builder(root, files)
            scale = _scale(builder, median(builder.cold().seconds for _ in range(runs)))
            if not then_use:
                return scale
            first_queries = site_search.first_query_bytes(root)
            with served(root) as reader:
                reader.search("index")
                seconds = _publish_seconds(reader, FEW_PUBLISHES)
            return scale._replace(first_queries=first_queries, publish_seconds=seconds)
        finally:
            shutil.rmtree(root, ignore_errors=True)

    def catalogue_builds(self) -> tuple[WithAndWithout, WithAndWithout]:
        """Cold, and after one edit. The two vaults take turns, so that a busy spell slows both."""
        pair = [
            builders.own_builder(self._scratch / name, catalogue.catalogue(with_queries=has), catalogue.CONFIG)
            for name, has in (("with queries", True), ("without queries", False))
        ]
        try:
            cold = [[builder.cold().seconds for builder in pair] for _ in range(self.runs)]
            if failed := builders.pages_with(pair[0].root, b'class="placeholder"'):
                raise Unmeasured(f"The queries of {failed} pages did not run.")
            edited = [[builder.after_edit("notes/Note 0.md").seconds for builder in pair] for _ in range(self.runs)]
        finally:
            for builder in pair:
                shutil.rmtree(builder.root, ignore_errors=True)
        return _medians(cold), _medians(edited)

    @cached_property
    def _own(self) -> Builder:
        return builders.own_builder(self._scratch / "pressmark", self._files())

    @cached_property
    def _zensical(self) -> Builder:
        return self._peer(ZENSICAL)

    @cached_property
    def _edited(self) -> builders.Document:
        if not (self._own.root / "site").exists():
            self._own.cold()
        return builders.typical(self._own.root)

    def _peer(self, peer: Peer) -> Builder:
        return builders.peer_builder(peer, self._scratch / peer.program, self._files())

    def _files(self) -> vaults.Files:
        return vaults.files_of(self.source)

    def _median(self, program: str, runs: list[Run]) -> float:
        for run in runs:
            self._note_peak(program, run)
        return median(run.seconds for run in runs)

    def _note_peak(self, program: str, run: Run) -> None:
        if run.peak_bytes > self.peaks.get(program, 0):
            self.peaks[program], self.largest[program] = run.peak_bytes, run.largest


def _publish_seconds(reader: Reader, count: int) -> float:
    return median(reader.publish_edit(path) for path in islice(cycle(reader.editable()), count))


def _medians(pairs: list[list[float]]) -> WithAndWithout:
    return WithAndWithout(*map(median, zip(*pairs, strict=True)))


def _scale(builder: Builder, seconds: float) -> Scale:
    return Scale(len(builders.documents(builder.root)), seconds, builders.bytes_a_page(builder.root))

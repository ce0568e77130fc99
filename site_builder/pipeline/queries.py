"""Runs an audience's queries. A result is used again for as long as all that it read is the same."""

import gc
import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from site_builder.diagnostics import Refused
from site_builder.links.facts import AudienceFacts
from site_builder.links.labels import labels
from site_builder.links.page_results import Outcome, Request, in_short
from site_builder.pipeline.sealed_cache import SealedCache, key_of
from site_builder.query.errors import QueryError
from site_builder.query.reading import Column, Question, Reading
from site_builder.query.run import Run
from site_builder.query.running import run_query
from site_builder.query.values import File
from site_builder.source.model import Vault

_MOST_YOUNG_OBJECTS = 2_000_000


class _Cells(NamedTuple):
    column: Column
    rows: Question | None
    """The question whose answer is the rows that were read, if there is one. Otherwise they are in `paths`."""
    paths: tuple[str, ...]
    digest: bytes


class Recorded(NamedTuple):
    """An outcome, and a digest of each thing that was read for it."""

    outcome: Outcome
    answers: tuple[tuple[Question, bytes], ...]
    cells: tuple[_Cells, ...]


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class Records:
    """Those of one audience in one build, and where to find earlier ones."""

    def __init__(self, earlier: Sequence[Mapping[bytes, Recorded]] = (), cache_file: Path | None = None) -> None:
        """`earlier` are the `recorded` of other builds, or of the other audience."""
        self._earlier, self._cache = earlier, SealedCache(cache_file) if cache_file else None
        self._fresh: list[bytes] = []
        self.recorded: dict[bytes, Recorded] = {}

    def get(self, key: bytes, holds: Callable[[Recorded], bool], run: Callable[[], Recorded]) -> Recorded:
        recorded = next(filter(holds, self._candidates(key)), None)
        if recorded is None:
            recorded = run()
            self._fresh.append(key)
        self.recorded[key] = recorded
        return recorded

    def save(self) -> None:
        if self._cache and self._fresh:
            self._cache.save((key, msgspec.msgpack.encode(self.recorded[key])) for key in self._fresh)
            self._cache.trim(self.recorded, len(self.recorded))

    def _candidates(self, key: bytes) -> Iterator[Recorded]:
        yield from (known[key] for known in self._earlier if key in known)
        if self._cache and (encoded := self._cache.load([key]).get(key)):
            yield msgspec.msgpack.decode(encoded, type=Recorded)


class Queries:
    def __init__(self, vault: Vault, facts: AudienceFacts, records: Records) -> None:
        self._config, self._facts, self._records = vault.config, facts, records
        self._settings = repr((vault.config.limits, vault.config.site.language, vault.config.site.timezone))
        self._read_base = cache(vault.read_base)
        self._answer_digest = cache(lambda question: _digest(repr(facts.answer(question))))
        self._column_digest = cache(lambda column, rows: self._cells_digest(column, facts.answer(rows)))
        self._subset_digest = cache(self._paths_digest)
        self._cell_texts: dict[Column, dict[File, str]] = {}
        self._outcomes: dict[Request, Outcome] = {}

    def answer(self, request: Request) -> Outcome:
        if request not in self._outcomes:
            try:
                self._outcomes[request] = self._outcome(request)
            except Refused as refused:  # The Base, or the history, cannot be read.
                self._outcomes[request] = Outcome(None, refused.diagnostics[0].message)
        return self._outcomes[request]

    def digest(self, request: Request) -> bytes:
        """Of its outcome."""
        return hashlib.sha256(msgspec.msgpack.encode(self.answer(request))).digest()

    def _outcome(self, request: Request) -> Outcome:
        text = self._read_base(request.base) if request.base else request.text
        key = key_of(self._settings, request.language, request.this, repr(request.view), text)
        recorded = self._records.get(key, self._holds, lambda: self._run(request, text))
        names = (key for (column, key), *_ in recorded.cells if column in ("property", "field"))
        unlisted = tuple(dict.fromkeys(filter(None, map(self._facts.unlisted, names))))
        return msgspec.structs.replace(recorded.outcome, unlisted=unlisted) if unlisted else recorded.outcome

    def _run(self, request: Request, text: str) -> Recorded:
        config, reading = self._config, Reading(self._facts)
        run = Run(reading, self._facts.documents[request.this], text, config.limits, config.site.language)
        try:
            rendered = run_query(request.language, text, request.view, run, labels(run.language).results)
            outcome = Outcome(rendered, queried=in_short(reading.documents_read()))
        except QueryError as fault:
            outcome = Outcome(None, fault.message, fault.line)
        # `build` turns the collector off, and what a run leaves behind has cycles.
        if gc.get_count()[0] > _MOST_YOUNG_OBJECTS:
            gc.collect(0)
        answers = tuple((question, self._answer_digest(question)) for question in reading.questions)
        lists = reading.lists()
        return Recorded(outcome, answers, tuple(self._cells(*each, lists) for each in reading.cells.items()))

    def _cells(self, column: Column, read: set[File], lists: Mapping[Question, list[File]]) -> _Cells:
        """Many queries read a column for all their rows, and so share its digest."""
        for question, files in lists.items():
            if len(files) == len(read) and read.issuperset(files):
                return _Cells(column, question, (), self._column_digest(column, question))
        paths = tuple(sorted(map(attrgetter("path"), read)))
        return _Cells(column, None, paths, self._subset_digest(column, paths))

    def _holds(self, recorded: Recorded) -> bool:
        return all(self._answer_digest(question) == digest for question, digest in recorded.answers) and all(
            map(self._cells_hold, recorded.cells)
        )

    def _cells_hold(self, cells: _Cells) -> bool:
        if cells.rows:
            return self._column_digest(cells.column, cells.rows) == cells.digest
        return self._subset_digest(cells.column, cells.paths) == cells.digest

    def _paths_digest(self, column: Column, paths: tuple[str, ...]) -> bytes:
        """Empty if one of the files is gone."""
        files = list(filter(None, map(self._facts.file, paths)))
        return self._cells_digest(column, files) if len(files) == len(paths) else b""

    def _cells_digest(self, column: Column, files: Collection[File]) -> bytes:
        cells, texts = self._facts.column(column), self._cell_texts.setdefault(column, {})
        texts.update((file, repr(cells[file])) for file in files if file not in texts)
        return _digest("\n".join(map(texts.__getitem__, files)))

"""One snapshot's entries and their FTS5 database, held in memory. One thread at a time may use it."""

import json
import math
import sqlite3
from array import array
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import msgspec

from site_builder.progress import Progress
from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column, Entry, digest_of, entry_of, fields_of
from site_builder.snapshot.search.memo import Memo
from site_builder.snapshot.search.packed import PackedEntry, pack, unpack
from site_builder.snapshot.search.text import GAP, spaced

FORMAT = 8
"""Raise it with any change to the file, to the tables or to how text becomes tokens."""

_SCHEMA = """
    CREATE VIRTUAL TABLE titles USING fts5(title, content='', tokenize='porter ascii');
    CREATE VIRTUAL TABLE aliases USING fts5(alias, content='', tokenize='porter ascii');
    CREATE VIRTUAL TABLE texts USING fts5(headings, about, body, content='', tokenize='porter ascii');
    CREATE VIRTUAL TABLE embeds USING fts5(body, content='', tokenize='porter ascii');
    CREATE VIRTUAL TABLE parts USING fts5(names, body, content='', tokenize='porter ascii');
    CREATE VIRTUAL TABLE spellings USING fts5(words, content='', tokenize='ascii', detail=none, columnsize=0);
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab(spellings, row);
"""
_COLUMN_WEIGHTS = {
    table: ", ".join(str(column.value[2]) for column in Column if column.value[0] == table) for table in TABLE_WEIGHTS
}
_SELECT_SCORES = {
    table: f"SELECT rowid, bm25({table}, {weights}) FROM {table}(?)" for table, weights in _COLUMN_WEIGHTS.items()
}
_K1, _B = 1.2, 0.75
"""FTS5's own constants for BM25."""
Strengths = tuple[Sequence[int], Sequence[float]]
_Frequencies = list[tuple[str, Sequence[int], Sequence[int]]]
"""Each table, the documents that hold a phrase there, and how often each does."""
_Counts = Sequence[tuple[str, int]]
"""Words, each with the number of documents that hold it. The commonest first."""


class _Held(msgspec.Struct, array_like=True, gc=False):
    number: int
    digest: bytes
    packed: bytes


class Changes(NamedTuple):
    """From what an index holds to a snapshot. An edited document is in both."""

    stale: list[str]
    lacking: list[Document]

    @property
    def size(self) -> int:
        return max(len(self.stale), len(self.lacking))


class Index:
    def __init__(self, data: bytes | memoryview | None = None) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._held: dict[str, _Held] = {}
        if data is None:
            self._database.executescript(_SCHEMA)
        else:
            self._held, database = msgspec.msgpack.decode(data, type=tuple[dict[str, _Held], memoryview])
            self._database.deserialize(database)
        self.paths = {held.number: path for path, held in self._held.items()}
        """By the number that the other methods know a document by."""
        self._documents: Mapping[str, Document] = {}
        """Those of the last update. To compare two documents is far quicker than to take the digest of one."""
        self.memo = Memo()

    def __del__(self) -> None:
        self._database.close()

    def serialize(self) -> bytes:
        return msgspec.msgpack.encode((self._held, self._database.serialize()))

    def changes(self, snapshot: Snapshot) -> Changes:
        wanted, known, held = snapshot.documents, self._documents, self._held
        differing = [new for path, new in wanted.items() if (old := known.get(path)) is not new and old != new]
        lacking = [new for new in differing if new.path not in held or held[new.path].digest != digest_of(new)]
        stale = [path for path in held if path not in wanted] + [new.path for new in lacking if new.path in held]
        return Changes(stale, lacking)

    def update(self, snapshot: Snapshot, progress: Progress, changes: Changes | None = None) -> None:
        """Makes it this snapshot's index, reading only the documents that differ. If it fails, it is of no more use."""
        stale, lacking = changes or self.changes(snapshot)
        with self._database:
            # FTS5 starts a new part of its tables whenever a row's number is lower than the last.
            for path in sorted(stale, key=lambda path: self._held[path].number):
                self._remove(path)
            first = max(self.paths, default=0) + 1
            for done, document in enumerate(lacking):
                progress("Indexing", done, len(lacking))
                self._add(first + done, document, entry_of(document, snapshot.html(document)))
            if len(lacking) > len(snapshot.manifest.documents) // 2:
                # FTS5 has written its tables in many parts, each of which a search would have to consult.
                for table in (*TABLE_WEIGHTS, "spellings"):
                    self._database.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self._documents = snapshot.documents
        if stale or lacking:
            self.memo = Memo()

    def entry(self, number: int) -> PackedEntry:
        return unpack(self._held[self.paths[number]].packed)

    def strengths(self, folded: str, *, is_exact: bool = False) -> Iterator[tuple[int, float]]:
        """How much each document that holds a phrase is about it, however rare the phrase is.

        One that `is_exact` is not looked for among the parts of camelCase names.
        """
        return zip(*self.memo.get(("strengths", folded, is_exact), lambda: self._score(folded, is_exact)), strict=True)

    def headed(self, folded: str) -> set[int]:
        """The documents with the phrase in their title or in a heading."""
        select = "SELECT rowid FROM titles(?1) UNION SELECT rowid FROM texts('headings: ' || ?1)"
        return {number for (number,) in self._database.execute(select, (_phrase(folded),))}

    def spelling(self, word: str) -> Iterator[int]:
        """The documents that hold this very word, not just another form of it."""
        return (number for (number,) in self._database.execute("SELECT rowid FROM spellings(?)", (_phrase(word),)))

    def words_from(self, prefix: str) -> Iterable[str]:
        """The commonest first."""
        return map(itemgetter(0), self.counts_from(prefix))

    def words_among(self, words: Iterable[str]) -> Iterable[str]:
        """The commonest first."""
        return map(itemgetter(0), self.counts_among(words))

    def counts_among(self, words: Iterable[str]) -> _Counts:
        select = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value ORDER BY doc DESC, term"
        return self._database.execute(select, (json.dumps(list(words), ensure_ascii=False),)).fetchall()

    def counts_from(self, prefix: str) -> _Counts:
        select = (
            "SELECT term, doc FROM vocabulary WHERE term BETWEEN ?1 AND ?1 || char(0x10ffff) ORDER BY doc DESC, term"
        )
        return self._database.execute(select, (prefix,)).fetchall()

    @property
    def size(self) -> int:
        return len(self.paths)

    @cached_property
    def lengths(self) -> dict[str, dict[int, int]]:
        """By table, the number of tokens in each document's row. Once read, it is kept up to date."""
        rows = {table: self._database.execute(f"SELECT id, sz FROM {table}_docsize") for table in TABLE_WEIGHTS}
        return {table: {number: _sum_of_varints(sizes) for number, sizes in each} for table, each in rows.items()}

    def frequencies(self, folded: str, *, is_exact: bool) -> _Frequencies:
        """As `strengths`, but by table and before lengths are weighed."""
        return self.memo.get(("frequencies", folded, is_exact), lambda: list(self._count(folded, is_exact)))

    def _score(self, folded: str, is_exact: bool) -> Strengths:
        found: dict[int, float] = {}
        for table, rows in self._scored_rows(folded, is_exact):
            factor = -TABLE_WEIGHTS[table] / _fts5_idf(len(rows), self._rows_in(table))
            for number, score in rows:
                found[number] = found.get(number, 0.0) + score * factor
        return compact(found)

    def _count(self, folded: str, is_exact: bool) -> Iterator[tuple[str, Sequence[int], Sequence[int]]]:
        """FTS5 tells only the score, so `bm25` is solved for the frequency, which whole column weights keep whole."""
        for table, rows in self._scored_rows(folded, is_exact):
            own = self.lengths[table]
            average, most = self._average_length(table), -(_K1 + 1) * _fts5_idf(len(rows), len(own))
            counts = (_K1 * (1 - _B + _B * own[n] / average) * score / (most - score) for n, score in rows)
            yield table, array("i", map(itemgetter(0), rows)), array("i", map(round, counts))

    def _scored_rows(self, folded: str, is_exact: bool) -> Iterator[tuple[str, list[tuple[int, float]]]]:
        """For each table that has the phrase."""
        phrase = (_phrase(folded),)
        for table, select in _SELECT_SCORES.items():
            if not (is_exact and table == "parts") and (rows := self._database.execute(select, phrase).fetchall()):
                yield table, rows

    def _rows_in(self, table: str) -> int:
        count = f"SELECT count(*) FROM {table}_docsize"
        return self.memo.get(("rows", table), lambda: int(self._database.execute(count).fetchone()[0]))

    def _average_length(self, table: str) -> float:
        lengths = self.lengths[table]
        return self.memo.get(("average", table), lambda: sum(lengths.values()) / len(lengths))

    def _add(self, number: int, document: Document, entry: Entry) -> None:
        execute = self._database.execute
        self.paths[number], self._held[document.path] = document.path, _Held(number, digest_of(document), pack(entry))
        for table, row in _rows(entry).items():
            execute(
                f"INSERT INTO {table} (rowid, {', '.join(row)}) VALUES (?{', ?' * len(row)})", (number, *row.values())
            )
            if table in self._lengths_read:
                (sizes,) = execute(f"SELECT sz FROM {table}_docsize WHERE id = ?", (number,)).fetchone()
                self.lengths[table][number] = _sum_of_varints(sizes)

    def _remove(self, path: str) -> None:
        held = self._held.pop(path)
        del self.paths[number := held.number]
        for table, row in _rows(unpack(held.packed).entry()).items():
            delete = f"INSERT INTO {table} ({table}, rowid, {', '.join(row)}) VALUES ('delete', ?{', ?' * len(row)})"
            self._database.execute(delete, (number, *row.values()))
            if table in self._lengths_read:
                del self.lengths[table][number]

    @property
    def _lengths_read(self) -> Container[str]:
        """The tables in `lengths`, which only a vault with areas asks for."""
        return self.lengths if "lengths" in vars(self) else ()


def compact(strengths: dict[int, float]) -> Strengths:
    return array("i", list(strengths)), array("d", list(strengths.values()))


def bm25(frequency: int, relative_length: float) -> float:
    return frequency * (_K1 + 1) / (frequency + _K1 * (1 - _B + _B * relative_length))


def _sum_of_varints(data: bytes) -> int:
    total = value = 0
    for byte in data:
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            total, value = total + value, 0
    return total


def _rows(entry: Entry) -> dict[str, dict[str, str]]:
    """For each table in which the document has a row, the text of each column."""
    texts: dict[Column, list[str]] = {}
    for field in fields_of(entry):
        texts.setdefault(field.column, []).append(field.text)
    rows: dict[str, dict[str, str]] = {}
    for column, each in texts.items():
        table, name, _ = column.value
        rows.setdefault(table, {})[name] = f" {GAP} ".join(each)
    words = " ".join(text for each in texts.values() for text in each)
    return rows | {"spellings": {"words": words}} if words else rows


def _phrase(folded: str) -> str:
    """Quoted, so that FTS5 reads none of it as syntax."""
    return '"{}"'.format(spaced(folded).replace('"', " "))


def _fts5_idf(matching: int, rows: int) -> float:
    """The factor for rarity in FTS5's `bm25`. It differs from table to table, so ranking applies its own instead."""
    idf = math.log((rows - matching + 0.5) / (matching + 0.5))
    return idf if idf > 0 else 1e-6

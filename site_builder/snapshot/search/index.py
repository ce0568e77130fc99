"""One snapshot's FTS5 database, held in memory. One thread at a time may use it."""

import json
import math
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from operator import itemgetter

import msgspec

from site_builder.progress import Progress
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column, Entry, digest_of, entry_of, fields_of
from site_builder.snapshot.search.text import GAP, spaced

FORMAT = 4
"""Raise it with any change to the file, to the tables or to how text becomes tokens."""

_SCHEMA = """
    CREATE TABLE documents (id INTEGER PRIMARY KEY, path TEXT NOT NULL, digest BLOB NOT NULL);
    CREATE TABLE entries (id INTEGER PRIMARY KEY, entry BLOB NOT NULL);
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
_REMEMBERED_PHRASES, _REMEMBERED_PREFIXES = 4096, 1024
_K1, _B = 1.2, 0.75
"""FTS5's own constants for BM25."""
Strengths = tuple[Sequence[int], Sequence[float]]
_Frequencies = tuple[Sequence[int], Sequence[int]]
_Counts = Sequence[tuple[str, int]]
"""Words, each with the number of documents that hold it. The commonest first."""


class Index:
    def __init__(self, data: bytes | memoryview | None = None) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        if data is None:
            self._database.executescript(_SCHEMA)
        else:
            self._database.deserialize(data)

    def __del__(self) -> None:
        self._database.close()

    def serialize(self) -> bytes:
        return self._database.serialize()

    def update(self, snapshot: Snapshot, progress: Progress) -> None:
        """Before any search: makes it this snapshot's index, reading only the documents that differ."""
        lacking = {digest_of(document): document for document in snapshot.manifest.documents}
        with self._database:
            for digest, number in self.digests().items():
                if lacking.pop(digest, None) is None:
                    self._remove(number)
            for done, (digest, document) in enumerate(lacking.items()):
                progress("Indexing", done, len(lacking))
                self._add(document.path, digest, entry_of(document, snapshot.html(document)))
            if len(lacking) > len(snapshot.manifest.documents) // 2:
                # FTS5 has written its tables in many parts, each of which a search would have to consult.
                for table in (*TABLE_WEIGHTS, "spellings"):
                    self._database.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def digests(self) -> dict[bytes, int]:
        return dict(self._database.execute("SELECT digest, id FROM documents"))

    @cached_property
    def paths(self) -> dict[int, str]:
        """By the number that the other methods know a document by."""
        return dict(self._database.execute("SELECT id, path FROM documents"))

    def entry(self, number: int) -> Entry:
        (data,) = self._database.execute("SELECT entry FROM entries WHERE id = ?", (number,)).fetchone()
        return msgspec.msgpack.decode(data, type=Entry)

    def strengths(self, folded: str, *, is_exact: bool = False) -> Iterator[tuple[int, float]]:
        """How much each document that holds a phrase is about it, however rare the phrase is.

        One that `is_exact` is not looked for among the parts of camelCase names.
        """
        return zip(*self._strengths(folded, is_exact), strict=True)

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

    @cached_property
    def counts_from(self) -> Callable[[str], _Counts]:
        return lru_cache(_REMEMBERED_PREFIXES)(partial(_counts_from, self._database))

    @property
    def size(self) -> int:
        return len(self.paths)

    @cached_property
    def lengths(self) -> dict[str, dict[int, int]]:
        """By table, the number of tokens in each document's row."""
        rows = {table: self._database.execute(f"SELECT id, sz FROM {table}_docsize") for table in TABLE_WEIGHTS}
        return {table: {number: _sum_of_varints(sizes) for number, sizes in each} for table, each in rows.items()}

    @cached_property
    def frequencies(self) -> Callable[[str, bool], dict[str, _Frequencies]]:
        """As `strengths`, but by table and before lengths are weighed: how often each row holds the phrase."""
        averages = {table: sum(each.values()) / len(each) for table, each in self.lengths.items() if each}
        return lru_cache(_REMEMBERED_PHRASES)(partial(_frequencies, self._database, self.lengths, averages))

    @cached_property
    def _strengths(self) -> Callable[[str, bool], Strengths]:
        """Remembered, since the commonest words are both the dearest to score and the most often typed."""
        count = "SELECT count(*) FROM {}"
        sizes = {table: self._database.execute(count.format(table)).fetchone()[0] for table in TABLE_WEIGHTS}
        # Not a bound method, whose cycle would keep the database in memory until the collector runs.
        return lru_cache(_REMEMBERED_PHRASES)(partial(_score, self._database, sizes))

    def _add(self, path: str, digest: bytes, entry: Entry) -> None:
        execute = self._database.execute
        number = execute("INSERT INTO documents (path, digest) VALUES (?, ?)", (path, digest)).lastrowid
        execute("INSERT INTO entries VALUES (?, ?)", (number, msgspec.msgpack.encode(entry)))
        for table, row in _rows(entry).items():
            execute(
                f"INSERT INTO {table} (rowid, {', '.join(row)}) VALUES (?{', ?' * len(row)})", (number, *row.values())
            )

    def _remove(self, number: int) -> None:
        for table, row in _rows(self.entry(number)).items():
            delete = f"INSERT INTO {table} ({table}, rowid, {', '.join(row)}) VALUES ('delete', ?{', ?' * len(row)})"
            self._database.execute(delete, (number, *row.values()))
        for table in ("documents", "entries"):
            self._database.execute(f"DELETE FROM {table} WHERE id = ?", (number,))


def _score(database: sqlite3.Connection, sizes: dict[str, int], folded: str, is_exact: bool) -> Strengths:
    found: dict[int, float] = {}
    for table, rows in _scored_rows(database, folded, is_exact):
        factor = -TABLE_WEIGHTS[table] / _fts5_idf(len(rows), sizes[table])
        for number, score in rows:
            found[number] = found.get(number, 0.0) + score * factor
    return array("q", found), array("d", found.values())


def _scored_rows(
    database: sqlite3.Connection, folded: str, is_exact: bool
) -> Iterator[tuple[str, list[tuple[int, float]]]]:
    phrase = _phrase(folded)
    for table, weights in _COLUMN_WEIGHTS.items():
        if not (is_exact and table == "parts"):
            yield (
                table,
                database.execute(f"SELECT rowid, bm25({table}, {weights}) FROM {table}(?)", (phrase,)).fetchall(),
            )


def bm25(frequency: int, relative_length: float) -> float:
    return frequency * (_K1 + 1) / (frequency + _K1 * (1 - _B + _B * relative_length))


def _frequencies(
    database: sqlite3.Connection,
    lengths: dict[str, dict[int, int]],
    averages: dict[str, float],
    folded: str,
    is_exact: bool,
) -> dict[str, _Frequencies]:
    """FTS5 tells only the score, so `bm25` is solved for the frequency, which whole column weights keep whole."""
    found: dict[str, _Frequencies] = {}
    for table, rows in _scored_rows(database, folded, is_exact):
        own, most = lengths[table], -(_K1 + 1) * _fts5_idf(len(rows), len(lengths[table]))
        counts = (_K1 * (1 - _B + _B * own[n] / averages[table]) * score / (most - score) for n, score in rows)
        found[table] = array("q", map(itemgetter(0), rows)), array("l", map(round, counts))
    return found


def _sum_of_varints(data: bytes) -> int:
    total = value = 0
    for byte in data:
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            total, value = total + value, 0
    return total


def _counts_from(database: sqlite3.Connection, prefix: str) -> _Counts:
    where = "term >= ?1 AND term <= ?1 || char(0x10ffff)"
    return database.execute(
        f"SELECT term, doc FROM vocabulary WHERE {where} ORDER BY doc DESC, term", (prefix,)
    ).fetchall()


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

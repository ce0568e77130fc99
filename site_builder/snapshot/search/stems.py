"""FTS5's Porter stemmer, which SQLite offers only through a table."""

import re
import sqlite3
import threading
from collections.abc import Iterable
from functools import cache, lru_cache

_LOCK = threading.Lock()
_MAY_CHANGE = re.compile(r".*(?:[seyi]|ed|ing|[aul]l|[eo]r|ion|ism|ic|nt|ou)|.{8192,}", re.DOTALL)
"""Each suffix that the stemmer knows ends so, and FTS5 cuts a huge word short. Any other is its own stem."""


@lru_cache(30_000)
def stem(word: str) -> str:
    return stems_of([word]).get(word, word.encode()).decode(errors="replace")


def stems_of(words: Iterable[str]) -> dict[str, bytes]:
    """For many words at once. The stemmer cuts bytes, not characters, so a stem may not be UTF-8."""
    own: dict[str, bytes] = {}
    listed = []
    for word in words:
        if _MAY_CHANGE.fullmatch(word):
            listed.append(word)
        else:
            own[word] = word.encode()
    return own | _asked(listed) if listed else own


def _asked(listed: list[str]) -> dict[str, bytes]:
    with _LOCK:
        database = _database()
        try:
            database.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(listed))
            return {listed[row]: term for row, term in database.execute("SELECT doc, CAST(term AS BLOB) FROM stems")}
        finally:
            database.rollback()


@cache
def _database() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript("""
        CREATE VIRTUAL TABLE words USING fts5(word, content='', tokenize='porter ascii');
        CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);
    """)
    return database

"""FTS5's Porter stemmer, which SQLite offers only through a table."""

import sqlite3
import threading
from functools import cache, lru_cache

_LOCK = threading.Lock()


@lru_cache(20_000)
def stem(word: str) -> str:
    with _LOCK:
        database = _database()
        try:
            database.execute("INSERT INTO words VALUES (?)", (word,))
            row = database.execute("SELECT term FROM stems").fetchone()
        finally:
            database.rollback()
    return str(row[0]) if row else word


@cache
def _database() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.text_factory = lambda data: data.decode(errors="replace")  # The stemmer cuts bytes, not characters.
    database.executescript("""
        CREATE VIRTUAL TABLE words USING fts5(word, content='', tokenize='porter ascii');
        CREATE VIRTUAL TABLE stems USING fts5vocab(words, row);
    """)
    return database

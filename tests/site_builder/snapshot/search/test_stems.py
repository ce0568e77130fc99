import random
import sqlite3
from contextlib import closing

from site_builder.snapshot.search.stems import stem_bytes

_PIECES = """
    a b c d e g i l m n o r s t u w x y z y ss ll tt é я 龦 7 hop conflat relat gener sses ies eed ed ing at bl iz
    ational tional enci anci izer logi bli alli entli eli ousli ization ation ator alism iveness fulness ousness aliti
    iviti biliti ical ness icate iciti ful ative alize al ance ence er ic able ible ant ement ment ent ion ou ism ate
    iti ous ive ize
"""
PIECES = _PIECES.split()


def stems_by_fts5(words):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(word, content='', tokenize='porter ascii')")
        database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        database.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(words))
        return {words[row]: stem for row, stem in database.execute("SELECT doc, CAST(term AS BLOB) FROM stems")}


def test_every_stem_is_the_one_that_fts5_gives():
    chance = random.Random(0)
    words = ["".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in range(30_000)]
    words += ["a" * length + "tests" for length in (58, 59, 60, 40_000)] + ["a\u3b2c" + "ed", "\u1e38" * 3 + "ing"]
    assert {word: stem_bytes(word) for word in words} == stems_by_fts5(words)

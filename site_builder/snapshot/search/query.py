"""What was typed, as the terms to look for."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from site_builder.snapshot.search.operators import Query
from site_builder.snapshot.search.stop_words import ENGLISH, PARTICLES, QUESTION_WORDS
from site_builder.snapshot.search.text import JOINER, LETTER, SUFFIX, UNSPACED, camel_names, fold

_MOST_TERMS = 48
_MOST_CHARACTERS = 2_000
_LONGEST_TERM = 120
_PIECE = re.compile(
    rf"(?P<run>[{UNSPACED}]+)"
    rf"|(?:(?<![^ (\"'`{UNSPACED}])(?:[.@$_]|__|--)(?=[a-z]))?"
    rf"{LETTER}+(?:{JOINER}{{1,4}}(?=[a-z0-9]){LETTER}+)*(?:(?<=[a-z]){SUFFIX})?"
)
_SKIPPED = ENGLISH | PARTICLES
_WORD = re.compile(f"{LETTER}+")


class Kind(Enum):
    WORD = auto()
    """It also finds its other forms, and may be completed or corrected."""
    PAIR = auto()
    """Two neighbours in a script without spaces, or a character that stands alone."""
    IDENTIFIER = auto()
    """A document that holds it comes before all that do not."""
    CHARACTER = auto()
    """Of a longer run. It is looked for only if none of its pairs is found."""
    PHRASE = auto()
    """It raises documents that the other terms find."""
    QUOTED = auto()
    """Only documents that hold it are found."""


class Term(Struct, frozen=True):
    text: str
    kind: Kind
    weight: float = 1.0
    unfinished: bool = False
    incidental: bool = False
    """A pair with a particle in it, which is more often the seam between two words than a word."""
    member: str = ""
    """An identifier's last part, which is what a reference heads its section with."""
    parts: str = ""
    """Of a camelCase name. They are looked for if the name is not found."""


def terms_of(query: Query) -> list[Term]:
    quoted = (each.value.strip() for each in query.conditions if not (each.key or each.is_negated))
    parts = {"".join(each).lower(): " ".join(each).lower() for _, each in camel_names(query.words)}
    words = (replace(term, parts=parts[term.text]) if term.text in parts else term for term in _word_terms(query.words))
    return [*(Term(text, Kind.QUOTED) for text in quoted), *words]


def _word_terms(words: str) -> list[Term]:
    folded = fold(words)[:_MOST_CHARACTERS]
    terms = list(_terms(QUESTION_WORDS.sub(" ", folded), _SKIPPED)) or list(_terms(folded, frozenset()))
    # The extras come last: a long query loses them first, and a character's pairs are tried before it is.
    terms.sort(key=lambda term: term.kind in (Kind.CHARACTER, Kind.PHRASE))
    unique: dict[str, Term] = {}
    for term in terms:
        if len(term.text) <= _LONGEST_TERM:
            unique.setdefault(term.text, term)
    return list(unique.values())[:_MOST_TERMS]


def _terms(folded: str, skipped: frozenset[str]) -> Iterator[Term]:
    pieces = list(_PIECE.finditer(folded))
    for piece in pieces:
        text, last = piece[0], piece is pieces[-1]
        if text in skipped:
            continue
        if piece["run"]:
            yield from _run_terms(text)
        elif _WORD.fullmatch(text):
            yield Term(text, Kind.WORD, unfinished=last)
        else:
            yield from _compound_terms(text, skipped, last)
    for first, second in pairwise(piece[0] for piece in pieces):
        if all(_WORD.fullmatch(word) and word not in skipped for word in (first, second)):
            yield Term(f"{first} {second}", Kind.PHRASE, 0.4)


def _run_terms(run: str) -> Iterator[Term]:
    if len(run) == 1:
        yield Term(run, Kind.PAIR)
        return
    for pair in map("".join, pairwise(run)):
        yield Term(pair, Kind.PAIR) if PARTICLES.isdisjoint(pair) else Term(pair, Kind.PAIR, 0.3, incidental=True)
    yield from (Term(character, Kind.CHARACTER, 0.5) for character in run if character not in PARTICLES)
    yield Term(run, Kind.PHRASE, 0.5)


def _compound_terms(text: str, skipped: frozenset[str], last: bool) -> Iterator[Term]:
    words = _WORD.findall(text)
    is_prose = text in ("-".join(words), "/".join(words), "e.g", "i.e")
    member = words[-1] if len(words) > 1 else ""
    yield Term(text, Kind.PHRASE, 0.5) if is_prose else Term(text, Kind.IDENTIFIER, member=member)
    for word in words:
        if word not in skipped:
            unfinished = last and text.endswith(word)
            yield Term(word, Kind.WORD, 1.0 if is_prose else 0.5, unfinished)

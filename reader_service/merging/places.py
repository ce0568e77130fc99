"""The merged text, and the places in it that only its author can settle."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, takewhile
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from reader_service.documents.differences import Budget, Span, marked_words
from reader_service.merging.choices import both, offered
from reader_service.merging.damage import damaged
from reader_service.merging.passages import COMMENT, Passage, exposes, joined, plain, read
from reader_service.merging.pieces import Piece, as_one, pieces
from reader_service.merging.sentences import lines_of
from site_builder.diagnostics import Refused
from site_builder.markdown.model import Options

LONGEST_MERGED = 500_000
"""Characters. A merge may have to parse each text, and several outcomes."""
MOST_LINES = 50_000
_CHARACTERS_TRIED = 2_000_000
"""In all the outcomes of mixed choices. Past that, there is only one choice to make."""


class Place(Struct):
    marked: Annotated[str, Meta(description="As it stands in `merged`. Each of the others can replace it.")]
    ours: str
    theirs: str
    both: Annotated[str | None, Meta(description="Null where the two cannot stand together.")]
    line: Annotated[int, Meta(description="Where `marked` begins in `merged`, from 1.")]
    our_words: Annotated[list[Span], Meta(description="`ours`, with the words marked that differ.")]
    their_words: list[Span]


class Merge(Struct):
    merged: str
    conflicts: list[Place]


class _Block(NamedTuple):
    run: list[Piece]
    """With each side as it was written."""
    offer: Piece


def merge(
    base: str | None, ours: str, theirs: str, options: Options, *, by_word: bool = True, ours_first: bool = False
) -> Merge:
    """Without a `base`, nobody can tell who changed what, so every difference is a conflict.

    A clean merge is the same whichever side is ours, unless `ours_first` orders what both add at one place.
    """
    if ours == theirs or base in (ours, theirs):
        return Merge(theirs if base == ours else ours, [])
    # With one more line feed, the last line is like any other.
    texts = [f"{text}\n" for text in (ours if base is None else base, ours, theirs)]
    try:
        old, our, their = (read(text, options) for text in texts)
        found = pieces(old, our, their, by_word=by_word and base is not None, ours_first=ours_first)
        if base is None:
            found = (piece if _agree(piece) else piece._replace(merged=None) for piece in found)
        blocks = _without_exposure(_without_damage([_Block(run, offered(run)) for run in _runs(found)]), options)
        return _written([block.offer for block in blocks], _both_sides(blocks, options))
    except Refused:
        # Nothing is known of its comments, so only a whole side is safe.
        return either(ours, theirs)


def either(ours: str, theirs: str) -> Merge:
    """One choice between two whole texts, which spans the lines that differ."""
    if ours == theirs:
        return Merge(ours, [])
    our, their = lines_of(f"{ours}\n"), lines_of(f"{theirs}\n")
    head = _shared(our, their)
    tail = _shared(our[head:][::-1], their[head:][::-1])
    before, after = plain("".join(our[:head])), plain("".join(our[len(our) - tail :]))
    mine, other = (plain("".join(lines[head : len(lines) - tail])) for lines in (our, their))
    return _written([Piece(*[before] * 4), Piece(mine, mine, other, None), Piece(*[after] * 4)], {})


def _shared(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))


def _agree(piece: Piece) -> bool:
    return piece.ours.text == piece.theirs.text


def _runs(found: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Whole lines and whole comments, so that no choice takes half of either."""
    run: list[Piece] = []
    are_whole = [True] * 3
    for piece in found:
        run.append(piece)
        for index, side in enumerate(piece[:3]):
            if side.text:
                are_whole[index] = side.text[-1] == "\n" and side.roles[-1] != COMMENT
        if all(are_whole):
            yield run
            run = []
    if run:
        yield run


def _one_conflict(blocks: list[_Block]) -> _Block:
    """Each side as it was written."""
    whole = as_one([piece for block in blocks for piece in block.run])._replace(merged=None)
    return _Block([whole], whole)


def _without_damage(blocks: list[_Block]) -> list[_Block]:
    runs = list(damaged([as_one(block.run) for block in blocks], [block.offer for block in blocks]))
    for run in reversed(runs):
        blocks[run.start : run.stop] = [_one_conflict(blocks[run.start : run.stop])]
    return blocks


def _without_exposure(blocks: list[_Block], options: Options) -> list[_Block]:
    """Makes a conflict of each place where a comment would show or, if that is not enough, of all that differs."""
    offers = [block.offer for block in blocks]
    found = _exposing(_settled(offers, len(offers)), options)
    if not all(offer.merged for offer in offers):
        found |= _exposing(_settled(offers, 0), options)
    elif not found:
        return blocks
    blocks = [_one_conflict([block]) if index in found else block for index, block in enumerate(blocks)]
    offers = [block.offer for block in blocks]
    if not any(_agree(offers[index]) for index in found) and _are_independent(offers, options):
        return blocks
    raw = [as_one(block.run) for block in blocks]
    differing = [index for index, piece in enumerate(raw) if not _agree(piece)]
    first, last = differing[0], differing[-1] + 1
    same = [_Block([piece], piece._replace(merged=piece.ours)) for piece in raw]
    return [*same[:first], _one_conflict(blocks[first:last]), *same[last:]]


def _are_independent(blocks: list[Piece], options: Options) -> bool:
    """Whether no choice shows a comment after it, as one side's opening of a code block would show the other's."""
    turns = [index for index, block in enumerate(blocks) if not block.merged]
    if not any(COMMENT in block.ours.roles + block.theirs.roles for block in blocks):
        turns = turns[:1]
    elif 2 * (len(turns) - 1) * sum(len(block.ours.text + block.theirs.text) for block in blocks) > _CHARACTERS_TRIED:
        return False
    outcomes = (_settled(blocks, turn, ours_first=first) for turn in turns for first in (True, False))
    return not any(_exposing(outcome, options) for outcome in outcomes)


def _settled(blocks: list[Piece], turn: int, *, ours_first: bool = True) -> list[Passage]:
    """With one side taken at each conflict before `turn`, and the other from there on."""
    return [
        block.merged or (block.ours if (index < turn) == ours_first else block.theirs)
        for index, block in enumerate(blocks)
    ]


def _both_sides(blocks: list[_Block], options: Options) -> dict[int, str]:
    """For each conflict in which the two can stand together, by its index."""
    found, before = {}, ""
    for index, (run, offer) in enumerate(blocks):
        after = blocks[index + 1].offer.ours.text if index + 1 < len(blocks) else ""
        if not offer.merged and (together := both(before, offer, run, after)):
            found[index] = together
        # The last two characters tell whether the next block begins a paragraph.
        before = (before + (offer.merged or offer.ours).text)[-2:]
    outcome = [offer.merged or found.get(index, offer.ours) for index, (_, offer) in enumerate(blocks)]
    return {} if not found or _exposing(outcome, options) else {index: each.text for index, each in found.items()}


def _exposing(outcome: list[Passage], options: Options) -> set[int]:
    """The passages in which something hidden would show."""
    roles = read(joined(outcome).text, options).roles
    starts = accumulate((len(passage.text) for passage in outcome), initial=0)
    return {
        index
        for index, (start, passage) in enumerate(zip(starts, outcome, strict=False))
        if exposes(passage, roles[start : start + len(passage.text)])
    }


def _written(blocks: list[Piece], both_sides: dict[int, str]) -> Merge:
    last = max((index for index, block in enumerate(blocks) if not block.merged or block.merged.text), default=0)
    parts, places, line, budget = [], [], 1, Budget()
    for index, block in enumerate(blocks):
        ours, theirs = block.ours.text, block.theirs.text
        text = block.merged.text if block.merged else f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"
        if not block.merged:
            end = -1 if index == last else None
            together = both_sides[index][:end] if index in both_sides else None
            words = marked_words(ours[:end], theirs[:end], budget)
            places.append(Place(text[:end], ours[:end], theirs[:end], together, line, *words))
        parts.append(text)
        line += text.count("\n")
    return Merge("".join(parts).removesuffix("\n"), places)

"""The merged text, and the places in it that only its author can settle."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from os.path import commonprefix
from typing import Annotated

from msgspec import Meta, Struct

from reader_service.documents.differences import Span, marked_words
from reader_service.merging.passages import COMMENT, PROPERTIES, Passage, exposes, joined, plain, read
from reader_service.merging.pieces import Piece, one_after_the_other, pieces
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


def merge(base: str | None, ours: str, theirs: str, options: Options, *, by_word: bool = True) -> Merge:
    """Without a `base`, nobody can tell who changed what, so every difference is a conflict."""
    if ours == theirs or base in (ours, theirs):
        return Merge(theirs if base == ours else ours, [])
    # With one more line feed, the last line is like any other.
    texts = [f"{text}\n" for text in (ours if base is None else base, ours, theirs)]
    try:
        found = pieces(*(read(text, options) for text in texts), by_word=by_word and base is not None)
        if base is None:
            found = (piece if _agree(piece) else piece._replace(merged=None) for piece in found)
        blocks = _without_exposure(list(_blocks(found)), options)
        may_keep_both = _may_keep_both(blocks, options)
    except Refused:
        # Nothing is known of its comments, so only a whole side is safe.
        blocks, may_keep_both = [Piece(plain(texts[0]), plain(texts[1]), plain(texts[2]), None)], False
    return _written(blocks, may_keep_both=may_keep_both)


def either(ours: str, theirs: str) -> Merge:
    """One choice between two whole texts, which spans the lines that differ."""
    lines = [[plain(f"{line}\n") for line in text.split("\n")] for text in (ours, theirs)]
    head = len(commonprefix([[line.text for line in side] for side in lines]))
    tail = len(commonprefix([[line.text for line in side[head:]][::-1] for side in lines]))
    before, after = joined(lines[0][:head]), joined(lines[0][len(lines[0]) - tail :])
    our, their = (joined(side[head : len(side) - tail]) for side in lines)
    middle = Piece(our, our, their, our if our == their else None)
    return _written([Piece(*[before] * 4), middle, Piece(*[after] * 4)], may_keep_both=False)


def _agree(piece: Piece) -> bool:
    return piece.ours.text == piece.theirs.text


def _as_one(run: list[Piece]) -> Piece:
    if len(run) == 1:
        return run[0]
    merged = [piece.merged for piece in run if piece.merged]
    base, ours, theirs = (joined(side) for side in zip(*(piece[:3] for piece in run), strict=True))
    return Piece(base, ours, theirs, joined(merged) if len(merged) == len(run) else None)


def _blocks(found: Iterable[Piece]) -> Iterator[Piece]:
    """Whole lines and whole comments, so that no choice takes half of either."""
    run: list[Piece] = []
    are_whole = [True] * 3
    for piece in found:
        run.append(piece)
        for index, side in enumerate(piece[:3]):
            if side.text:
                are_whole[index] = side.text[-1] == "\n" and side.roles[-1] != COMMENT
        if all(are_whole):
            yield _as_one(run)
            run = []
    if run:
        yield _as_one(run)


def _without_exposure(blocks: list[Piece], options: Options) -> list[Piece]:
    """Makes a conflict of each place where a comment would show or, if that is not enough, of all that differs."""
    if found := _exposing(_settled(blocks, len(blocks)), options):
        blocks = [block._replace(merged=None) if index in found else block for index, block in enumerate(blocks)]
    elif all(block.merged for block in blocks):
        return blocks
    if not any(_agree(blocks[index]) for index in found) and _are_independent(blocks, options):
        return blocks
    differing = [index for index, block in enumerate(blocks) if not _agree(block)]
    first, last = differing[0], differing[-1] + 1
    same = [block._replace(merged=block.ours) for block in blocks]
    return [*same[:first], _as_one(blocks[first:last])._replace(merged=None), *same[last:]]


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


def _may_keep_both(blocks: list[Piece], options: Options) -> bool:
    return any(not block.merged for block in blocks) and not _exposing(
        [block.merged or _both(before, block) for before, block in _with_before(blocks)], options
    )


def _exposing(outcome: list[Passage], options: Options) -> set[int]:
    """The passages in which something hidden would show."""
    roles = read(joined(outcome).text, options).roles
    starts = accumulate((len(passage.text) for passage in outcome), initial=0)
    return {
        index
        for index, (start, passage) in enumerate(zip(starts, outcome, strict=False))
        if exposes(passage, roles[start : start + len(passage.text)])
    }


def _with_before(blocks: list[Piece]) -> Iterator[tuple[str, Piece]]:
    """Each with the last two characters before it, which tell whether it begins a paragraph."""
    before = ""
    for block in blocks:
        yield before, block
        before = (before + (block.merged or block.ours).text)[-2:]


def _can_keep_both(block: Piece) -> bool:
    """A property has one value."""
    return bool(block.ours.text and block.theirs.text) and PROPERTIES not in block.ours.roles + block.theirs.roles


def _both(before: str, block: Piece) -> Passage:
    return one_after_the_other(before, block.ours, block.theirs) if _can_keep_both(block) else block.ours


def _written(blocks: list[Piece], *, may_keep_both: bool) -> Merge:
    blocks = [block for block in blocks if not block.merged or block.merged.text]
    parts, places, line = [], [], 1
    for number, (before, block) in enumerate(_with_before(blocks), 1):
        if block.merged:
            parts.append(block.merged.text)
            line += block.merged.text.count("\n")
            continue
        ours, theirs = block.ours.text, block.theirs.text
        marked = f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"
        parts.append(marked)
        end = -1 if number == len(blocks) else None
        both = _both(before, block).text[:end] if may_keep_both and _can_keep_both(block) else None
        places.append(
            Place(marked[:end], ours[:end], theirs[:end], both, line, *marked_words(ours[:end], theirs[:end]))
        )
        line += marked.count("\n")
    return Merge("".join(parts).removesuffix("\n"), places)

"""What each choice makes of a block that has a conflict. Its other changes stay, whichever side is taken."""

import re
from collections import Counter
from collections.abc import Iterator

from reader_service.documents.differences import words_of
from reader_service.merging.additions import one_after_the_other
from reader_service.merging.passages import COMMENT, PROPERTIES, Passage, joined, plain
from reader_service.merging.pieces import Piece, as_one
from reader_service.merging.sentences import LEAD, is_closed
from reader_service.merging.tables import is_row, is_rule

_REWRITTEN = 0.4
"""A sentence that keeps less than this share of its words is a new one, into which no other change fits."""
_TOGGLES = ("**", "*", "`", "%%", "==", "~~", "$")
_BRACKETS = (("[", "]"), ("(", ")"), ("<!--", "-->"))
_WORDS = re.compile(r"\w")


def offered(run: list[Piece]) -> Piece:
    """The block of these pieces. In a conflict, each side has also those changes of the other that do not clash."""
    whole = as_one(run)
    if whole.merged:
        return whole
    sentences = list(_sentences(run))
    for parts in (list(map(_by_phrases, sentences)), list(map(as_one, sentences))):
        block = _blended(parts)
        # Else it would take one end of a link or of bold text from each side.
        if (_unclosed(block.ours), _unclosed(block.theirs)) == (_unclosed(whole.ours), _unclosed(whole.theirs)):
            return block if block.ours.text != block.theirs.text else whole
    return whole


def both(before: str, block: Piece, run: list[Piece], after: str) -> Passage | None:
    """Ours and then theirs: the sentences that clash or, if the block has no others, all of it.

    `block` is what is offered for `run`, and `after` is the next line.
    """
    ours, theirs = block.ours, block.theirs
    is_header = any(is_row(line) and is_rule(line) for line in (after, *ours.text.split("\n")))
    # A property has one value, and a table one header.
    if not (ours.text and theirs.text) or PROPERTIES in ours.roles + theirs.roles or is_header:
        return None
    sentences = list(map(_by_phrases, _sentences(run)))
    clashing = [sentence for sentence in sentences if not sentence.merged]
    has_others = any(_WORDS.search(LEAD.sub("", each.merged.text, 1)) for each in sentences if each.merged)
    are_inline = all(
        "\n" not in side.text[:-1] and not any(_unclosed(side))
        for each in clashing
        for side in (each.ours, each.theirs)
    )
    if has_others and are_inline and not is_row(ours.text) and _blended(sentences) == block:
        return joined(sentence.merged or _side_by_side(sentence) for sentence in sentences)
    return one_after_the_other(before, ours, theirs)


def _sentences(run: list[Piece]) -> Iterator[list[Piece]]:
    """Or cells. Each is whole on every side, and so is a comment."""
    found: list[Piece] = []
    texts, is_first = [plain("")] * 3, True
    in_row = is_row(as_one(run).base.text)
    for piece in run:
        found.append(piece)
        texts = [joined([text[-40:], side]) for text, side in zip(texts, piece[:3], strict=True)]
        if all(_is_whole(text, is_first=is_first, in_row=in_row) for text in texts):
            yield found
            found, texts, is_first = [], [plain("")] * 3, False
    if found:
        yield found


def _is_whole(side: Passage, *, is_first: bool, in_row: bool) -> bool:
    if not side.text or (is_first and LEAD.fullmatch(side.text)):
        return True
    return side.text.endswith(("|", "\n")) if in_row else is_closed(side.text) and side.roles[-1] != COMMENT


def _by_phrases(sentence: list[Piece]) -> Piece:
    """Changes with only spaces between them are one phrase, which is taken from one side."""
    whole = as_one(sentence)
    if (
        whole.merged
        or _is_rewritten(whole.base.text, whole.ours.text)
        or _is_rewritten(whole.base.text, whole.theirs.text)
    ):
        return whole
    phrases: list[list[Piece]] = [[]]
    for piece in sentence:
        if piece.base.text == piece.ours.text == piece.theirs.text and piece.base.text.strip(" "):
            phrases += [[piece], []]
        else:
            phrases[-1].append(piece)
    return _blended([as_one(phrase) for phrase in phrases if phrase])


def _is_rewritten(old: str, new: str) -> bool:
    before, after = (Counter(word for word in words_of(text) if not word.isspace()) for text in (old, new))
    return (before & after).total() < _REWRITTEN * before.total()


def _blended(parts: list[Piece]) -> Piece:
    ours, theirs = (
        joined(part.merged or part.ours for part in parts),
        joined(part.merged or part.theirs for part in parts),
    )
    return Piece(joined(part.base for part in parts), ours, theirs, None)


def _unclosed(side: Passage) -> list[int]:
    text = side.text
    return [text.count(mark) % 2 for mark in _TOGGLES] + [text.count(a) - text.count(b) for a, b in _BRACKETS]


def _side_by_side(sentence: Piece) -> Passage:
    first, second = sentence.ours[: len(sentence.ours.text.removesuffix("\n"))], sentence.theirs
    if not second.text.strip():
        return sentence.ours
    needs_space = first.text[-1:].strip() and second.text[0].strip() and first.text[-1].isascii()
    return joined([first, plain(" " if needs_space else ""), second])

"""What becomes of two texts that were added at one place."""

import re

from reader_service.merging.passages import PROPERTIES, Passage, joined, plain
from reader_service.merging.sentences import ends_in_stop, is_closed

_ITEM_OR_ROW = re.compile(r"[ \t]*(?:[-*+] |\d+[.)] |[|>])")
_PROPERTY_NAME = re.compile(r"^[^\s#-][^:\n]*(?=:)", re.MULTILINE)
_WORD_EDGE = re.compile(r"[\s|\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]")


def both_added(before: str, after: str, ours: Passage, theirs: Passage, *, ours_first: bool) -> Passage | None:
    """`before` and `after` are the few characters around the place. None if they are two answers to one question.

    They go in the order of their texts, which is the same from either side. `ours_first` is for one author's two tabs:
    nothing before the caret moves, and unfinished sentences are joined too.
    """
    shorter, longer = sorted((ours, theirs), key=lambda added: len(added.text))
    starts_line = before[-1:] in ("", "\n")
    if _holds(longer.text, shorter.text, starts_line=starts_line):
        return longer
    first, second = (ours, theirs) if ours_first or ours.text < theirs.text else (theirs, ours)
    is_property = PROPERTIES in ours.roles + theirs.roles
    if starts_line and first.text.endswith("\n") and second.text.endswith("\n"):
        if is_property and set(_PROPERTY_NAME.findall(ours.text)) & set(_PROPERTY_NAME.findall(theirs.text)):
            return None
        return one_after_the_other(before, first, second)
    if is_property or before.rstrip().endswith("|"):
        return None
    if after != "\n":
        return _before_sentence(before, first, second)
    if starts_line:
        return one_after_the_other("", joined([first, plain("\n")]), second)
    if ours_first or ends_in_stop(before) or first.text[0] == "\n" or second.text[0] == "\n":
        return _after_line(first, second)
    return None


def one_after_the_other(before: str, first: Passage, second: Passage) -> Passage:
    """Whole lines that follow `before`. Two paragraphs stay two, and two items stay in one list."""
    are_paragraphs = not before[-2:].strip("\n") and not _ITEM_OR_ROW.match(second.text)
    are_apart = first.text == "\n" or first.text.endswith("\n\n") or second.text.startswith("\n")
    return joined([first, plain("\n" * (are_paragraphs and not are_apart)), second])


def _holds(longer: str, shorter: str, *, starts_line: bool) -> bool:
    if not shorter.strip():
        return False
    if longer.startswith(shorter) and _WORD_EDGE.search(longer[len(shorter) - 1 : len(shorter) + 1]):
        return True
    return starts_line and shorter.endswith("\n") and f"\n{shorter}" in longer


def _before_sentence(before: str, first: Passage, second: Passage) -> Passage | None:
    """A new line or sentence goes before the words that were added to the old one."""
    if before and not is_closed(before):
        return None
    first, second = sorted((first, second), key=lambda added: (added.text[-1] != "\n", not is_closed(added.text)))
    return joined([first, second]) if is_closed(first.text) else None


def _after_line(first: Passage, second: Passage) -> Passage:
    """What goes on with this line must not end up on a new one."""
    if second.text.startswith("\n") or "\n" not in first.text:
        joint = first.text[-1] + second.text[0]
        return joined([first, plain(" " * (joint.isascii() and joint.isalnum())), second])
    cut, second_cut = (len(added.text.partition("\n")[0]) for added in (first, second))
    return joined([first[:cut], second[:second_cut], first[cut:], second[second_cut:]])

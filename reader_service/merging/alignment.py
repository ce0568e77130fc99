"""What one side changed: by lines, within those by sentences or cells, and within those by words.

Words alone would match a deleted sentence's `The` with that of the next, or a cell with its twin in another row.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from reader_service.documents.differences import Budget, Matcher, words_of
from reader_service.merging.sentences import LEAD, lines_of, sentences_of
from reader_service.merging.tables import is_row, is_rule, unpadded

_ALIKE = 0.4
"""The share of their words that two lines or sentences have in common, if one is an edit of the other."""
_MOST_PAIRS = 40_000
_ONCE_IN_EACH = 2
_STEPS_TO_BEGIN = 100
"""What even the shortest comparison takes of the budget. Once that is spent, lines are replaced whole."""


class Replacement(NamedTuple):
    """Offsets in the old text, and those of what stands there in the new one."""

    start: int
    end: int
    new_start: int
    new_end: int


class _Run(NamedTuple):
    """Indexes of the old units, and of the new ones."""

    old: range
    new: range


class _Units:
    """The two texts of a replacement, cut into lines, sentences or words."""

    def __init__(self, old: list[str], new: list[str], within: Replacement) -> None:
        self.old, self.new = old, new
        self._at = list(accumulate(map(len, old), initial=within.start))
        self._new_at = list(accumulate(map(len, new), initial=within.new_start))

    def span(self, run: _Run) -> Replacement:
        at, new_at = self._at, self._new_at
        return Replacement(at[run.old.start], at[run.old.stop], new_at[run.new.start], new_at[run.new.stop])


def replacements(old: str, new: str, *, by_word: bool) -> list[Replacement]:
    """In the order of the text. Without `by_word`, each is of whole lines."""
    aligner, whole = _Aligner(old, new), Replacement(0, len(old), 0, len(new))
    return list(_joined(old, aligner.by_lines(whole) if by_word else aligner.whole_lines(whole)))


class _Aligner:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new, self._budget = old, new, Budget()

    def whole_lines(self, within: Replacement) -> list[Replacement]:
        return self._exactly(self._cut(within, lines_of))

    def by_lines(self, within: Replacement) -> Iterator[Replacement]:
        units = self._cut(within, lines_of)
        old, new = ([unpadded(line) if is_row(line) else line for line in side] for side in (units.old, units.new))
        changed = _changed_runs(old, new, Budget())
        # Were a moved line taken for an edit of its neighbour, the other side's change would land on the wrong one.
        moved = {old[n] for run in changed for n in run.old} & {new[n] for run in changed for n in run.new}
        counts = Counter(old + new if moved else ())
        moved = {line for line in moved if _has_words(line) and counts[line] == _ONCE_IN_EACH}
        return self._refined(units, (old, new), changed, self._by_sentences, moved)

    def _by_sentences(self, within: Replacement) -> Iterable[Replacement]:
        old, new = self._texts(within)
        if not (old and new and self._budget.spend(_STEPS_TO_BEGIN + len(old) + len(new))):
            return [within]
        units = self._cut(within, sentences_of)
        if old.count("\n") == new.count("\n") == 1 and is_row(old) and is_row(new):
            if len(units.old) == len(units.new):
                return [each for n in range(len(units.old)) for each in self._in_cell(units.span(_pair(n, n)))]
            inner = self._in_cell
        else:
            inner = self._by_words
        before, after = ([text.strip(" \t") for text in side] for side in (units.old, units.new))
        return self._refined(units, (before, after), _changed_runs(before, after, self._budget), inner, set())

    def _in_cell(self, within: Replacement) -> Iterable[Replacement]:
        """Its padding and its text change apart."""
        texts = self._texts(within)
        if texts[0] == texts[1]:
            return []
        cells = [text.removesuffix("|") for text in texts] if all(text.endswith("|") for text in texts) else texts
        if not all(cell.strip() for cell in cells) or is_rule(cells[0]):
            return [
                Replacement(
                    within.start, within.start + len(cells[0]), within.new_start, within.new_start + len(cells[1])
                )
            ]
        old, new = (
            [cell[: len(cell) - len(cell.lstrip())], cell.strip(), cell[len(cell.rstrip()) :]] for cell in cells
        )
        parts = _Units(old, new, within)
        return [each for n in range(len(old)) for each in self._by_words(parts.span(_pair(n, n)))]

    def _by_words(self, within: Replacement) -> Iterable[Replacement]:
        old, new = self._texts(within)
        if old == new:
            return []
        if (old + new).isspace() or not (old and new and self._budget.spend(_STEPS_TO_BEGIN)):
            return [within]
        return self._exactly(self._cut(within, words_of))

    def _exactly(self, units: _Units) -> list[Replacement]:
        return [units.span(run) for run in _runs(units.old, units.new, self._budget)]

    def _refined(
        self,
        units: _Units,
        keys: tuple[list[str], list[str]],
        changed: list[_Run],
        inner: Callable[[Replacement], Iterable[Replacement]],
        moved: set[str],
    ) -> Iterator[Replacement]:
        """Units of equal keys can still differ in their spaces."""

        def has_moved(run: _Run) -> bool:
            return any(side[n] in moved for side, indexes in zip(keys, run, strict=True) for n in indexes)

        def looked_into(runs: Iterable[_Run]) -> Iterator[Replacement]:
            for run in runs:
                if units.old[run.old.start : run.old.stop] != units.new[run.new.start : run.new.stop]:
                    yield from [units.span(run)] if has_moved(run) else inner(units.span(run))

        old = new = 0
        for run in (*changed, _Run(range(len(units.old), len(units.old)), range(len(units.new), len(units.new)))):
            yield from looked_into(map(_pair, range(old, run.old.start), range(new, run.new.start)))
            parts = list(_paired(keys, run, moved, self._budget))
            found = list(looked_into(parts))
            if len(parts) > 1 and not has_moved(run):
                # Lines that were wrapped anew, or sentences that were split or joined, match only as a whole.
                together = list(looked_into([run]))
                found = together if 2 * self._size(together) < self._size(found) else found
            yield from found
            old, new = run.old.stop, run.new.stop

    def _texts(self, span: Replacement) -> tuple[str, str]:
        return self._old[span.start : span.end], self._new[span.new_start : span.new_end]

    def _cut(self, within: Replacement, cut: Callable[[str], list[str]]) -> _Units:
        old, new = self._texts(within)
        return _Units(cut(old), cut(new), within)

    def _size(self, found: list[Replacement]) -> int:
        return sum(len(word) for span in found for text in self._texts(span) for word in text.split())


def _pair(old: int, new: int) -> _Run:
    return _Run(range(old, old + 1), range(new, new + 1))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _runs(old: list[str], new: list[str], budget: Budget) -> Iterator[_Run]:
    for tag, first, last, new_first, new_last in Matcher(old, new, budget).get_opcodes():
        if tag != "equal":
            yield _Run(range(first, last), range(new_first, new_last))


def _changed_runs(old: list[str], new: list[str], budget: Budget) -> list[_Run]:
    """A blank line or a bullet is like any other, so it does not keep two changes apart."""
    groups: list[list[_Run]] = []
    for run in _runs(old, new, budget):
        if groups and not any(map(_has_words, old[groups[-1][-1].old.stop : run.old.start])):
            groups[-1].append(run)
        else:
            groups.append([run])
    found = []
    for group in groups:
        whole = _Run(range(group[0].old.start, group[-1].old.stop), range(group[0].new.start, group[-1].new.stop))
        found += [whole] if len(whole.old) * len(whole.new) <= _MOST_PAIRS else group
    return found


def _paired(keys: tuple[list[str], list[str]], run: _Run, moved: set[str], budget: Budget) -> Iterator[_Run]:
    """Each old unit with the new one that it became, and what lies between such pairs."""
    size = len(run.old) * len(run.new)
    pairs = _likest(keys, run, moved) if 1 < size <= _MOST_PAIRS and budget.spend(10 * size) else []
    edges = [(run.old.start - 1, run.new.start - 1), *pairs, (run.old.stop, run.new.stop)]
    for (old, new), (next_old, next_new) in pairwise(edges):
        between = _Run(range(old + 1, next_old), range(new + 1, next_new))
        if len(between.old) == len(between.new):
            yield from map(_pair, *between)
        else:
            yield between
        if next_old < run.old.stop:
            yield _pair(next_old, next_new)


def _likest(keys: tuple[list[str], list[str]], run: _Run, moved: set[str]) -> list[tuple[int, int]]:
    """The pairs, in order, whose likenesses have the highest sum."""
    old, new = ([(side[n], _bag(side[n])) for n in indexes] for side, indexes in zip(keys, run, strict=True))
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for row, (text, bag) in enumerate(old):
        for column, (new_text, new_bag) in enumerate(new):
            if text == new_text:
                score = 1.0 if bag else 0.01
            elif text in moved or new_text in moved:
                score = 0.0
            else:
                score = 2 * len(bag & new_bag) / (len(bag) + len(new_bag) or 1)
                score *= score >= _ALIKE
            best[row + 1][column + 1] = max(best[row][column] + score, best[row][column + 1], best[row + 1][column])
    pairs, row, column = [], len(old), len(new)
    while row and column:
        if best[row][column] == best[row - 1][column]:
            row -= 1
        elif best[row][column] == best[row][column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((run.old[row], run.new[column]))
    return pairs[::-1]


def _bag(text: str) -> set[tuple[str, int]]:
    """Its words, each as often as it stands there. An item's number changes with its neighbours, so it is left out."""
    lead = LEAD.match(text)
    counts = Counter(word for word in words_of(text[lead.end() if lead else 0 :]) if word.isalnum())
    return {(word, number) for word, count in counts.items() for number in range(count)}


def _joined(old: str, found: Iterable[Replacement]) -> Iterator[Replacement]:
    """A sentence and the space before it are added, or deleted, as one."""
    last = None
    for span in found:
        if last and last.end == span.start:
            both = Replacement(last.start, span.end, last.new_start, span.new_end)
            if both.start == both.end or (both.new_start == both.new_end and old[span.start - 1] != "\n"):
                last = both
                continue
        if last:
            yield last
        last = span
    if last:
        yield last

"""Properties of the merge, on seeded notes of paragraphs, lists and tables, in English and Chinese."""

import random
import re
from dataclasses import dataclass
from itertools import count

import pytest

from reader_service.merging.places import merge
from reader_service.merging.tables import unpadded
from site_builder.markdown.model import Options

OPTIONS = Options()
ROUNDS = 200


@dataclass(frozen=True)
class Language:
    words: str
    """Few, so that sentences and rows resemble each other."""
    space: str
    stop: str

    def new_words(self, side):
        """Each stands nowhere else."""
        if self.space:
            return (f"{'ab'[side]}{number}x" for number in count())
        return (chr(0x7000 + 0x800 * side + 2 * number) + chr(0x7001 + 0x800 * side + 2 * number) for number in count())


ENGLISH = Language("the team will ship a plan in May and review each draft on time", " ", ".")
CHINESE = Language("团队 将在 五月 发布 计划 并且 按时 审阅 每份 草稿 会议 文档", "", "。")
in_both_languages = pytest.mark.parametrize("language", [ENGLISH, CHINESE], ids=["English", "Chinese"])


def make_note(chance, language):
    """Blocks of lines of units. A unit is a sentence or a cell, as a list of words."""
    names = (f"n{number}" if language.space else chr(0x6000 + number) * 2 for number in count())

    def unit(length):
        words = chance.choices(language.words.split(), k=length)
        return [*words, next(names), next(names)] if length > 1 else words

    def block(kind):
        if kind == "table":
            return kind, [[unit(2), unit(1), unit(1)] for _ in range(chance.randint(3, 5))]
        lines = chance.randint(2, 4) if kind == "list" else 1
        return kind, [[unit(3) for _ in range(chance.randint(2, 4))] for _ in range(lines)]

    return [block(kind) for kind in chance.sample(["paragraph", "paragraph", "list", "table"], 4)]


def make_edits(chance, note, language, side, taken):
    """By `(block, line)` or `(block, line, unit)`. None is in, or around, a place in `taken`."""
    edits, fresh = {}, language.new_words(side)
    for _ in range(chance.randint(1, 4)):
        kind, lines = note[b := chance.randrange(len(note))]
        line = lines[n := chance.randrange(kind == "table", len(lines))]
        words = line[u := chance.randrange(len(line))]
        at = chance.randrange(len(words))
        choices = [
            ((b, n, u), [[*words[:at], next(fresh), *words[at + 1 :]]]),
            ((b, n, u), [[*words[:at], next(fresh), *words[at:]]]),
            ((b, n, u), [[*words, next(fresh)]]),
            ((b, n, "after"), [[[next(fresh), next(fresh)] for _ in line]]),
        ]
        if kind != "table":
            choices += [((b, n, u), [words, [next(fresh), next(fresh)]]), ((b, n, u), [])][: 1 + (len(line) > 2)]
        if kind != "paragraph":
            choices.append(((b, n), []))
        place, new = chance.choice(choices)
        others = [*taken, *edits]
        empties_line = not new and any(other[:2] == place[:2] for other in others) and len(line) < 4
        if not empties_line and not any(other[: len(place)] == place[: len(other)] for other in others):
            edits[place] = new
    return edits


def write(note, edits, language, *, is_padded=False):
    blocks = []
    for b, (kind, lines) in enumerate(note):
        rows = []
        for n, line in enumerate(lines):
            edited = [new for u, words in enumerate(line) for new in edits.get((b, n, u), [words])]
            rows += [*edits.get((b, n), [edited]), *edits.get((b, n, "after"), [])]
        texts = [[language.space.join(words) for words in row] for row in rows]
        if kind == "table":
            widths = [max(map(len, column)) if is_padded else 3 for column in zip(*texts, strict=True)]
            texts.insert(1, ["-" * width for width in widths])
            blocks.append("".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in texts))
        else:
            prose = (language.space.join(text + language.stop for text in row) for row in texts)
            blocks.append("".join(f"{'- ' * (kind == 'list')}{line}\n" for line in prose))
    return "# Plan\n\n" + "\n".join(blocks)


def settled(found, side):
    text = found.merged
    for place in found.conflicts:
        text = text.replace(place.marked, getattr(place, side) or place.ours * (side == "both"), 1)
    return text


def added_words(text):
    return set(re.findall(r"[ab]\d+x|[\u7000-\u7fff]{2}", text)) - set(CHINESE.words.split())


@in_both_languages
def test_edits_that_do_not_overlap_merge_cleanly_into_the_note_with_both(language):
    chance = random.Random(1)
    for _ in range(ROUNDS):
        note = make_note(chance, language)
        ours = make_edits(chance, note, language, 0, [])
        theirs = make_edits(chance, note, language, 1, ours)
        texts = [write(note, edits, language, is_padded=chance.random() < 0.5) for edits in ({}, ours, theirs)]
        found = merge(*texts, OPTIONS)
        assert not found.conflicts, texts
        assert unpadded(found.merged) == unpadded(write(note, ours | theirs, language)), texts
        assert merge(texts[0], texts[2], texts[1], OPTIONS) == found, texts


@in_both_languages
def test_any_two_edits_lose_no_new_word_and_merge_alike_from_either_side(language):
    chance, clashes = random.Random(2), 0
    for _ in range(ROUNDS):
        note = make_note(chance, language)[:2]
        sides = [{}, *(make_edits(chance, note, language, side, []) for side in (0, 1))]
        base, ours, theirs = texts = [write(note, edits, language, is_padded=chance.random() < 0.5) for edits in sides]
        found, mirrored = merge(base, ours, theirs, OPTIONS), merge(base, theirs, ours, OPTIONS)
        clashes += bool(found.conflicts)
        assert added_words(found.merged) == added_words(ours) | added_words(theirs), texts
        assert added_words(settled(found, "ours")) >= added_words(ours), texts
        assert added_words(settled(found, "theirs")) >= added_words(theirs), texts
        if all(place.both for place in found.conflicts):
            assert added_words(settled(found, "both")) == added_words(found.merged), texts
        assert settled(found, "ours") == settled(mirrored, "theirs"), texts
        assert settled(found, "theirs") == settled(mirrored, "ours"), texts
    assert clashes > ROUNDS / 10

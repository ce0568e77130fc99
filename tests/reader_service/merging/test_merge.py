"""The merge of two edits, which the editor asks for when two tabs or two people have changed one note."""

import random
import re

import pytest

from reader_service.merging.places import merge
from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse

OPTIONS = Options()


def settled(found, choose):
    text = found.merged
    for place in found.conflicts:
        text = text.replace(place.marked, choose(place), 1)
    return text


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\n\nb\n", "A\n\nb\n", "a\n\nB\n", "A\n\nB\n"),
        ("- a\n- b", "- A\n- b", "- a\n- B", "- A\n- B"),
        ("- a\n- b\n- c\n", "- a\n- c\n", "- a\n- b\n- C\n", "- a\n- C\n"),
        ("- a\n", "- a\n- b\n", "- a\n- c\n", "- a\n- b\n- c\n"),
        ("- a\n", "- a\n- b\n", "- a!\n", "- a!\n- b\n"),
        ("- a.\n", "- a. One.\n- b\n", "- a. Two.\n- c\n", "- a. One. Two.\n- b\n- c\n"),
        ("a\n", "a\n\nb\n", "a\n\nc\n", "a\n\nb\n\nc\n"),
        ("a\n", "a\n\nb", "a\n\nc", "a\n\nb\n\nc"),
        ("a", "a\n\nb", "a\n\nc", "a\n\nb\n\nc"),
        ("", "Mine", "Yours", "Mine\n\nYours"),
        ("End.\n", "End. One.\n", "End. Two.\n", "End. One. Two.\n"),
        ("End.\n", "End. One\n", "End. One more\n", "End. One more\n"),
        ("one two three\n", "1 two three\n", "one two 3\n", "1 two 3\n"),
        ("|a|b|\n", "|A|b|\n", "|a|B|\n", "|A|B|\n"),
        ("春天播种。秋天收获。\n", "三月播种。秋天收获。\n", "春天播种。十月收获。\n", "三月播种。十月收获。\n"),
        ("a\n\nb\n", "A\n\nb\n", "A\n\nB\n", "A\n\nB\n"),
        ("---\na: 1\n---\n", "---\na: 1\nb: 2\n---\n", "---\na: 1\nc: 3\n---\n", "---\na: 1\nb: 2\nc: 3\n---\n"),
        ("The cat sat. The dog ran.\n", "The dog ran.\n", "The cat sat. A dog ran.\n", "A dog ran.\n"),
        ("One. Two.\n", "One. New. Two.\n", "One. Second.\n", "One. New. Second.\n"),
        ("a\n\nb\n\nc\n", "a\n\nc\n", "a\n\nb\n", "a\n"),
        ("- a\n", "- a\n- c\n", "- a\n- b\n- c\n", "- a\n- b\n- c\n"),
        ("One two. Three four.\n", "One two.\n\nThree four.\n", "One two. Three 4.\n", "One two.\n\nThree 4.\n"),
        ("a b c\nd e f\n", "a b\nc d\ne f\n", "a b c\nd e F\n", "a b\nc d\ne F\n"),
        ("周一在上海开会\n", "周二在上海开会\n", "周一在上海聚餐\n", "周二在上海聚餐\n"),
        ("%%\na\nb\n%%\n", "%%\nA\nb\n%%\n", "%%\na\nB\n%%\n", "%%\nA\nB\n%%\n"),
        ("%%\na\n%%\n\nb\n", "a\n\nb\n", "%%\na\n%%\n\nB\n", "a\n\nB\n"),
    ],
)
def test_edits_that_fit_together_are_both_kept(base, ours, theirs, merged):
    found = merge(base, ours, theirs, OPTIONS)
    assert (found.merged, found.conflicts) == (merged, [])
    assert merge(base, theirs, ours, OPTIONS) == found


def test_between_two_tabs_what_is_typed_here_stays_first():
    assert merge("a\n", "a two\n", "a one\n", OPTIONS, ours_first=True).merged == "a two one\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        ("a\n\nIn May.\n", "a\n\nIn June.\n", "a\n\nIn July.\n", "a\n\nIn June.\n\nIn July.\n"),
        ("- May", "- June", "- July", "- June\n- July"),
        ("v1.5\n", "v2.5\n", "v1.6\n", "v2.5\n\nv1.6\n"),
        ("a car\n", "a red car\n", "a blue car\n", "a red car\n\na blue car\n"),
        ("a\nb\nc\n", "a\nc\n", "a\nb too\nc\n", None),
        ("a\nb\nc\n", "a\nc\n", "a\nno b\nc\n", None),
        (None, "a\nb\n", "a\n", None),
        ("---\nto:\n---\n", "---\nto: me\n---\n", "---\nto: you\n---\n", None),
        ("---\na: 1\n---\n", "---\na: 1\nb: 2\n---\n", "---\na: 1\nb: 3\n---\n", None),
        ("a\n", "---\nb: 1\n---\na\n", "---\nc: 2\n---\na\n", None),
        ("a\n", "---\nb: 1\na\n", "a\nc\n", None),
        ("Owner:\n", "Owner: Ada\n", "Owner: Bo\n", "Owner: Ada\n\nOwner: Bo\n"),
        ("一百二十天\n", "两百二十天\n", "一百二十五天\n", ...),
        ("One. In May. Two.\n", "One. In June. Two.\n", "One. In July. Two.\n", "One. In June. In July. Two.\n"),
        ("- 甲。五月。", "- 甲。六月。", "- 甲。七月。", "- 甲。六月。七月。"),
        ("| a | May |\n", "| a | June |\n", "| a | July |\n", "| a | June |\n| a | July |\n"),
        ("| a | b |\n|-|-|\n", "| a | c |\n|-|-|\n", "| a | d |\n|-|-|\n", None),
        # Edits that would break the properties, or put a cell under the wrong heading.
        ("---\na: 1\n---\n", "---\nb: 2\na: 1\n---\n", "---\na: 1\nb: 3\n---\n", None),
        ("|a|b|\n|-|-|\n|1|2|\n", "|a|x|b|\n|-|-|-|\n|1|y|2|\n", "|a|b|\n|-|-|\n|1|2|\n|3|4|\n", None),
        # Comments that the merge would show.
        ("%%\na\n%%\n", "%%\na\nsecret\n%%\n", "a\n", "%%\na\nsecret\n%%\n\na\n"),
        ("x %%a b c%%\n", "x %%a secret c%%\n", "x a b c\n", "x %%a secret c%%\n\nx a b c\n"),
        ("<!--\na\n-->\n", "<!--\na\nsecret\n-->\n", "a\n", "<!--\na\nsecret\n-->\n\na\n"),
        ("a\n\nb\n\nc\n", "a\n\nb %%secret%%\n\nc\n", "```\na\n\nb\n\nc\n```\n", ...),
        ("a\n\nb\n", "A\n\nb %%secret%%\n", "```\nx\n\ny\n```\n", ...),
        ("a\n\nb\n\nc\n", "%%\na\n\nb\n%%\n\nc\n", "a\n\n%%\nb\n\nc\n%%\n", ...),
    ],
)
def test_a_conflict_offers_each_side_as_it_was_written(base, ours, theirs, both):
    found = merge(base, ours, theirs, OPTIONS)
    [place] = found.conflicts
    assert [settled(found, lambda _, side=side: side) for side in (place.ours, place.theirs)] == [ours, theirs]
    if both is not ...:
        assert (place.both and settled(found, lambda _: place.both)) == both


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "with_ours", "with_theirs"),
    [
        ("One. In May. Two.", "1. In June. Two.", "One. In July. 2.", "1. In June. 2.", "1. In July. 2."),
        ("Sow oats in May.", "Sow rye in June.", "Sow oats in July.", "Sow rye in June.", "Sow rye in July."),
        ("甲。五月。乙。", "丙。六月。乙。", "甲。七月。丁。", "丙。六月。丁。", "丙。七月。丁。"),
        ("|a|May|b|", "|A|June|b|", "|a|July|B|", "|A|June|B|", "|A|July|B|"),
        ("%%\na\nMay\n%%", "%%\nA\nJune\n%%", "%%\na\nJuly\n%%", "%%\nA\nJune\n%%", "%%\nA\nJuly\n%%"),
        # Neither half of the bold text, nor a word of a sentence that was rewritten, goes to the other side.
        ("a b c d e. f.", "a **b c d** e. f.", "a b c X e. G.", "a **b c d** e. G.", "a b c X e. G."),
        ("We go in May.", "Nobody knows when.", "We go in July.", "Nobody knows when.", "We go in July."),
    ],
)
def test_what_does_not_clash_in_a_block_outlasts_either_choice(base, ours, theirs, with_ours, with_theirs):
    [place] = merge(base, ours, theirs, OPTIONS).conflicts
    assert (place.ours, place.theirs) == (with_ours, with_theirs)


def test_an_edit_of_a_row_that_was_moved_does_not_land_on_the_row_that_took_its_place():
    rows = [f"| {name} | open | soon |\n" for name in ("Ada", "Bo", "Cy")]
    found = merge("".join(rows), "".join(rows[::-1]), "".join(rows).replace("open", "done", 1), OPTIONS)
    assert "| Ada | done |" in found.merged
    assert "| Cy | done |" not in found.merged


def test_by_line_two_edits_of_a_line_are_in_conflict_and_those_of_its_neighbours_are_not():
    found = merge("a b\nc\nd\n", "A b\nc\nd\n", "a B\nc\nD\n", OPTIONS, by_word=False)
    assert found.merged == "<<<<<<< ours\nA b\n=======\na B\n>>>>>>> theirs\nc\nD\n"


def edited(chance, text, name):
    parts = re.findall(r"\w+|%%|.|\n", text)
    for number in range(chance.randint(1, 3)):
        at, word = chance.randint(0, len(parts)), f"{name}{number}"
        added = chance.choice([f" {word} ", f"\n\n{word}\n", f" %%{word}%% ", f"\n%%\n{word}\n%%\n", "\n```\n", " "])
        parts[at : at + chance.choice([0, 0, 1, 4])] = [added]
    return "".join(parts)


def test_random_edits_lose_no_new_word_and_show_none_that_was_hidden():
    def words(text):
        return set(re.findall(r"(?:our|their)\d", text))

    def shown(text):
        return words(repr([piece.content.html for piece in parse(text, OPTIONS).pieces]))

    chance, base = random.Random(18), "One two.\n\n%%\nthree four\n%%\n\n- five %%six%%\n- seven\n"
    for _ in range(150):
        ours, theirs = edited(chance, base, "our"), edited(chance, base, "their")
        found = merge(base, ours, theirs, OPTIONS)
        assert words(found.merged) == words(ours) | words(theirs)
        for choose in (lambda p: p.ours, lambda p: p.theirs, lambda p: p.both or p.ours):
            assert shown(settled(found, choose)) <= shown(ours) | shown(theirs), (ours, theirs)

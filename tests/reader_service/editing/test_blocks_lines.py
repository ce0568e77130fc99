"""Whole lines are cut, copied, deleted and pasted with their markers, and their neighbours keep theirs."""

import pytest

from tests.reader_service.editing.inline_cases import misses
from tests.reader_service.editing.surfaces import BACKSPACE, DELETE, ENTER, UNDO

CUT, COPY, PASTE = "{Control+x}", "{Control+c}", "{Control+v}"
LINE, TEXT, TOP, BOTTOM = "{Shift+ArrowDown}", "{Shift+End}", "{Control+Home}", "{Control+End}"

MOVING = [
    ("1. one\n2. ‸two\n3. three", [LINE, CUT, TOP, PASTE], "1. two‸\n2. one\n3. three"),
    ("- [ ] a\n- [x] ‸b\n- [ ] c", [LINE, CUT, TOP, PASTE], "- [x] b‸\n- [ ] a\n- [ ] c"),
    ("- [x] ‸**a**\n- [ ] b", [TEXT, CUT, BOTTOM, PASTE], "- [ ] b\n- [x] **a**‸"),
    ("- a\n\t- ‸b\n\t\t- c\n- d", [LINE, "{Shift+End}", CUT, BOTTOM, PASTE], "- a\n- d\n- b\n    - c‸"),
    ("- ‸a\n- b", [LINE, COPY, BOTTOM, ENTER, PASTE], "- a\n- b\n- a‸"),
    ("- a\n\t- ‸b\n- cdefghi", [LINE, CUT], "- a\n- ‸cdefghi"),
    ("- a\n- ‸b\n\nc", [LINE, CUT, PASTE], "- a\n- b‸\n\nc"),
    ("a\n\n## ‸H\n\nb", [TEXT, CUT, BOTTOM, ENTER, PASTE], "a\n\nb\n\n## H‸\n"),
    ("# A\n\n## ‸B\n\nc", [LINE, CUT, TOP, PASTE], "## B‸\n\n# A\n\nc"),
    ("# A\n\n‸b\n\n- c", [LINE, CUT, TOP, PASTE], "b‸\n\n# A\n\n- c"),
    ("‸a\n\nb\n", [LINE, CUT, PASTE], "a‸\n\nb\n"),
    ("## ‸H\n\nab", [TEXT, COPY, BOTTOM, "{ArrowLeft}", PASTE], "## H\n\naH‸b"),
    ("> a\n> ‸b\n> c", [LINE, CUT, TOP, PASTE], "> b\n> ‸a\n> c"),
]
DELETING = [
    ("- [x] «a\n- [ ] »b", [DELETE], "- [ ] ‸b"),
    ("- [x] «a\n- [ ] »b", ["x"], "- [x] x‸\n- [ ] b"),
    ("a\n- «b\n- »", [DELETE], "a\n\n- ‸"),
    ("3. «a\n4. »b", [BACKSPACE], "3. ‸b"),
    ("- «a\n\t- »b\n- c", [DELETE], "- ‸b\n- c"),
    ("1. a\n2. «b\n   1. c\n   2. »d", [DELETE], "1. a\n   1. ‸d"),
    ("«a\n\n## »H", [DELETE], "## ‸H"),
    ("a\n## «H\n»b", [DELETE], "a\n\n‸b"),
    ("a\n\n## «H»\n\nb", [BACKSPACE, "x"], "a\n\nx‸\n\nb"),
    ("> [!tip] «T\n> »a", [DELETE], "> [!tip] ‸\n> a"),
]


@pytest.mark.parametrize("cases", [MOVING, DELETING], ids=["moving", "deleting"])
def test_a_line_and_its_marker_stay_together(surface, cases):
    assert misses(surface, cases) == []


def test_a_word_composed_over_a_line_leaves_the_next_its_tick(surface):
    surface.open("- [x] «a\n- [ ] »b")
    surface.content.dispatch_event("keydown", {"key": "Process", "keyCode": 229})
    surface.compose("n", "ni", "你")
    assert surface.marked == "- [x] 你‸\n- [ ] b"


def test_a_triple_click_selects_an_item_with_its_tick(surface):
    surface.open("- [ ] one\n- [x] two\n- [ ] three")
    surface.content.get_by_text("two").click(click_count=3)
    surface.press(CUT, BOTTOM, PASTE)
    assert surface.text == "- [ ] one\n- [ ] three\n- [x] two"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. a‸\n   - b\n2. c", "1. a\n   - b\n2. x\n3. y\n2. c"),
        ("> * a\n>   * ‸b", "> * a\n>   * x\n>   * y\n>   * b"),
        ("- a\n- ‸", "- a\n- x\n- y"),
        ("# a«b»\n", "# a\n\n- x\n- y\n"),
        ("| a |\n|-|\n| b‸ |\n", "| a |\n|-|\n| b• x<br>• y |\n"),
    ],
)
def test_a_pasted_list_fits_its_place_in_one_undo_step(surface, before, after):
    surface.open(before)
    text = surface.text
    surface.paste({"text/html": "<ul><li>x<li>y</ul>"})
    assert surface.text == after
    surface.press(UNDO)
    assert surface.text == text


def test_a_pasted_fence_keeps_its_own_line(surface):
    surface.open("**a‸z**")
    surface.paste({"text/plain": "b\n\n```\nx\n```"})
    assert surface.text == "**a**\n\nb\n\n```\nx\n```\n\n**z**"


def test_a_heading_that_is_triple_clicked_and_deleted_leaves_nothing(surface):
    surface.open("a\n\n## Head\n\nb")
    surface.content.get_by_text("Head").click(click_count=3)
    surface.press(DELETE)
    assert surface.marked == "a\n\n‸b"

"""Enter, Tab, Backspace, Delete and typed Markdown, at the edges of each kind of block."""

import pytest

from tests.reader_service.editing.surfaces import BACKSPACE, DELETE, ENTER, TAB, UNDO, WORDS

LINE, BACK_TAB = "{Shift+Enter}", "{Shift+Tab}"

PARAGRAPHS = [
    ("a‸\n\nb\n", [ENTER, "x"], "a\n\nx‸\n\nb\n"),
    ("a‸", [ENTER, ENTER, "x"], "a\n\nx‸"),
    ("a‸ b", [ENTER], "a\n\n‸b"),
    ("a‸\nb", [ENTER, "x"], "a\n\nx‸\n\nb"),
    ("a\n‸b", [ENTER], "a\n\n‸b"),
    ("a ‸- b", [ENTER], "a \n\n‸\\- b"),
    ("a«b\n\nc»d", [ENTER], "a\n\n‸d"),
    ("**bo‸ld**", [ENTER], "**bo**\n\n**‸ld**"),
    ("**a‸** ^id", [ENTER, "x"], "**a** ^id\n\nx‸"),
    ("a‸\n\nb", [LINE, "x"], "a\nx‸\n\nb"),
    ("a‸ ^id", [LINE, "x"], "a ^id\n\nx‸"),
    ("a‸\\\nb", [ENTER, "x"], "a\n\nx‸\n\nb"),
    ("a\nb‸\nc", [BACKSPACE, "x"], "a\nx‸\nc"),
    ("> - a‸", [LINE, "x"], "> - a\n>   x‸"),
    ("a\n\n‸b", [BACKSPACE], "a‸b"),
    ("a\n\n\n\n‸b", [BACKSPACE], "a\n\n‸b"),
    ("a‸\n\nb", [ENTER, BACKSPACE], "a‸\n\nb"),
    ("- a\n\n‸b\nc", [BACKSPACE], "- a‸b\n  c"),
    ("- [x] a\n- [ ] «b»\n- [ ] c", [BACKSPACE] * 3, "- [x] a‸\n- [ ] c"),
    ("- a\n- ‸b\n- c", [BACKSPACE] * 2, "- a‸b\n- c"),
    ("- a\n\n- ‸b\n\n- c\n\n- d", [BACKSPACE] * 2, "- a‸b\n\n- c\n\n- d"),
    ("a\n\n---\n\n‸b", [BACKSPACE], "a\n\n‸b"),
    ("a‸\n\n---\n\nb", [DELETE], "a‸\n\nb"),
    ("a«b\n\n»---", [DELETE], "a‸\n\n---"),
    ("```\nx\n```\n\n‸b", [BACKSPACE], "```\nx‸\n```\n\nb"),
    ("---\nk: v\n---\n‸b", [BACKSPACE], "---\nk: v\n---\n‸b"),
    ("‸", ["    x"], "x‸"),
    ("a\\\nb‸", [BACKSPACE], "a  \n‸"),
    ("a\\\n‸b", [ENTER], "a  \n\n‸b"),
    ("## H‸\n\n- \n", ["{ArrowDown}", "x"], "## H\n\n- x‸\n"),
    ("a\n\n\n\n‸b", ["{ArrowUp}"], "a\n\n‸\n\nb"),
    ("> a‸\n>\n> b", ["{ArrowRight}"], "> a\n>\n> ‸b"),
    ("a\n\n# ‸b", ["{ArrowLeft}"], "a‸\n\n# b"),
]
HEADINGS = [
    ("# H‸\nb", [ENTER, "x"], "# H\n\nx‸\n\nb"),
    ("# ‸H", [ENTER], "\n\n# ‸H"),
    ("## a‸b ##\nc", [ENTER], "## a ##\n\n‸b\n\nc"),
    ("H‸\n===\n", [ENTER, "x"], "H\n===\n\nx‸\n"),
    ("a‸b\n---\n", [ENTER], "a\n---\n\n‸b\n"),
    ("H‸\n===\n", [BACKSPACE], "# ‸\n"),
    ("a«\n\n## b»c ##", [DELETE], "a‸c"),
    ("## ‸H ##", [BACKSPACE], "‸H"),
    ("‸H\n===\nb", [BACKSPACE], "‸H\n\nb"),
    ("# ‸1. Intro", [BACKSPACE], "‸1\\. Intro"),
    ("H\n===\n\n‸b", [BACKSPACE], "H‸b\n==="),
    ("a‸\n\n## H ##", [DELETE], "a‸H"),
    ("a‸\n\nH\n===", [DELETE], "a‸H"),
    ("‸", ["## H", ENTER, "#tag"], "## H\n\n#tag‸"),
]
LISTS = [
    ("* a‸\n* c", [ENTER, "b"], "* a\n* b‸\n* c"),
    ("+   a‸", [ENTER, "b"], "+   a\n+   b‸"),
    ("1) a‸\n2) c", [ENTER, "b"], "1) a\n2) b‸\n2) c"),
    ("1. a\n1. b‸", [ENTER, "c"], "1. a\n1. b\n1. c‸"),
    ("- a‸\n\n- c", [ENTER, "b"], "- a\n\n- b‸\n\n- c"),
    ("- [x] a‸b", [ENTER], "- [x] a\n- [ ] ‸b"),
    ("- [x] ‸a", [ENTER], "- [ ] \n- [x] ‸a"),
    ("a\n- ‸b", [ENTER], "a\n\n- \n- ‸b"),
    ("1. a‸\n\n   more", [ENTER, "b"], "1. a\n\n   b‸\n\n   more"),
    ("- a‸\n", [ENTER, ENTER, "x"], "- a\n\nx‸\n"),
    ("- a‸\n- b", [ENTER, ENTER, "x"], "- a\n\nx‸\n\n- b"),
    ("- [ ] a‸", [ENTER, ENTER, "x"], "- [ ] a\n\nx‸"),
    ("1. a\n   - b‸", [ENTER, ENTER, "x"], "1. a\n   - b\n2. x‸"),
    ("> - a‸", [ENTER, ENTER, "x"], "> - a\n>\n> x‸"),
    ("- a‸", [LINE, ENTER, "b"], "- a\n- b‸"),
    ("1. a‸", [ENTER, TAB, "b", ENTER, "c", BACK_TAB], "1. a\n\t1. b\n2. c‸"),
    ("- a\n  - b\n- c‸\n  - d", [TAB], "- a\n  - b\n  - c‸\n    - d"),
    ("- a\n    - b\n    - c‸", [TAB], "- a\n    - b\n        - c‸"),
    ("- a\n- «b\n- c»", [TAB], "- a\n\t- «b\n\t- c»"),
    ("> 1. a\n> 2. b‸", [TAB], "> 1. a\n>     1. b‸"),
    ("- a\n\t- b‸\n\t\t- c", [BACK_TAB], "- a\n- b‸\n\t- c"),
    ("1. a\n   1. b‸\n   2. c", [BACK_TAB], "1. a\n2. b‸\n   1. c"),
    ("- a‸", [TAB, BACK_TAB, "b"], "- ab‸"),
    ("- a\n- [ ] ‸b\n- c", [BACKSPACE], "- a\n\n‸b\n\n- c"),
    ("1. ‸a\n2. b", [BACKSPACE], "‸a\n\n1. b"),
    ("- a‸", [ENTER, BACKSPACE, BACKSPACE], "- a‸"),
    ("- a‸\n- [ ] b\n- c", [DELETE], "- a‸b\n- c"),
    ("- a‸\n\t- b\n\t\t- c", [DELETE], "- a‸b\n\t- c"),
    ("a\n- b‸", [BACKSPACE, "x"], "a\n\n- x‸"),
    ("- a‸ b", [BACKSPACE, "x"], "- x‸ b"),
    ("- a‸\n\n    - b", [ENTER, "x"], "- a\n\n    - x‸\n\n    - b"),
    ("- a‸\n\n    - b", [BACKSPACE], "- ‸\n    - b"),
    ("1. a«\n   1. b»\n   2. c", [BACKSPACE], "1. a‸\n   1. c"),
    ("- a«\n\t- b»\n\t\t- c", [DELETE], "- a‸\n\t- c"),
    ("‸", ["- a", ENTER, "- b", ENTER, "1. c"], "- a\n- b\n1. c‸"),
    ("‸", ["- [ ] a", ENTER, "- [x] b"], "- [ ] a\n- [x] b‸"),
    ("‸", ["1. a", ENTER, "2. b"], "1. a\n2. b‸"),
    ("a‸", [LINE, "- b"], "a\n\n- b‸"),
    ("‸", ["-5", ENTER, "*a*"], "-5\n\n*a*‸"),
]
QUOTES = [
    ("> a‸", [ENTER, "b"], "> a\n>\n> b‸"),
    ("> a‸\n\nc", [ENTER, ENTER, "b"], "> a\n\nb‸\n\nc"),
    ("> > a‸", [ENTER, ENTER, "b"], "> > a\n>\n> b‸"),
    ("> [!tip] T‸", [ENTER, "a", ENTER, ENTER, "b"], "> [!tip] T\n> a\n\nb‸"),
    ("> [!tip] ‸T", [ENTER], "\n\n> [!tip] ‸T"),
    ("> ‸a\n> b\n>\n> c", [BACKSPACE], "‸a\nb\n\n> c"),
    ("> a\n>\n> ‸b", [BACKSPACE], "> a‸b"),
    ("> [!tip]- ‸T\n> a", [BACKSPACE], "‸T\n\na"),
    ("> [!tip]\n> ‸a", [BACKSPACE], "‸a"),
    ("> [!tip] T\n> ‸a", [BACKSPACE, DELETE], "> [!tip] T‸\n> a"),
    ("a‸\n\n> b", [DELETE], "a‸b"),
    ("> a«\n»\n> [!tip]", [DELETE], "> a‸\n\n> [!tip]"),
    ("‸", ["> [!tip]- T", ENTER, "> a"], "> [!tip]- T\n> a‸"),
    ("a‸", [ENTER, "---", "b"], "a\n\n---\n\nb‸\n"),
    ("‸", ["---", "b"], "***\n\nb‸\n"),
]
BLANK_LINES = [
    ("a\n‸\nb", "a\n\nx‸\n\nb"),
    ("- a\n‸\n---", "- a\n\nx‸\n\n---"),
    ("> a\n‸", "> a\n\nx‸"),
    ("> a\n>‸\n> b", "> a\n>\n> x‸\n>\n> b"),
    ("- a\n‸\n  b", "- a\n\n  x‸\n\n  b"),
    ("|a|\n|-|\n‸\n```\nb\n```", "|a|\n|-|\n\nx‸\n\n```\nb\n```"),
    ("---\nk: v\n---\n‸\n# H", "---\nk: v\n---\nx‸\n\n# H"),
    ("- a\n-‸\nb", "- a\n- x‸\n\nb"),
    ("> [!tip]‸", "> [!tip] x‸"),
    ("‸***", "x‸\n\n***"),
    ("***‸", "***\n\nx‸"),
]


@pytest.mark.parametrize(("before", "keys", "after"), [*PARAGRAPHS, *HEADINGS, *LISTS, *QUOTES])
def test_keys(surface, before, keys, after):
    surface.open(before)
    surface.press(*keys)
    assert surface.marked == after


@pytest.mark.parametrize(("before", "after"), BLANK_LINES)
def test_text_on_a_blank_line_joins_no_neighbour(surface, before, after):
    surface.open(before)
    surface.press("x")
    assert surface.marked == after
    surface.open(before)
    surface.compose("n", "ni", "你")
    assert surface.marked == after.replace("x", "你")


def test_an_input_method_goes_on_in_a_new_line_or_sub_item(surface):
    surface.open("1. a‸")
    surface.press(LINE)
    surface.compose("n", "ni", "你")
    surface.press(ENTER, TAB)
    surface.compose("h", "hao", "好")
    assert surface.marked == "1. a\n   你\n\t1. 好‸"


@pytest.mark.parametrize("reading", [{"strictLineBreaks": True}, {"mkdocs": {}}])
def test_a_new_line_is_a_real_break_where_the_page_joins_lines(surface, reading):
    surface.open("a‸", **reading)
    surface.press(LINE, BACKSPACE, LINE, "b")
    assert (surface.text, [line.strip() for line in surface.shown]) == ("a  \nb", ["a", "b"])


def test_a_key_is_one_undo_step(surface):
    surface.open("- a«b»c")
    surface.press(ENTER, TAB, UNDO)
    assert surface.text == "- a\n- c"
    surface.press(UNDO)
    assert surface.text == "- abc"


@pytest.mark.parametrize("keys", [[BACK_TAB], ["{Escape}", TAB]])
def test_tab_outside_a_list_keeps_the_focus_and_says_how_to_leave(surface, keys):
    surface.open("ab‸")
    surface.page.evaluate("document.querySelector('.cm-editor').append(document.createElement('button'))")
    surface.press(TAB, BACKSPACE, *keys)
    assert surface.notices == [WORDS["surface_tab_hint"]]
    assert (surface.text, surface.content.evaluate("content => content.matches(':focus')")) == ("a", False)


def test_a_new_callout_is_titled_in_the_language_of_the_interface(surface, monkeypatch):
    monkeypatch.setitem(WORDS, "surface_callout_note", "备注")
    monkeypatch.setitem(WORDS, "surface_callout_tip", "提示")
    surface.open("a‸")
    surface.use("callout")
    assert surface.marked == "> [!note] 备注\n> a‸"
    surface.press("{Control+Enter}")
    surface.page.get_by_role("button", name="提示").click()
    assert surface.marked == "> [!tip] 提示\n> a‸"
    surface.use("callout")
    assert surface.marked == "a‸"

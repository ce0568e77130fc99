"""What is shown is what is published, and one undo keeps typed characters as they are."""

import pytest

from tests.reader_service.editing.inline_cases import misses, published
from tests.reader_service.editing.surfaces import UNDO

PATH = r"\\server\share\_old"


@pytest.mark.parametrize(
    ("typed", "result"), [(PATH, r"\server\share_old"), ("2*3*4", "234"), ("__init__.py", "init.py")]
)
def test_the_real_result_shows_at_once_and_one_undo_keeps_the_characters(surface, typed, result):
    surface.open("See ‸\n")
    surface.press(typed)
    assert surface.shown == [published(surface.text)] == [f"See {result}"]
    assert surface.notices == ["What you typed became formatting. Undo keeps it as typed."]
    surface.press(UNDO)
    assert surface.shown == [published(surface.text)] == [f"See {typed}"]


def test_one_undo_keeps_any_markup_literal(surface):
    inline = ["==a==", "~~a b~~ ", "$a$", "%%", "<b>a</b>", "&amp;", "[x](y)", "`*a*`", "#fff"]
    for lead, typed in [
        *(("x ", one) for one in inline),
        *(("", one) for one in ["# ", "- ", "1. ", "> ", ">5", "$$"]),
    ]:
        surface.open(f"{lead}‸\n")
        surface.press(typed, UNDO, "z")
        assert surface.shown == [published(surface.text)] == [f"{lead}{typed}z"], surface.text


@pytest.mark.parametrize("typed", ["<div>", "<div> is a tag"])
def test_one_undo_keeps_a_tag_that_begins_a_line(surface, typed):
    surface.open("a\n\n‸\n")
    surface.press(typed, UNDO)
    assert (surface.shown, len(surface.notices)) == (["a", typed], 1)


def test_only_the_latest_word_is_kept_literal(surface):
    assert misses(surface, [("x ‸\n", ["**a** 2*3*4", UNDO], "x **a** 2\\*3\\*4‸\n")]) == []
    surface.open("x ‸\n")
    surface.press("**a** b", UNDO)
    assert "x **a** ".startswith(surface.text.rstrip("\n"))


@pytest.mark.parametrize(("pasted", "kept"), [("2*3*4 or __a__", r"2\*3\*4 or \_\_a\_\_"), ("a\n\n# b", "a\n\n\\# b")])
def test_one_undo_keeps_a_paste_literal_and_the_next_removes_it(surface, pasted, kept):
    surface.open("**x** ‸\n")
    surface.paste({"text/plain": pasted})
    surface.press(UNDO)
    assert surface.text == f"**x** {kept}\n"
    surface.press(UNDO)
    assert surface.text == "**x** \n"

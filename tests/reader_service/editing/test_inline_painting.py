"""A drawing that is kept up key by key is the one that a fresh start would give."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import BACKSPACE, ENTER

_DRAWN = """() => [...document.querySelectorAll(".cm-line")].map((line) => line.outerHTML)"""


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("1. a\n1. b‸\n1. c\n1. **d**\n", [" *e*"]),
        ("1. a\n1. b‸\n1. c\n1. **d**\n", [ENTER, "e"]),
        ("1. a\n1. ‸b\n1. c\n1. d\n", [BACKSPACE]),
        ("1. a\n\n«x»\n\n1. c\n1. d\n", [BACKSPACE]),
        ("|a|b|\n|-|-|\n|*c*|d‸|\n|**e**|f|\n", [" `g`", ENTER, "h"]),
    ],
)
def test_a_list_or_a_table_is_drawn_again_as_far_as_it_changed(surface, text, keys):
    surface.open(text)
    surface.press(*keys)
    kept_up = surface.page.evaluate(_DRAWN)
    surface.open(surface.marked)
    assert kept_up == surface.page.evaluate(_DRAWN)


def test_marks_far_down_a_long_note_are_hidden_when_they_come_into_view(surface):
    surface.open("‸" + "- a **b**\n" * 600 + "\n# The *end*\n")
    surface.press("{Control+End}")
    expect(surface.content.get_by_role("heading")).to_have_text("The end")
    assert "*" not in "".join(surface.shown)

"""Hidden markup stays whole and out of sight, whatever is pressed beside it."""

import pytest

from tests.reader_service.editing.inline_cases import misses
from tests.reader_service.editing.surfaces import BACKSPACE, DELETE

LEFT, RIGHT, HOME, END = "{ArrowLeft}", "{ArrowRight}", "{Home}", "{End}"


def test_styles_and_spelt_characters_are_shown_as_published(surface):
    surface.open("***a* b** ~~c~~ ==d== `` `e` `` \\* &lt;&copy; #tag\\\nnext ^id\n")
    assert surface.shown == ["a b c d `e` * <© #tag", "next"]
    drawn = {
        tag: surface.content.locator(tag).all_inner_texts() for tag in ("strong em, em strong", "s", "mark", "code")
    }
    assert list(drawn.values()) == [["a"], ["c"], ["d"], ["`e`"]]


CARET = [
    ("a‸ **b** c", [RIGHT], "a ‸**b** c"),
    ("a‸ **b** c", [RIGHT, RIGHT], "a **b‸** c"),
    ("a **b‸** c", [RIGHT], "a **b** ‸c"),
    ("a ***b*** ‸c", [LEFT], "a ***b‸*** c"),
    ("a ***b‸*** c", [LEFT], "a ‸***b*** c"),
    ("‸\\*&amp;a", [RIGHT, RIGHT], "\\*&amp;‸a"),
    ("‸a **b**\n", [END], "a **b‸**\n"),
    ("‸a ^id\n", [END], "a‸ ^id\n"),
    ("**a‸**", [RIGHT, "b"], "**a**b‸"),
    ("‸un**usual**ly so", ["{Control+ArrowRight}"], "un**usual**ly‸ so"),
]
TYPING = [
    ("**a‸** z", ["b"], "**ab‸** z"),
    ("**a‸**\n", [" "], "**a** ‸\n"),
    ("__a‸__\n", ["  b c"], "__a  b c‸__\n"),
    ("**‸a**", [" "], " **‸a**"),
    ("x ‸_a_", ["b"], "x b‸*a*"),
    ("**a‸**b", ["."], "**a**.‸b"),
    ("**a‸**", ["\\"], "**a\\\\‸**"),
    ("~~a‸b~~", ["~~"], "~~a~\\~‸b~~"),
    ("`a‸`", [" `"], "`` a `‸ ``"),
    ("x ‸", ["**b** c `d` e"], "x **b** c `d` e‸"),
    ("x ‸", ["`*a* \\* b` c"], "x `*a* \\* b` c‸"),
    ("x ‸", ["_a_b"], "x _a_b‸"),
    ("a «**b**» c", ["x"], "a **x‸** c"),
    ("a «b **c» d**", ["x"], "a x‸ **d**"),
    ("a‸ ^id\n", [" b"], "a b‸ ^id\n"),
]
DELETING = [
    ("a **bc**‸ d", [BACKSPACE], "a **b‸** d"),
    ("a **b‸** d", [BACKSPACE], "a ‸ d"),
    ("a ‸***b*** d", [DELETE], "a ‸ d"),
    ("a **‸b** d", [BACKSPACE], "a‸**b** d"),
    ("**a b‸**", [BACKSPACE], "**a** ‸"),
    ("**a b‸**", [BACKSPACE, "c"], "**a c‸**"),
    ("**a** ‸**b**", [BACKSPACE], "**a‸b**"),
    ("a \\*‸", [BACKSPACE], "a ‸"),
    ("x un**usual**‸ y", ["{Control+Backspace}"], "x ‸ y"),
    ("**a«b** c\n\nd ==e»f==", [DELETE], "**a‸**==f=="),
    ("a __bo__\n‸__ld__", [BACKSPACE], "a __bo‸ld__"),
    ("a\\\n‸b", [BACKSPACE], "a‸b"),
    ("ab‸ ^id\n", [BACKSPACE], "a‸ ^id\n"),
    ("a ^id\n«\nb»c\n", [BACKSPACE], "a ^id\n‸c\n"),
    ("a«b ^id\n\nc»d\n", [BACKSPACE], "a‸d\n"),
]


@pytest.mark.parametrize("cases", [CARET, TYPING, DELETING], ids=["caret", "typing", "deleting"])
def test_keys_act_on_what_is_in_sight(surface, cases):
    assert misses(surface, cases) == []

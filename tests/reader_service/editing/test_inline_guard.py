"""Hidden markup stays whole and out of sight, whatever is pressed beside it."""

import pytest

from tests.reader_service.editing.inline_cases import misses
from tests.reader_service.editing.surfaces import BACKSPACE, DELETE, ENTER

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
    ("x ‸ `b`", ["`a`"], "x `a`‸ `b`"),
    ("x $a$‸", ["1"], "x $a$ 1‸"),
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
    ("a ^id\n\n‸b\n", [BACKSPACE], "a‸b ^id\n"),
    ("x\n\n«a ^id»\n", ["b"], "x\n\nb‸ ^id\n"),
]


@pytest.mark.parametrize("cases", [CARET, TYPING, DELETING], ids=["caret", "typing", "deleting"])
def test_keys_act_on_what_is_in_sight(surface, cases):
    assert misses(surface, cases) == []


BOXES = [
    ("a«\n\n%%\nsecret\n%%\n\n»b\n", [DELETE], "a‸b\n"),
    ("a\n\n%%\n‸secret\n%%\n", [BACKSPACE, "{Control+Backspace}", "{Alt+ArrowUp}"], "a\n\n%%\n‸secret\n%%\n"),
    ("%%\nsecret‸\n%%\nb\n", [DELETE, "{Control+Delete}", "{Alt+ArrowDown}"], "%%\nsecret‸\n%%\nb\n"),
    ("%%\nsecret\n%%\n‸b\n", [BACKSPACE], "%%\nsecret‸\n%%\nb\n"),
    ("a %%sec«ret%% b» c", ["x"], "a %%secx‸%% c"),
]
BLOCKS = [
    ("> - **a**‸\n", [HOME, "x"], "> - x‸**a**\n"),
    ("- a\n- ‸b\n", [LEFT], "- a‸\n- b\n"),
    ("- **a‸**\n- b\n", [RIGHT], "- **a**\n- ‸b\n"),
    ("‸a\n# b\n", ["{ArrowDown}"], "a\n# ‸b\n"),
    ("‸a\n```\nb\n```\n", ["{ArrowDown}"], "a\n```\n‸b\n```\n"),
    ("a __bo‸ld__\n", [ENTER], "a __bo__\n\n__‸ld__\n"),
    ("a __bo‸ld__\n", [ENTER, BACKSPACE], "a __bo‸ld__\n"),
    ("a‸ ^id\n", [ENTER, "b"], "a ^id\n\nb‸\n"),
    ("- a‸\n  ^id\n", [ENTER, "b"], "- a\n  ^id\n- b‸\n"),
    ("a‸\n^id\n", [DELETE], "a‸\n^id\n"),
    ("| **a«b** | **c»d** |\n|-|-|\n", [DELETE], "| **a‸** | **d** |\n|-|-|\n"),
    ("‸[a](u)\n", [END, "b"], "[a](u)b‸\n"),
    ("‸**[a](u)**\n", [END, "b"], "**[a](u)b‸**\n"),
    ("x ‸[a](u)\n", ["!"], "x \\!‸[a](u)\n"),
]


@pytest.mark.parametrize("cases", [BOXES, BLOCKS], ids=["boxes", "blocks"])
def test_keys_keep_fences_and_prefixes_whole(surface, cases):
    assert misses(surface, cases) == []


_CLIP = """type => {
  const clipboardData = new DataTransfer();
  document.activeElement.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
  return clipboardData.getData("text/plain");
}"""


@pytest.mark.parametrize(
    ("before", "taken", "after"),
    [
        ("**a«b c»d**", "**b c**", "**a‸d**"),
        ("x «y [a *b»c*](u)", "y [a *b*](u)", "x ‸[*c*](u)"),
    ],
)
def test_both_sides_of_a_cut_are_balanced(surface, before, taken, after):
    surface.open(before)
    assert (surface.page.evaluate(_CLIP, "cut"), surface.marked) == (taken, after)


@pytest.mark.parametrize(
    ("before", "pasted", "after"),
    [
        ("**a‸b**", "**x** *y* ", "**ax *y* ‸b**"),
        ("**a‸b**", "x\n\ny", "**ax**\n\ny**‸b**"),
        ("a «b **c»d**", "x", "a x‸**d**"),
    ],
)
def test_a_paste_blends_with_the_styles_around_it(surface, before, pasted, after):
    surface.open(before)
    surface.paste({"text/plain": pasted})
    assert surface.marked == after


def test_a_part_of_a_comment_is_copied_as_a_comment(surface):
    surface.open("«a\n\n%%\nsec»ret\n%%\n")
    assert surface.page.evaluate(_CLIP, "copy") == "a\n\n%%\nsec\n%%"


def test_a_click_at_the_end_of_bold_text_types_on_in_bold(surface):
    surface.open("a **b**\n")
    surface.content.locator(".cm-line").first.click(position={"x": 200, "y": 10})
    surface.press("c")
    assert surface.text == "a **bc**\n"


def test_dragged_text_takes_its_style_along(surface):
    surface.open("**one «two»** three\n")
    bold, mouse = surface.content.locator("strong").bounding_box(), surface.page.mouse
    middle = bold["y"] + bold["height"] / 2
    mouse.move(bold["x"] + bold["width"] - 10, middle)
    mouse.down()
    mouse.move(bold["x"] + bold["width"] - 3, middle, steps=3)
    mouse.move(bold["x"] + 300, middle, steps=3)
    mouse.up()
    surface.page.wait_for_function("() => !surface.text().includes('one two')")
    assert surface.text == "**one**  three**two**\n"


def test_a_deletion_that_comes_without_a_key_is_guarded_too(surface):
    surface.open("a **b‸** c\n")
    surface.page.evaluate("document.execCommand('delete')")
    surface.page.wait_for_function("() => !surface.text().includes('b')")
    assert surface.marked == "a ‸ c\n"

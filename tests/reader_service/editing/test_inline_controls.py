"""Bold, italic, strikethrough, highlight and code."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.inline_cases import misses
from tests.reader_service.editing.surfaces import ALL, UNDO

BOLD, ITALIC, CODE = "{Control+b}", "{Control+i}", "{Control+e}"
STRIKE, HIGHLIGHT = "{Control+Shift+X}", "{Control+Shift+H}"

SELECTED = [
    ("a« b »c", [BOLD], "a« **b** »c"),
    ("«a»", [ITALIC, STRIKE, HIGHLIGHT], "==~~*«a»*~~=="),
    ("a «b» c", [BOLD, ITALIC, BOLD], "a *«b»* c"),
    ("a «b» c", [BOLD, UNDO], "a «b» c"),
    ("__a «b» c__", [BOLD], "__a__ «b» __c__"),
    ("__a«b»c__", [BOLD], "**a**«b»**c**"),
    ("«a __b__ c»", [BOLD], "__«a b c»__"),
    ("**a «b** c» d", [ITALIC], "**a *«b*** *c»* d"),
    ("a«(b)»c", [BOLD], "a«(**b**)»c"),
    ("a«(b)»c", [BOLD, BOLD], "a«(b)»c"),
    ("请«注意：»这里", [BOLD], "请**«注意：»**这里"),
    ("a «*b»", [BOLD], "a «**\\*b»**"),
    ("[a «b»](u) c", [BOLD], "[a **«b»**](u) c"),
    ("x [[Seeds|a «b»]] c", [BOLD], "x **[[Seeds|a «b»]]** c"),
    ("«2\\*3 `a` b»", [CODE], "`«2*3 a b»`"),
    ("`«2*3*4»`", [CODE], "«2\\*3\\*4»"),
    ("«a`b»", [CODE], "``«a`b»``"),
    ("`a«b»c`", [BOLD], "`a`**`«b»`**`c`"),
]
TYPED_NEXT = [
    ("a ‸", [BOLD], "a ‸"),
    ("a ‸", [BOLD, "b c", BOLD, " d"], "a **b c** d‸"),
    ("a ‸", [BOLD, ITALIC, " b"], "a  ***b‸***"),
    ("a‸ z", [BOLD, "{ArrowRight}", "b"], "a b‸z"),
    ("a ‸", [BOLD, "x", "{Backspace}", "b"], "a **b‸**"),
    ("a **b‸**", ["{Backspace}"] * 2 + ["c"], "ac‸"),
    ("**a‸b**", [BOLD, "x"], "**a**x‸**b**"),
    ("**a‸**\n", [" ", BOLD, "b"], "**a** b‸\n"),
    ("a ‸\n", [CODE, "*b* c", CODE, "."], "a `*b* c`.‸\n"),
    ("```\na‸\n```\n", [BOLD, "b"], "```\nab‸\n```\n"),
]


@pytest.mark.parametrize("cases", [SELECTED, TYPED_NEXT], ids=["selected", "typed next"])
def test_a_style_is_given_and_taken_away(surface, cases):
    assert misses(surface, cases) == []


def test_a_style_reaches_across_blocks_and_leaves_their_markup_alone(surface):
    note = (
        "# {a}\n\n- {a}\n- [x] {a} ^id\n\n> {a}\n> {a} %%c%%\n\n```\na\n```\n\n| {a} | {a} |\n|-|-|\n| {a} | |\n\n{a}"
    )
    surface.open("‸" + note.format(a="a"))
    surface.press(ALL, BOLD)
    assert surface.text == note.format(a="**a**")
    surface.press(BOLD)
    assert surface.text == note.format(a="a")


def test_the_button_shows_the_style_of_what_is_typed_next(surface):
    button = surface.page.locator("[data-control=bold]")
    surface.open("**a‸**\n")
    surface.press(" ")
    expect(button).to_have_attribute("aria-pressed", "true")
    button.click()
    expect(button).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("请‸看\n", [BOLD], "请**你好世界‸**看\n"),
        ("**请‸**看\n", [], "**请你好世界‸**看\n"),
        ("**请‸**", [], "**请你好世界‸**"),
        ("**请‸**\n", [BOLD], "**请**你好世界‸\n"),
        ("_a_‸\n", [], "*a*你好世界‸\n"),
        ("**请«看**这»里\n", [], "**请你好世界‸**里\n"),
    ],
)
def test_an_input_method_writes_in_the_chosen_style(surface, before, keys, after):
    surface.open(before)
    surface.press(*keys)
    surface.compose("n", "ni hao", "你好")
    surface.compose("s", "shi jie", "世界")
    assert surface.marked == after

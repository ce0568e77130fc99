"""How headings, lists, quotes and callouts are drawn, and what their controls write."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ENTER, UNDO

TOGGLES = [
    ("milk‸", "bullets", "- milk‸"),
    ("«a\n\nb»\n\nc", "numbers", "1. «a\n2. b»\n\nc"),
    ("* a\n\nb‸\n\n* c", "bullets", "* a\n* b‸\n* c"),
    ("> a‸", "checklist", "> - [ ] a‸"),
    ("- a\n\n  b‸", "numbers", "- a\n\n  1. b‸"),
    ("a‸ b\n", "heading_2", "## a‸ b\n"),
    ("«a\n\nb»", "heading_4", "#### «a\n\n#### b»"),
    ("a\nb‸\n\nc", "quote", "> a\n> b‸\n\nc"),
    ("«a\n\n- b\n  - c»", "quote", "> «a\n>\n> - b\n>   - c»"),
    ("a‸\n", "callout", "> [!note]\n> a‸\n"),
    ("|a‸|\n|-|\n", "quote", "> |a‸|\n> |-|\n"),
]
CHANGES = [
    ("a\nb‸\nc", "bullets", "a\n\n- b‸\n\nc"),
    ("«a\nb»", "checklist", "- [ ] «a\n- [ ] b»"),
    ("# a‸ #", "bullets", "- a‸"),
    ("- «a\n  - b\n- c»", "numbers", "1. «a\n   1. b\n2. c»"),
    ("- a‸\n  - b", "numbers", "1. a‸\n   - b"),
    ("1. [x] a‸", "bullets", "- a‸"),
    ("* a‸", "checklist", "* [ ] a‸"),
    ("- «a\n    - b\n- c»", "text", "«a\n\nb\n\nc»"),
    ("- a\n- b‸\n- c", "heading_1", "- a\n\n# b‸\n\n- c"),
    ("a‸\n===", "heading_3", "### a‸"),
    ("##  a‸  ##", "heading_1", "#  a‸  ##"),
    ("a‸\n---\n", "text", "a‸\n"),
    ("> a\n>\n> b‸\n>\n> c", "text", "> a\n\nb‸\n\n> c"),
    ("> a‸", "callout", "> [!note]\n> a‸"),
    ("> [!tip]- T\n> a‸", "quote", "> T\n> a‸"),
    ("1. a‸\n\t1. b", "quote", "> 1. a‸\n>     1. b"),
    ("- a\n- b‸", "indent", "- a\n\t- b‸"),
    ("- a\n  - b‸", "outdent", "- a\n- b‸"),
    ("a‸\nb\n\nc", "divider", "a\nb\n\n---\n\n‸\n\nc"),
    ("> - a‸\n> - b", "divider", "> - a\n>\n>   ---\n>\n>   ‸\n> - b"),
    ("> [!tip]‸", "divider", "> [!tip]\n> ---\n>\n> ‸\n"),
    ("- a\n- [ ] ‸\n", "divider", "- a\n\n---\n\n‸\n"),
    ("---\nk: v\n---\n‸", "divider", "---\nk: v\n---\n---\n\n‸\n"),
]
EMPTY = {"heading_1": "# ", "bullets": "- ", "numbers": "1. ", "checklist": "- [ ] ", "quote": "> "}


def is_active(surface, control):
    button = surface.page.locator(f"[data-control={control}]").first
    return "true" in (button.get_attribute("aria-pressed"), button.get_attribute("aria-checked"))


@pytest.mark.parametrize(("before", "control", "after"), TOGGLES)
def test_a_control_puts_a_format_on_and_takes_it_off(surface, before, control, after):
    surface.open(before)
    surface.use(control)
    assert surface.marked == after
    surface.use(control)
    assert surface.marked == before


@pytest.mark.parametrize(("before", "control", "after"), CHANGES)
def test_a_control_is_one_change(surface, before, control, after):
    surface.open(before)
    surface.use(control)
    assert surface.marked == after
    surface.press(UNDO)
    assert surface.marked == before


@pytest.mark.parametrize(("control", "markup"), [*EMPTY.items(), ("callout", "> [!note]\n> ")])
def test_on_an_empty_line_a_control_gives_a_block_to_type_in(surface, control, markup):
    surface.open("a\n‸\nb")
    surface.use(control)
    surface.press("x")
    assert surface.text == f"a\n\n{markup}x\n\nb"


def test_a_shortcut_lights_its_button(surface):
    surface.open("a‸")
    for key, control in [("Shift+Digit8", "bullets"), ("Shift+Digit7", "numbers"), ("Shift+Digit9", "checklist")]:
        surface.press(f"{{Control+{key}}}")
        assert [one for one in ("bullets", "numbers", "checklist") if is_active(surface, one)] == [control]
    surface.press("{Control+Alt+Digit3}")
    assert surface.text == "### a"
    surface.press("{Control+Alt+Digit0}")
    assert surface.text == "a"


def test_no_markup_is_in_sight(surface):
    surface.open("## A‸ ##\n\nB\n===\n\n> [!my-kind]\n> > - [/] c\n> >   - d\n\n---\n\n7. e\n7. f\n\n> [!TIP]+ G\nh\n")
    assert [line.strip() for line in surface.shown] == ["A", "B", "My kind", "c", "d", "7.", "e", "8.", "f", "G", "h"]
    expect(surface.content.locator("[data-callout=note] .surface-quote .surface-item .surface-item")).to_have_text("d")
    expect(surface.content.locator("[data-callout=tip]")).to_have_text("Gh")
    expect(surface.content.get_by_role("heading", level=1)).to_have_text("B")
    expect(surface.content.get_by_role("checkbox")).to_be_checked()
    expect(surface.content.get_by_role("separator")).to_have_count(1)


@pytest.mark.parametrize("mark", ["#", "-", "*", "1.", ">"])
def test_a_mark_stays_text_until_its_space(surface, mark):
    surface.open("‸")
    surface.press(mark)
    expect(surface.content.locator("> [class=cm-line]")).to_have_text(mark)


def test_lines_that_the_page_joins_are_shown_joined(surface):
    surface.open("> a\n> b  \n> c", strictLineBreaks=True)
    assert [line.strip() for line in surface.shown] == ["a b", "c"]


def test_a_check_box_changes_one_byte(surface):
    surface.open("* [ ]  a\n* [X] b‸")
    box = surface.content.get_by_role("checkbox").first
    box.click()
    expect(box).to_be_checked()
    surface.press("{Control+Enter}")
    assert surface.marked == "* [x]  a\n* [ ] b‸"
    surface.page.evaluate("surface.setReadOnly(true)")
    box.click()
    assert surface.text == "* [x]  a\n* [ ] b"


def test_the_picker_sets_a_callouts_type_and_folding(surface):
    surface.open("> [!hint|wide] T\n> a‸")
    surface.content.get_by_role("button", name="type or folding").click()
    expect(surface.page.get_by_role("button", name="Tip", pressed=True)).to_be_focused()
    surface.page.get_by_role("button", name="Starts folded").click()
    surface.press("{Control+Enter}", "{ArrowDown}", ENTER, "b")
    assert surface.text == "> [!success|wide]- T\n> ab"


def test_there_is_a_place_before_a_first_box_and_after_a_last(surface):
    code = "```\nx\n```"
    surface.open(code.replace("x", "x‸"))
    surface.press("{ArrowDown}")
    assert surface.text == code
    surface.press("b")
    surface.page.get_by_role("button", name="Write above", exact=True).click()
    surface.press("a")
    assert surface.text == f"a\n\n{code}\n\nb"

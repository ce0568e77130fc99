import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ENTER, UNDO


def test_the_slash_menu_narrows_and_enter_chooses(surface):
    options = surface.page.get_by_role("option")
    surface.open("‸")
    surface.press("/")
    expect(options.first).to_have_text("Heading 1")
    surface.press("head")
    expect(options).to_have_count(4)
    surface.press("{ArrowDown}", ENTER, "Plan")
    assert surface.text.strip() == "## Plan"


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("‸", "/list", "- milk"),
        ("‸", "、todo", "- [ ] milk"),
        ("‸", "/heading 3", "### milk"),
        ("‸", "/code", "```\nmilk\n```"),
        ("a ‸", "/quote", "> a milk"),
    ],
)
def test_enter_chooses_before_the_menu_is_drawn(surface, text, typed, expected):
    surface.open(text)
    surface.press(typed, ENTER, "milk")
    assert surface.text.strip() == expected


@pytest.mark.parametrize(
    ("text", "typed"), [("and‸", "/table"), ("‸", "/usr"), ("和‸", "、"), ("```\n‸\n```", "/table")]
)
def test_a_slash_in_other_places_is_text(surface, text, typed):
    surface.open(text)
    surface.press(typed, ENTER)
    assert text.split("‸")[0] + typed + "\n" in surface.text


def test_escape_keeps_the_slash(surface):
    surface.open("‸")
    surface.press("/table")
    expect(surface.page.get_by_role("option")).to_have_count(1)
    surface.press("{Escape}", ENTER)
    assert surface.text.startswith("/table\n")


def test_the_toolbar_shows_and_changes_the_selections_format(surface):
    bold, style = (surface.page.get_by_role("button", name=name, exact=True) for name in ("Bold", "Text or heading"))
    surface.open("one «two»\n")
    bold.click()
    style.click()
    surface.page.get_by_role("menuitem", name="Heading 2").click()
    expect(bold).to_have_attribute("aria-pressed", "true")
    expect(style).to_have_text("Heading 2")
    assert surface.text == "## one **two**\n"
    surface.page.get_by_role("button", name="Undo").click()
    surface.press(UNDO)
    assert surface.text == "one two\n"


def test_the_keyboard_reaches_the_toolbars_menus(surface):
    surface.open("one‸\n")
    surface.press("{Alt+F10}", "{ArrowRight}", ENTER)
    expect(surface.page.get_by_role("menuitem", name="Text")).to_be_focused()
    surface.press("{ArrowDown}", ENTER, "!")
    assert surface.text == "# one!\n"


def test_a_control_is_not_offered_where_the_site_would_show_its_marks(surface):
    surface.open("‸", mkdocs=True, without=["arithmatex", "mark"])
    offered = surface.page.locator("[data-control]").evaluate_all("all => all.map(({dataset}) => dataset.control)")
    assert {"maths", "maths_block", "highlight", "strike"} & set(offered) == {"strike"}

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ALL, BACKSPACE, ENTER, TAB

LINK = "{Control+k}"


def apply(surface, *keys):
    surface.press(LINK, *keys, ENTER)
    expect(surface.page.locator(".surface-link-box")).to_have_count(0)


def test_a_link_shows_its_label_alone(surface):
    surface.open('[a](b "c") [[Seeds]] [[Seeds#Sowing]] [[Seeds|d]] <https://e.org> [f][n]\n\n[n]: https://f.org\n')
    assert surface.shown[0] == "a Seeds Seeds > Sowing d https://e.org f"


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("www.example.org", "[this](https://www.example.org)"),
        ("example.org/page", "[this](https://example.org/page)"),
        (" ada@example.org ", "[this](mailto:ada@example.org)"),
        ("example。org", "[this](https://example.org)"),
        ("wiki:8080/a", "[this](http://wiki:8080/a)"),
        ("https://example.org/a_(b) c", "[this](<https://example.org/a_(b) c>)"),
        ("seeds", "[[Seeds|this]]"),
        ("Seeds.md", "[[Seeds|this]]"),
        ("Spring planting", "[[garden/Plan|this]]"),
        ("Seeds#sow", "[[Seeds#Sowing|this]]"),
    ],
)
def test_the_link_box_takes_an_address_or_a_page(surface, typed, link):
    surface.open("See «this ».\n")
    surface.press(LINK)
    surface.page.keyboard.insert_text(typed)
    surface.press(ENTER)
    expect(surface.content).to_be_focused()
    assert surface.text == f"See {link} .\n"


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("‸", ["a.org"], "[a.org](https://a.org)"),
        ("Look!‸", ["Seeds"], "Look\\![[Seeds]]"),
        ("‸", ["种子"], "[[Seeds|种子]]"),
        ("‸", ["a.org", TAB, "[*x*]"], "[\\[\\*x\\*\\]](https://a.org)"),
        ("**a «b» c**", ["a.org"], "**a [b](https://a.org) c**"),
        ("**a «b** c»", ["Seeds"], "[**a b** c](Seeds)"),
        ("«a] [b](c) d»\n\ne", ["a.org"], "[a\\] b d](https://a.org)\n\ne"),
        ("[_a‸b_](https://old.org)", ["new.org"], "[_ab_](https://new.org)"),
        ("[a‸b](u  'title')", [TAB, "c"], "[c](u  'title')"),
        ("[[Seeds|a‸b]]", [TAB, ALL, BACKSPACE], "[[Seeds]]"),
    ],
)
def test_the_link_box_changes_only_what_was_asked(surface, text, keys, expected):
    surface.open(text)
    apply(surface, *keys)
    assert surface.text == expected


def test_the_link_box_says_what_it_cannot_link(surface):
    surface.open("«a»")
    surface.press(LINK, "javascript:b()", ENTER)
    expect(surface.page.get_by_role("alert")).to_contain_text("Type a web address")
    surface.press(ALL, "Unwritten", ENTER)
    expect(surface.page.get_by_role("alert")).to_contain_text("No page called “Unwritten”")
    assert surface.text == "a"
    surface.press(ENTER)
    expect(surface.content).to_be_focused()
    assert surface.text == "[[Unwritten|a]]"


@pytest.mark.parametrize(
    ("link", "left"), [("[*label*](u)", "*label*"), ("[[label]]", "label"), ("www.label.org", "www\\.label.org")]
)
def test_a_click_offers_to_remove_a_link(surface, link, left):
    surface.open(f"a {link} b")
    surface.content.get_by_text("label").click()
    surface.page.get_by_role("button", name="Remove link").click()
    assert surface.text == f"a {left} b"


@pytest.mark.parametrize("mode", ["rich", "source"])
@pytest.mark.parametrize(
    ("text", "typed", "label", "link"),
    [
        ("‸", "[[spr", "Spring", "garden/Plan"),
        ("‸", "[[Seeds#so", "Sow", "Seeds#Sowing"),
        ("‸】】", "【【种", "种子", "Seeds|种子"),
    ],
)
def test_two_brackets_complete_notes_and_headings(surface, mode, text, typed, label, link):
    surface.open(f"See {text}\n", mode)
    surface.page.keyboard.insert_text(typed)
    expect(surface.page.get_by_role("option")).to_contain_text([label])
    surface.press(ENTER, ".")
    assert surface.text == f"See [[{link}]].\n"


def test_a_name_in_two_wide_brackets_becomes_a_link(surface):
    surface.open("见‸")
    for steps in (["【【"], ["zhong", "种子"], ["】", "】】"]):
        surface.compose(*steps)
    expect(surface.content).to_have_text("见种子")
    assert surface.marked == "见[[种子]]‸"

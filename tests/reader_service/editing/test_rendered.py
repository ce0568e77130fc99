"""Images, embeds and HTML in the rich view."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.surfaces import ALL, BACKSPACE, DELETE, ENTER, UNDO

LEFT, RIGHT, ESCAPE = "{ArrowLeft}", "{ArrowRight}", "{Escape}"


def field(surface, name):
    return surface.page.locator(".surface-piece-form").get_by_label(name, exact=True)


def test_images_and_embeds_are_shown_in_place(surface):
    text = (
        "---\nowner: Ada\n---\n![[shed/Plan]]\n\n![[#Part]]\n\n- [![A leaf][leaf]](https://example.org)\n\n"
        "| a |\n|---|\n| ![[leaf.svg\\|30]] |\n\n![[gone.png]]\n\n"
        "## Part\n\nBy `= this.owner`\n\n[leaf]: media/leaf.svg\n"
    )
    surface.open(text)
    expect(surface.content.locator(".embed").first).to_have_text("Repairs")
    expect(surface.content.locator(".embed").last).to_contain_text("By Ada")
    expect(surface.content.get_by_alt_text("A leaf")).to_have_js_property("naturalWidth", 80)
    expect(surface.content.get_by_alt_text("leaf.svg")).to_have_js_property("width", 30)
    assert "“gone.png” was not found, or is not published yet" in surface.shown
    assert surface.text == text


def test_an_embed_of_this_note_follows_its_text_and_says_when_it_holds_itself(surface):
    surface.open("![[#Part]]\n\n## Par‸\n\nIts text\n\n## Loop\n\n![[#Loop]]\n")
    expect(surface.content).to_contain_text("it contains itself")
    expect(surface.content).to_contain_text("“Part” was not found")
    surface.press("t")
    expect(surface.content.locator(".embed").get_by_text("Its text")).to_be_visible()


def test_only_what_is_in_view_is_asked_for_and_all_at_once(surface):
    with surface.page.expect_request("**/excerpts") as asked:
        surface.open("‸![[leaf.svg]] ![[Seeds]]\n\n" + "Text\n\n" * 60 + "![[shed/Tools]]\n")
    assert sorted(asked.value.post_data_json["excerpts"]) == ["![[Seeds]]", "![[leaf.svg]]"]


def test_a_piece_that_could_not_be_fetched_says_so_and_comes_later(surface):
    surface.page.route("**/excerpts", lambda route: route.fulfill(body="The proxy's own page"))
    surface.open("![[shed/Plan]]\n")
    expect(surface.content).to_contain_text("Cannot be shown just now")
    surface.page.unroute("**/excerpts")
    surface.page.evaluate("dispatchEvent(new Event('online'))")
    expect(surface.content.locator(".embed")).to_have_text("Repairs")


def test_the_old_drawing_stays_until_the_new_one_comes(surface):
    surface.open("![[leaf.svg|30]]\n")
    picture, held = surface.content.get_by_alt_text("leaf.svg"), []
    picture.click()
    surface.page.route("**/excerpts", lambda route: held.append(route))
    with surface.page.expect_request("**/excerpts"):
        field(surface, "Width").fill("50")
    expect(picture).to_have_attribute("width", "30")
    held[0].continue_()
    surface.page.unroute("**/excerpts")
    expect(picture).to_have_attribute("width", "50")


def test_a_link_in_an_embed_opens_elsewhere(surface):
    surface.open("![[shed/Plan]]\n")
    surface.page.evaluate("() => { window.opened = []; window.realOpen = open; open = (url) => opened.push(url); }")
    surface.content.locator(".embed-link").click()
    [opened] = surface.page.evaluate("(open = realOpen, opened)")
    assert "shed/Plan.md" in opened
    assert surface.page.url.endswith("/bare")


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("a ![[leaf.svg]] b", "Width", "120", "a ![[leaf.svg|120]] b"),
        ("![[leaf.svg| A  leaf |20x10]]", "Width", "", "![[leaf.svg| A  leaf ]]"),
        ("![[leaf.svg|20]]", "Description", "A [b]] %% c", "![[leaf.svg|A (b)) \\%\\% c|20]]"),
        ("![[leaf.svg]]", "Description", "2024", "![[leaf.svg|2024\u2060]]"),
        ('![*a*]( media/leaf.svg "T" )', "Width", "50", '![*a*|50]( media/leaf.svg "T" )'),
        ("![a|50](media/leaf.svg)", "Description", "[x] ==y==", "![\\[x\\] \\=\\=y\\=\\=|50](media/leaf.svg)"),
        ("![a]\n\n[a]: media/leaf.svg", "Description", "b", "![b][a]\n\n[a]: media/leaf.svg"),
        ("|a|\n|-|\n|![[leaf.svg]]|", "Width", "9", "|a|\n|-|\n|![[leaf.svg\\|9]]|"),
    ],
)
def test_the_form_changes_only_the_label(surface, before, name, value, after):
    surface.open(before)
    surface.content.locator(".surface-piece img").click()
    field(surface, name).fill(value)
    assert surface.text == after
    surface.press(ESCAPE, UNDO)
    assert surface.text == before


def test_an_image_is_described_and_sized_by_keyboard(surface):
    surface.open("a‸![[leaf.svg]]b")
    surface.press(RIGHT, ENTER, "A ")
    surface.compose("y", "ye", "叶")
    surface.press("{Tab}", "0")
    expect(surface.page.locator(".surface-piece-form")).to_contain_text("a whole number")
    surface.press(BACKSPACE, "64", ENTER, "c")
    assert surface.marked == "a![[leaf.svg|A 叶|64]]c‸b"
    surface.press(LEFT, LEFT)
    field(surface, "Remove").click()
    assert surface.marked == "a‸cb"


def test_the_form_changes_nothing_while_the_note_is_read_only(surface):
    surface.open("![[leaf.svg]]")
    surface.page.evaluate("surface.setReadOnly(true)")
    surface.content.locator(".surface-piece img").click()
    expect(surface.page.locator(".surface-piece-form :is(input, button)")).to_have_accessible_name("Open in a new tab")


@pytest.mark.parametrize(
    ("before", "typed", "part", "after"),
    [
        ("Text‸\n", "repai", None, "Text\n\n![[shed/Plan]]\n\nz"),
        ("- Item ‸\n", "seeds", "Sowing", "- Item ![[Seeds#Sowing]]z"),
        ("‸", "种子", "The whole page", "![[Seeds]]\n\nz"),
    ],
)
def test_a_page_or_a_heading_is_embedded_by_its_name(surface, before, typed, part, after):
    surface.open(before)
    surface.use("embed")
    surface.press(typed, ENTER)
    if part:
        surface.page.get_by_role("option", name=part).click()
    expect(surface.content.locator(".embed")).to_be_visible()
    surface.press("z")
    assert surface.text == f"{after}\n"


def test_simple_tags_are_hidden_and_their_text_is_edited_in_place(surface):
    hot = '<span style="color:red;position:fixed" onclick="steal()">hot</span>'
    surface.open(f"Press <kbd>Ct‸l</kbd><br>H<sub>2</sub>O {hot}")
    surface.press("r")
    expect(surface.content.locator("kbd")).to_have_text("Ctrl")
    expect(surface.content.get_by_text("hot")).to_have_css("color", "rgb(255, 0, 0)")
    assert surface.content.locator("[onclick], [style*=fixed]").count() == 0
    assert surface.shown == ["Press Ctrl", "H2O hot"]


def test_what_the_server_drops_or_keeps_as_text_is_shown_likewise(surface):
    surface.open(
        "A List<T> in <path></b>.\n\nB <span hidden>secret</span> <style>secret</style>\n\n<script>steal()</script>\n"
    )
    expect(surface.content.get_by_text("readers do not see")).to_have_count(3)
    assert surface.shown[0] == "A List<T> in <path>."
    assert not {"secret", "steal"} & set(surface.content.inner_text().replace("(", " ").split())


def test_syntax_that_only_the_server_reads_is_drawn_by_it(surface):
    surface.open("```ad-warning\ntitle: Hot\nMind the **stove**.\n```\n")
    expect(surface.content.locator(".callout strong")).to_have_text("stove")


def test_a_block_of_html_is_shown_as_published_and_its_source_on_demand(surface):
    surface.open('> <p align="center"><b>Old</b>\n> <img src="gone.png" onerror="steal()"></p>\n')
    surface.content.locator("p[align=center] b").click()
    assert ">" not in surface.content.inner_text()
    field(surface, "Edit the source").click()
    surface.press(" New")
    expect(surface.content).to_contain_text('<p align="center">')
    surface.content.get_by_role("button", name="Done").click()
    expect(surface.content.locator(".surface-rendered")).to_contain_text("New")
    assert surface.text.endswith('onerror="steal()"></p> New\n')


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("<div>a</div>‸", ["b"], "<div>a</div>\n\nb‸"),
        ("‸<div>a</div>", ["b"], "b‸\n\n<div>a</div>"),
        ("<div>a</div>‸", [ENTER, "b"], "<div>a</div>\n\nb‸"),
        ("<div>a</div>‸\n\nb", [DELETE], "«<div>a</div>»\n\nb"),
        ("b\n\n‸<div>a</div>", [BACKSPACE, BACKSPACE], "b\n«<div>a</div>»"),
        ("<div>a</div>‸", [ALL, BACKSPACE], "‸"),
    ],
)
def test_no_key_runs_text_into_a_block_of_html(surface, before, keys, after):
    surface.open(before)
    surface.press(*keys)
    assert surface.marked == after


def test_html_that_is_typed_stays_source_until_the_next_paragraph(surface):
    surface.open("‸")
    surface.press("<div>Hi</div>")
    expect(surface.content).to_contain_text("<div>Hi</div>")
    surface.press(ENTER, ENTER, "Next")
    expect(surface.content.locator(".surface-rendered")).to_have_text("Hi")
    assert surface.shown == ["Hi", "Next"]

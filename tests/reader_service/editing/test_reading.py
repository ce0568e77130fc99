import html
import json
import re

from playwright.sync_api import expect

from tests.reader_service.services import serving
from tests.workspaces import make_workspace


def test_the_page_tells_of_obsidians_strict_line_breaks(tmp_path):
    notes = {"A.md": "a\n", ".obsidian/app.json": '{"strictLineBreaks": true}'}
    with serving(make_workspace(tmp_path / "ws", notes)) as service:
        page = service.user("ada", "read", "write").get("/workspace/edit/A.md").text
    reading = json.loads(html.unescape(re.search("data-reading='(.*?)'", page)[1]))
    assert reading == {"mkdocs": False, "without": [], "strictLineBreaks": True}


def test_source_colours_properties_and_obsidians_syntax(surface):
    surface.open("---\nname: value\n---\nplain [[Link]] #tag $x$ %%aside%%\n", "source")
    colours = """() => Object.fromEntries([...document.querySelectorAll(".cm-content, .cm-line span")].map(
        (each) => [each.matches("span") ? each.textContent : "", getComputedStyle(each).color]))"""
    expect(surface.content.locator("span", has_text="name")).to_be_visible()
    found = surface.page.evaluate(colours)
    assert found["name"] == found["x"] != found[""]
    assert found["Link"] == found["#tag"] != found[""]
    assert found["%%aside%%"] == found["---"] != found[""]

import re

import pytest
from playwright.sync_api import expect

from tests.reader_service.web.editor.writers import NOTES, PICTURE

EMBED = r"!\[\[leaf-\w+\.png\]\]"


@pytest.fixture
def picture(tmp_path):
    (tmp_path / "leaf.png").write_bytes(PICTURE)
    return tmp_path / "leaf.png"


def drop(page, file, x, y):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": x, "y": y, "data": data})


def saved_with_picture(writer, path):
    expect(writer.page.locator(".editor-preview img")).to_be_visible()
    writer.sees("saved")
    return writer.draft(path)["markdown"]


@pytest.mark.parametrize("view", ["Rich", "Source", "text area"])
def test_an_image_added_before_there_is_a_caret_ends_the_note(ada, picture, view, provoked):
    if view == "text area":
        provoked.append("ERR_FAILED")
        ada.page.route("**/editor.js", lambda route: route.abort())
    ada.edit("Rule.md")
    if view == "Source" and ada.page.locator(".surface").count():
        ada.press(view)
        ada.page.wait_for_selector(".surface-source")
    ada.page.locator("input[type=file]").set_input_files(picture)
    assert re.fullmatch(f"{NOTES['Rule.md']}\n{EMBED}\n", saved_with_picture(ada, "Rule.md"))


@pytest.mark.parametrize("pane", [".editor-writing", ".editor-preview"])
def test_an_image_dropped_beside_the_text_is_embedded_and_not_opened(ada, picture, pane):
    box = ada.edit("Home.md").page.locator(pane).bounding_box()
    drop(ada.page, picture, box["x"] + 200, box["y"] + box["height"] - 20)
    assert re.fullmatch(f"{NOTES['Home.md']}\n{EMBED}\n", saved_with_picture(ada, "Home.md"))
    assert ada.context.pages == [ada.page]


def test_a_draft_is_neither_saved_nor_publishable_while_an_image_uploads(ada, picture):
    held = []
    ada.page.route("**/upload?name=*", lambda route: held.append(route))
    ada.edit("Plan.md").type_after("A middle.", " See ")
    ada.sees("saved")
    ada.page.locator("input[type=file]").set_input_files(picture)
    ada.sees("saving")
    expect(ada.surface.get_by_role("textbox")).to_be_focused()
    ada.press("Publish…")
    expect(ada.page.locator(".toast")).to_contain_text("still uploading")
    held[0].continue_()
    assert re.search(f"A middle. See {EMBED}\n", saved_with_picture(ada, "Plan.md"))


def test_an_image_dropped_on_a_word_follows_it_and_shows_before_it_is_published(ada, picture):
    word = ada.edit("Plan.md").surface.get_by_text("A middle.").bounding_box()
    drop(ada.page, picture, word["x"] + 40, word["y"] + word["height"] / 2)
    expect(ada.surface.locator(".surface-piece img")).to_have_js_property("naturalWidth", 1)
    assert re.search(f"A middle{EMBED}\\.\n", saved_with_picture(ada, "Plan.md"))

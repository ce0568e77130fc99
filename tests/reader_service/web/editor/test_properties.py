"""The panel of properties in the editor's preview."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.web.editor.writers import NOTES


@pytest.fixture
def service(serve):
    return serve(NOTES | {"Book.md": "---\nrating: 9\n---\n# Emma\n\nA novel.", "Bare.md": "---\nrating: 3\n---\n"})


def test_the_panel_stays_under_the_title_and_folded_while_the_text_changes(ada):
    preview = ada.edit("Book.md").page.locator(".editor-preview")
    expect(preview.locator("h1 + div dd")).to_have_text("9")
    preview.locator(".note-properties summary").click()
    ada.type_after("A novel.", " Long.")
    expect(preview).to_contain_text("Long.")
    expect(preview.locator("h1 + div dd")).to_be_hidden()
    expect(preview.locator("h1 + div summary")).to_be_visible()


def test_a_note_with_only_properties_is_not_an_empty_page(ada):
    preview = ada.edit("Bare.md").page.locator(".editor-preview")
    expect(preview.locator(".site-title:visible + div dd")).to_have_text("3")
    expect(preview.locator(".flow-hint")).to_be_hidden()

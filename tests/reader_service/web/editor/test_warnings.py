"""What the publish dialog and its like say of attachments that carry more than they show, and of hidden text."""

import pytest
from playwright.sync_api import expect

from tests.reader_service.web.editor.writers import NOTES, working_copy
from tests.site_builder.attachments.samples import svg
from tests.workspaces import pressmark, write

SCRIPTED = svg("<script>alert(1)</script>").encode()


@pytest.fixture
def service(serve):
    notes = {"Old.md": "![[old.svg]]", "old.svg": SCRIPTED, "unused.svg": SCRIPTED}
    return serve(NOTES | notes, public={"documents": ["Home.md", "Old.md"]})


def test_every_plan_warns_of_the_attachments_that_it_uploads_or_makes_public(service, ada):
    ada.edit("Home.md").type_after("Welcome.", " ")
    upload = {"name": "new.svg", "mimeType": "image/svg+xml", "buffer": SCRIPTED}
    ada.page.locator("input[type=file]").set_input_files(upload)
    expect(ada.page.locator(".editor-preview img")).to_be_attached()
    ada.page.keyboard.insert_text(" ![[unused.svg]]")
    ada.confirm()
    warnings = ada.dialog.locator(".flow-problems li", has_text="carries a script")
    expect(warnings).to_contain_text(["content/attachments/new-", "content/unused.svg"])
    expect(warnings).to_have_count(2)

    write(working_copy(service), {"content/Home.md": "![[unused.svg]]"})
    ada.page.goto("/workspace/working-copy")
    expect(ada.page.locator(".desk-problems li", has_text="carries a script")).to_contain_text("content/unused.svg")
    dry_run = pressmark(service.root, "publish", "--dry-run")
    assert "content/unused.svg:1: warning[attachment_metadata]" in dry_run.stderr


def test_a_writer_is_told_of_an_unpublished_edit_without_its_text(service, arrive):
    write(working_copy(service), {"content/Plan.md": "walrus"})
    bo = arrive(service, "bo", grants=("read", "write")).edit("Plan.md")
    bo.type_after("Last step.", " Bo's.")
    bo.page.get_by_role("button", name="Submit").first.click()
    bo.is_asked("Clash in Plan.md")
    expect(bo.dialog).to_contain_text("holds text that is not published")
    expect(bo.dialog).not_to_contain_text("walrus")

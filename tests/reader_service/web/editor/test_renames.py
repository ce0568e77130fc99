"""A rename, as its publisher, a reader and a colleague at the editor meet it."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.reader_service.services import API
from tests.reader_service.web.editor.writers import working_copy

NOTES = {
    "Home.md": "# Home\n\nWelcome.\n\n## Hours\n\nNine.\n",
    "Doomed.md": "Going.\n",
    **{f"{name}.md": f"# {name}\n\nSee [it](Home.md).\n\nLast step.\n" for name in ("Plan", "Idle", "Closed", "Twice")},
}


@pytest.fixture
def service(serve):
    return serve(NOTES, public={"documents": ["Home.md", "Doomed.md"]})


def renames(writer, old, new):
    intent = {"action": "rename", "new_path": new}
    drafts = [{"path": old, "draft_revision": 0, "intent": intent}]
    writer.call("POST", "publish", operation_id=str(uuid4()), drafts=drafts)


def begins(writer, path, change):
    writer.page.goto(f"/workspace/docs/{path}")
    writer.page.locator(f"[data-change={change}]").dispatch_event("click")


def test_a_publisher_confirms_the_public_line_and_the_old_address_stays(service, ada):
    begins(ada, "Home.md", "rename")
    ada.dialog.get_by_label("Name", exact=True).fill("Start")
    ada.page.keyboard.press("Enter")
    expect(ada.dialog).to_contain_text("“Home.md” stays on the public site, as “Start.md”", timeout=30_000)
    ada.dialog.locator("button.primary").click()
    ada.is_asked("Published")
    ada.press("Close")
    ada.page.wait_for_url("**/Start.md")
    ada.page.goto("/workspace/docs/Home.md#hours")
    assert ada.page.url.endswith("/workspace/docs/Start.md#hours")

    ada.page.set_viewport_size({"width": 390, "height": 800})
    begins(ada, "Doomed.md", "delete")
    ada.press("Delete")
    expect(ada.dialog).to_contain_text("“Doomed.md” comes off the list and the public site.", timeout=30_000)
    expect(ada.dialog).not_to_contain_text("become public")
    ada.press("Publish")
    ada.is_asked("Published")
    manifest = (working_copy(service) / "manifests/public-documents.json").read_text()
    assert manifest == '{"version": 1, "documents": ["Start.md"], "redirects": {"Home.md": "Start.md"}}'


def test_a_colleagues_editor_goes_on_at_the_new_path(service, ada, arrive, provoked):
    provoked += ["409", "ERR_FAILED"]
    bo = arrive(service, "bo")
    bo.edit("Plan.md").type_after("Last step.", " Saved.")
    bo.save()
    renames(ada, "Plan.md", "计划/Scheme.md")
    bo.page.keyboard.type(" Typed.")
    bo.page.wait_for_url("**/Scheme.md")
    expect(bo.page.get_by_text("Your text has moved with it")).to_be_visible()
    bo.page.keyboard.type(" More.")
    bo.save()
    expect(bo.page.locator(".editor-name")).to_contain_text("计划/Scheme.md")
    bo.publish()
    text = (working_copy(service) / "content/计划/Scheme.md").read_text("utf-8")
    assert text == "# Plan\n\nSee [it](../Home.md).\n\nLast step. Saved. Typed. More.\n"
    assert bo.copies() == []

    # The first keystroke comes after the rename.
    bo.edit("Idle.md")
    renames(ada, "Idle.md", "Busy.md")
    bo.type_after("Last step.", " First.")
    bo.page.wait_for_url("**/Busy.md")
    bo.sees("saved")
    assert bo.draft("Busy.md")["markdown"].endswith("First.\n")

    # A tab is closed with text that the service never got.
    tab = bo.other_tab().edit("Closed.md")
    tab.page.route(f"**{API}/draft", lambda route: route.abort())
    tab.type_after("Last step.", " Offline.")
    tab.page.close()
    renames(ada, "Closed.md", "Opened.md")
    bo.edit("Closed.md")
    expect(bo.surface).to_contain_text("Offline.")
    bo.sees("saved")
    assert bo.draft("Opened.md")["markdown"].endswith("Offline.\n")

    # Another draft is in the way, until it is discarded.
    bo.saves_elsewhere("Taken.md", "Another")
    bo.edit("Twice.md").type_after("Last step.", " Waiting.")
    bo.save()
    renames(ada, "Twice.md", "Taken.md")
    bo.look()
    expect(bo.notices).to_contain_text("This page was renamed to “Taken.md”")
    bo.call("DELETE", "draft?path=Taken.md")
    bo.look()
    bo.page.wait_for_url("**/Taken.md")
    assert bo.draft("Taken.md")["markdown"].endswith("Waiting.\n")

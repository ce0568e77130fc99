"""The editor and its dialog say what is so: who reads a page, what became of it, and which words change."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.reader_service.services import serving
from tests.workspaces import make_workspace

TEXT = "Dig first.\n\n请在五日前提交 $x+1$。\n\nLast step.\n"
NOTES = {
    **dict.fromkeys(("Named.md", "open/Matched.md", "Inner.md", "Doomed.md", "Words.md", "Sent.md"), TEXT),
    "Rule.md": "---\ntype: decision\nstatus: active\n---\nUse tabs.\n",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    public = {"documents": ["Named.md", "Rule.md", "open/**"]}
    with serving(make_workspace(tmp_path_factory.mktemp("surprises") / "ws", NOTES, public=public)) as service:
        yield service


@pytest.fixture
def ada(service, arrive):
    return arrive(service, f"ada-{uuid4().hex[:8]}")


def publishes_elsewhere(writer, path, confirmed=(), **fields):
    drafts = [{"path": path, "draft_revision": writer.draft(path)["draft_revision"], **fields}]
    writer.call("POST", "publish", operation_id=str(uuid4()), drafts=drafts, confirm_public=list(confirmed))


def test_a_renamed_public_page_is_still_marked_public_and_is_not_listed_as_deleted(service, ada, arrive):
    ada.edit("Named.md")
    ada.page.get_by_role("region", name="Preview").get_by_text("Dig first.").wait_for()
    intent = {"action": "rename", "new_path": "Renamed.md"}
    publishes_elsewhere(arrive(service, "bo"), "Named.md", ["Renamed.md"], intent=intent)
    with ada.page.expect_response(lambda got: got.url.endswith("/preview") and "Renamed" in got.request.post_data):
        ada.type_after("Last step.", "!")
    expect(ada.page.locator("[data-badge=public]")).to_be_visible()
    assert "Named.md" not in ada.context.request.get("/workspace/deleted").text()


@pytest.mark.parametrize(("path", "is_exposed"), [("open/Matched.md", False), ("Inner.md", True)])
def test_only_a_page_that_was_not_public_is_said_to_become_public(ada, path, is_exposed):
    ada.page.goto(f"/workspace/docs/{path}")
    ada.page.locator("[data-change=rename]").dispatch_event("click")
    ada.dialog.get_by_label("Name", exact=True).fill("Moved")
    ada.dialog.get_by_label("Folder").fill("open")
    ada.press("Continue")
    ada.is_asked("Publish these changes?")
    assert ("will become public" in ada.dialog.inner_text()) == is_exposed
    expect(ada.dialog.locator("button.primary")).to_have_text("Publish and make public" if is_exposed else "Publish")


def test_an_internal_successor_of_a_public_decision_is_said_to_change_the_site(ada):
    fields = {"path": "Rule.md", "new_path": "Better.md", "draft_revision": 0}
    ada.call("POST", "draft/supersede", operation_id=str(uuid4()), **fields)
    ada.edit("Better.md").confirm()
    expect(ada.dialog).to_contain_text("“Rule.md” is public. The public site will mark it as superseded")
    expect(ada.dialog).not_to_contain_text("only the team")


def test_an_open_editor_says_that_its_page_was_deleted_or_published(service, ada, arrive, provoked):
    provoked.append("409")
    ada.edit("Doomed.md")
    publishes_elsewhere(arrive(service, "cy"), "Doomed.md", intent={"action": "delete"})
    ada.type_after("Last step.", " Mine.")
    expect(ada.notices).to_contain_text("Someone has deleted this page", timeout=30_000)

    ada.saves_elsewhere("Sent.md", TEXT.replace("first", "deep"))
    ada.edit("Sent.md").type_after("Last step.", "")
    ada.saves_elsewhere("Sent.md", TEXT.replace("first", "deeper"))
    publishes_elsewhere(ada, "Sent.md")
    ada.page.keyboard.type(" More.")
    expect(ada.page.get_by_text("This page was published meanwhile")).to_be_visible(timeout=30_000)


def test_each_changed_block_stands_by_its_replacement_with_the_words_marked(ada):
    ada.saves_elsewhere("Words.md", TEXT.replace("first", "very deep").replace("五", "十").replace("+1", "+2"))
    ada.edit("Words.md").confirm()
    expect(ada.dialog.locator(".flow-changed")).to_have_text(["first", "very deep", "五", "十"], timeout=30_000)


def test_a_conflict_marker_is_shown_in_the_source_where_all_three_can_be_seen(ada):
    ada.saves_elsewhere("Words.md", "<<<<<<< HEAD\nTea.\n=======\nCoffee.\n>>>>>>> other\n")
    ada.edit("Words.md").confirm()
    ada.dialog.get_by_text("Line 1").click()
    expect(ada.page.locator("[data-view=source]")).to_have_attribute("aria-pressed", "true")
    expect(ada.surface).to_contain_text(">>>>>>> other")

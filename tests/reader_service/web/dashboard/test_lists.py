from playwright.sync_api import expect

from tests.reader_service.services import API
from tests.reader_service.web.dashboard.team import (
    DOCS,
    NOTES,
    PATIENCE_MS,
    confirm,
    dialog,
    opened,
    press,
    save,
    submit,
)
from tests.workspaces import commit, write

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'


def row(page, name):
    return page.locator(".desk-list > li", has_text=name)


def review(visit, user):
    page = visit(user, "/workspace/reviews")
    page.get_by_role("link", name="Review", exact=True).click()
    page.wait_for_url("**/reviews/draft?*")
    return page


def test_a_writer_submits_withdraws_and_discards_a_draft(team, visit):
    save(team.writer, "team/Plan.md", "Mine\n")
    page = visit(team.writer, DOCS)
    page.get_by_role("link", name="My drafts 1").click()
    page.wait_for_url("**/drafts")
    press(page, "Submit for review")
    dialog(page).get_by_role("textbox").fill("Is this right?")
    press(dialog(page), "Submit for review")
    expect(row(page, "Is this right?")).to_contain_text("In review")
    press(page, "Withdraw")
    expect(row(page, "Plan")).not_to_contain_text("In review")
    press(page, "Discard")
    press(dialog(page), "Discard")
    expect(page.get_by_text("You have no drafts")).to_be_visible()


def test_chosen_drafts_go_out_as_one_commit_which_the_audit_trail_shows(team, visit):
    for name in "Plan", "Notes", "Spare":
        save(team.editor, f"team/{name}.md", f"New {name}\n")
    page = visit(team.editor, "/workspace/drafts")
    page.get_by_label("Select all").check()
    page.get_by_label("Select team/Spare.md").uncheck()
    press(page, "Publish selected")
    confirm(page)
    expect(page.locator(".desk-list .listing-title")).to_have_text(["Spare"])
    page.get_by_role("link", name="Audit trail").click()
    expect(row(page, "Published by editor").locator(".desk-paths li")).to_have_text(
        ["content/team/Notes.md", "content/team/Plan.md"]
    )


def test_a_publisher_who_cannot_write_sees_a_draft_with_its_picture_and_publishes_it(team, visit):
    embed = team.writer.post(f"{API}/upload?name=chart.svg", content=PICTURE).json()["embed"]
    submit(team.writer, "team/Plan.md", f"# Plan\n\nShip in June.\n\n{embed}\n", note="A month later")
    page = review(visit, team.reviewer)
    expect(page.locator(".desk-review")).to_contain_text("A month later")
    expect(page.locator(".differences .added").first).to_contain_text("June")
    expect(page.locator(".desk-preview img")).to_have_js_property("naturalWidth", 8)
    press(page, "Publish")
    confirm(page)
    expect(page.get_by_text("Nothing awaits review")).to_be_visible()
    assert "June" in team.source("team/Plan.md")


def test_a_returned_draft_shows_the_note_and_a_second_reviewer_is_told(team, visit):
    submit(team.writer, "team/Plan.md", "Soon\n")
    first, second = review(visit, team.reviewer), review(visit, team.editor)
    for page in first, second:
        press(page, "Return to the author")
        dialog(page).get_by_role("textbox").fill("Name a month")
        press(dialog(page), "Return to the author")
        first.wait_for_url("**/workspace/reviews")
    expect(dialog(second).get_by_role("alert")).to_contain_text("returned this draft already")
    press(dialog(second), "Cancel")
    expect(second.get_by_text("This draft has left the queue")).to_be_visible()
    assert "409" in visit.errors.pop()
    expect(row(visit(team.writer, "/workspace/drafts"), "Name a month")).to_contain_text("Returned")
    assert opened(team.writer, "team/Plan.md")["markdown"] == "Soon\n"


def test_only_the_chosen_of_obsidians_changes_are_published(team, visit):
    write(team.working_copy, {"content/team/Plan.md": "# Plan\n\nShip in July.\n", "content/team/Spare.md": "Half\n"})
    page = visit(team.reviewer, "/workspace/working-copy")
    expect(row(page, "team/Plan.md").locator(".differences .added")).to_contain_text("July", timeout=PATIENCE_MS)
    page.get_by_label("Select content/team/Spare.md").uncheck()
    press(page, "Publish selected")
    confirm(page)
    expect(row(page, "team/Plan.md")).to_have_count(0, timeout=PATIENCE_MS)
    expect(page.get_by_label("Select content/team/Spare.md")).not_to_be_checked()
    assert "July" in team.source("team/Plan.md")
    assert team.source("team/Spare.md") == NOTES["team/Spare.md"]


def test_a_failed_sync_is_announced_on_every_page_until_one_succeeds(team, visit):
    manifest = "manifests/public-documents.json"
    commit(team.service.root, {manifest: "{"})
    team.reviewer.post(f"{API}/sync")
    page = visit(team.reviewer, DOCS)
    page.get_by_role("link", name="See how to mend it").click()
    expect(page.locator(".desk-problems .error").first).to_contain_text(manifest)
    commit(team.service.root, {manifest: {"version": 1, "documents": ["Home.md"]}})
    press(page, "Sync now")
    expect(page.locator(".desk-status")).to_contain_text("succeeded", timeout=PATIENCE_MS)
    expect(page.get_by_role("link", name="See how to mend it")).to_be_hidden()

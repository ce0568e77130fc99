"""A deletion, a rename or a supersession loses no words of a draft, whether or not it is carried through."""

from playwright.sync_api import expect

from tests.reader_service.web.dashboard.team import DOCS, PATIENCE_MS, confirm, dialog, opened, press, save, submit
from tests.reader_service.web.dashboard.test_changes import choose

SPARE, MINE = "team/Spare.md", "# Spare\n\nWords that only I have.\n"


def begin_deleting(page):
    choose(page, "Delete")
    expect(dialog(page)).to_contain_text("kept in My drafts")
    press(dialog(page), "Delete")
    expect(dialog(page)).to_contain_text("never published", timeout=PATIENCE_MS)


def test_cancelling_or_leaving_changes_nothing(team, visit):
    submit(team.editor, SPARE, MINE)
    before = opened(team.editor, SPARE)
    page = visit(team.editor, f"{DOCS}/{SPARE}")
    begin_deleting(page)
    press(dialog(page), "Cancel")
    page.reload()
    choose(page, "Rename or move")
    dialog(page).get_by_label("Name", exact=True).fill("Extra")
    press(dialog(page), "Continue")
    expect(dialog(page)).to_contain_text("go out with the new name", timeout=PATIENCE_MS)
    page.reload()
    begin_deleting(page)
    page.close()
    assert opened(team.editor, SPARE) == before


def test_a_deleted_page_comes_back_with_the_words_of_its_draft(team, visit):
    save(team.editor, SPARE, MINE)
    page = visit(team.editor, f"{DOCS}/{SPARE}")
    team.service.publish({f"content/{SPARE}": "# Spare\n\nChanged meanwhile.\n"})
    choose(page, "Delete")
    press(dialog(page), "Delete")
    press(dialog(page), "Delete it anyway")
    confirm(page)
    page.wait_for_url(f"**{DOCS}")
    assert team.source(SPARE) is None
    page.goto(f"/workspace/deleted?path={SPARE}")
    page.get_by_role("button", name="Restore", exact=True).first.click()
    press(dialog(page), "Go on with my draft")
    page.wait_for_url(f"**/workspace/edit/{SPARE}")
    press(page, "Publish…")
    confirm(page)
    assert team.source(SPARE) == MINE


def test_a_writer_takes_back_a_deletion_and_still_has_the_draft(team, visit):
    save(team.writer, SPARE, MINE)
    page = visit(team.writer, f"{DOCS}/{SPARE}")
    begin_deleting(page)
    press(dialog(page), "Submit for review")
    page.wait_for_url("**/workspace/drafts")
    with page.expect_navigation():
        press(page, "Keep the page")
    kept = opened(team.writer, SPARE)
    assert (kept["action"], kept["review"], kept["markdown"]) == ("edit", "", MINE)


def test_a_successor_takes_nothing_that_identifies_the_old_decision(team, visit):
    identity = "Title: Use SQLite\naliases: [Storage]\npermalink: storage\ndate: 2020-01-02\n"
    kept, old = "type: decision\nstatus: active\n", "decisions/Use SQLite.md"
    public = {"version": 1, "documents": ["Home.md", "decisions/**"]}
    files = {f"content/{old}": f"---\n{identity}{kept}---\n# Use SQLite\n\nIt is small.\n"}
    team.service.publish(files | {"manifests/public-documents.json": public, "content/Home.md": "[[Storage]]"})
    page = visit(team.editor, f"{DOCS}/{old}")
    press(page, "Supersede")
    dialog(page).get_by_label("Title of the new decision").fill("Postgres")
    press(dialog(page), "Continue")
    page.wait_for_url("**/workspace/edit/decisions/Postgres.md")
    press(page, "Publish…")
    expect(dialog(page)).to_contain_text("will become public", timeout=PATIENCE_MS)
    expect(dialog(page).locator(".flow-breaks")).to_have_count(0)
    confirm(page, "Publish and make public")
    link = 'supersedes: "[[decisions/Use SQLite]]"\n'
    assert team.source("decisions/Postgres.md") == f"---\n{kept}{link}---\n# Postgres\n\nIt is small.\n"
    assert identity in (team.working_copy / "content" / old).read_text()

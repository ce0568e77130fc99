"""The page "Obsidian's changes", in a browser."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.reader_service.sync.syncing import served_text
from tests.reader_service.web.dashboard.team import DOCS, NOTES, PATIENCE_MS, confirm, dialog, press, save
from tests.workspaces import write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

PAGE = "/workspace/working-copy"
DECISION = "decisions/Use SQLite.md"


def picture(width, colour):
    Image.new("RGB", (width, 90), colour).save(data := BytesIO(), "PNG")
    return data.getvalue()


def listed(visit, team, **options):
    page = visit(team.reviewer, PAGE, **options)
    expect(page.locator(".desk-list")).to_be_visible(timeout=PATIENCE_MS)
    return page


def row(page, path):
    return page.locator(".desk-list > li").filter(has=page.locator(".listing-title", has_text=path))


def widths(within):
    for image in within.locator("img").all():
        image.scroll_into_view_if_needed()
    script = "images => Promise.all(images.map(image => image.decode().then(() => image.naturalWidth)))"
    return within.locator("img").evaluate_all(script)


def test_clashes_are_settled_on_the_page_and_a_clean_merge_needs_nothing(team, visit):
    vault, plan = team.working_copy / "content", NOTES["team/Plan.md"]
    ours = {"team/Plan.md": plan.replace("May", "July"), "team/Spare.md": "# Spare\n\nStill wanted.\n"}
    write(vault, ours | {"team/Notes.md": "# Notes\n\nFirst. See [[Plan]].\n"})
    theirs = {"Plan": plan.replace("May", "June"), "Spare": None, "Notes": "# Notes\n\nSee [[Plan]]. Last.\n"}
    team.service.publish({f"content/team/{name}.md": text for name, text in theirs.items()})
    page = listed(visit, team)
    expect(row(page, "Notes.md").get_by_role("checkbox")).to_be_checked()
    expect(row(page, "Plan.md").get_by_role("checkbox")).to_be_disabled()

    for path, choice, texts in (("Plan.md", "Keep both", ["July", "June"]), ("Spare.md", "Keep mine", ["wanted"])):
        press(row(page, path), "Settle the clash")
        for text in texts:
            expect(dialog(page)).to_contain_text(text)
        assert "<<<<<<<" not in page.content()
        press(dialog(page), choice)
        press(dialog(page), "Accept the merge")
        expect(row(page, path).get_by_role("checkbox")).to_be_checked(timeout=PATIENCE_MS)
        expect(row(page, path).get_by_role("checkbox")).to_be_focused()

    press(page, "Publish selected")
    confirm(page)
    expect(page.get_by_text("Nothing to publish")).to_be_visible(timeout=PATIENCE_MS)
    assert ("July" in team.source("team/Plan.md"), "June" in team.source("team/Plan.md")) == (True, True)
    assert team.source("team/Spare.md") == ours["team/Spare.md"]
    merged = "# Notes\n\nFirst. See [[Plan]]. Last.\n"
    assert team.source("team/Notes.md") == (vault / "team/Notes.md").read_text() == merged


def test_public_files_are_marked_pictures_shown_and_one_left_out_is_warned_of(team, visit):
    team.service.publish({"content/Home.md": "![[logo.png]]\n", "content/logo.png": picture(100, "teal")})
    edits = {"Home.md": "![[logo.png]] Hello.\n", "logo.png": picture(120, "orange")}
    edits |= {"team/Plan.md": "![[图 1.png]]\n", "team/图 1.png": picture(140, "navy")}
    write(team.working_copy / "content", edits)
    team.service.publish({"content/logo.png": picture(110, "teal")})
    page = listed(visit, team)
    press(page, "Settle the clash")
    expect(dialog(page).locator("img")).to_have_count(2)
    assert widths(dialog(page)) == [120, 110]
    press(dialog(page), "Keep mine")
    press(dialog(page), "Accept the merge")
    expect(row(page, "logo.png").get_by_role("checkbox")).to_be_checked(timeout=PATIENCE_MS)
    assert [row(page, path).locator(".badge.public").count() for path in edits] == [1, 1, 0, 0]
    assert (widths(row(page, "logo.png")), widths(row(page, "图 1.png"))) == ([110, 120], [140])

    warning = row(page, "Plan.md").get_by_role("status")
    expect(warning).to_be_hidden()
    row(page, "图 1.png").get_by_role("checkbox").uncheck()
    expect(warning).to_contain_text("content/team/图 1.png")
    expect(row(page, "图 1.png").get_by_text("content/team/Plan.md needs this")).to_be_visible()
    press(page, "Publish selected")
    expect(dialog(page)).to_contain_text("content/team/Plan.md needs content/team/图 1.png", timeout=PATIENCE_MS)
    assert widths(dialog(page)) == [110, 120]
    with page.expect_response("**/working-copy?part=true"):
        press(dialog(page), "Cancel")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    press(warning, "Select these too")
    expect(row(page, "图 1.png").get_by_role("checkbox")).to_be_checked()
    expect(warning).to_be_hidden()


def test_a_rename_is_one_row_and_keeps_its_address(team, visit):
    write(team.working_copy / "content", {"Home.md": None, "Start.md": NOTES["Home.md"] + "Hello.\n"})
    page = listed(visit, team)
    expect(page.locator(".desk-list > li")).to_contain_text(["Renamed from content/Home.md"])
    expect(page.locator(".desk-list > li")).to_have_count(1)
    expect(page.locator(".desk-list .badges")).to_have_text("Renamed Public")
    press(page, "Publish selected")
    expect(dialog(page)).to_contain_text("Home.md", timeout=PATIENCE_MS)
    confirm(page, dialog(page).locator("footer .primary").inner_text())
    expect(page.get_by_text("Nothing to publish")).to_be_visible(timeout=PATIENCE_MS)
    page.goto(f"{DOCS}/Home.md")
    assert page.url.endswith(f"{DOCS}/Start.md")


def test_a_public_page_that_is_renamed_is_not_listed_as_becoming_public(team, visit):
    team.service.publish({"manifests/public-documents.json": {"version": 1, "documents": ["*.md"]}})
    write(team.working_copy / "content", {"Home.md": None, "Start.md": NOTES["Home.md"], "New.md": "Fresh"})
    expect(listed(visit, team).locator(".site-banner li")).to_have_text(["New.md"])


def test_a_draft_that_takes_an_edit_along_says_where_its_new_picture_waits(team, visit):
    save(team.editor, "team/Plan.md", NOTES["team/Plan.md"].replace("May", "June"))
    edits = {"team/Plan.md": NOTES["team/Plan.md"] + "\n![[new.png]]\n", "new.png": picture(50, "red")}
    write(team.working_copy / "content", edits)
    page = visit(team.editor, "/workspace/drafts")
    press(page.locator(".desk-list"), "Publish")
    link = dialog(page).get_by_role("link", name="Obsidian's changes")
    expect(link).to_have_attribute("href", PAGE, timeout=PATIENCE_MS)


def test_the_list_says_that_a_decision_cannot_be_reworded_and_lets_it_be_superseded(team, visit):
    vault = team.working_copy / "content"
    write(vault, {DECISION: NOTES[DECISION] + "Or not.\n"})
    page = listed(visit, team, locale="zh")
    expect(row(page, DECISION)).to_contain_text("这是生效中的决策")
    expect(page.get_by_role("button", name="发布所选")).to_be_disabled()

    superseded = NOTES[DECISION].replace("active", 'superseded\nsuperseded_by: "[[Use PostgreSQL]]"')
    write(vault, {DECISION: superseded, "decisions/Use PostgreSQL.md": "# Use PostgreSQL\n"})
    page = listed(visit, team)
    press(page, "Publish selected")
    confirm(page)
    expect(page.get_by_text("Nothing to publish")).to_be_visible(timeout=PATIENCE_MS)
    assert served_text(team.service.root, DECISION) == superseded

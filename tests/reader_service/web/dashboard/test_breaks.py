import pytest
from playwright.sync_api import expect

from tests.reader_service.web.dashboard.team import DOCS, PATIENCE_MS, Team, confirm, dialog, press, save

GUIDE = "# The guide\n\n## Setup\n\nRun it once.\n\n## 用法\n\n每天使用。 ^daily\n"
START = "# Start here\n\n[[Guide#Setup|how]] and [[Nowhere]]\n\n![[Guide#用法]]\n"
NOTES = {
    "Guide.md": GUIDE,
    "Start.md": START,
    "Tips.md": "# Tips & <tricks\n\n[[Guide#^daily]]\n",
    "HR/Pay.md": "# Salaries\n\n[[Guide#Setup]]\n",
}
ACCESS = {"version": 1, "areas": [{"name": "People", "documents": ["HR/**"], "read": ["hr"]}]}


@pytest.fixture
def team(serve, request):
    is_strict = getattr(request, "param", False)
    notes = {path: text.replace(" and [[Nowhere]]", "") if is_strict else text for path, text in NOTES.items()}
    config = f'[links]\nbroken = "{"error" if is_strict else "warn"}"\n'
    service = serve(notes, public={"documents": []}, config=config)
    service.publish({"manifests/access.json": ACCESS})
    return Team(service)


def test_a_deletion_names_the_readable_pages_whose_links_it_breaks(team, visit):
    page = visit(team.editor, f"{DOCS}/Guide.md", locale="zh")
    page.get_by_label("更多操作").click()
    press(page, "删除")
    press(dialog(page), "删除")
    pages = dialog(page).locator(".flow-breaks li")
    expect(pages.get_by_role("link")).to_have_text(["Start here", "Tips & <tricks"], timeout=PATIENCE_MS)
    expect(pages.first).to_contain_text("嵌入了“The guide”，而它将被删除。")
    assert not any(word in dialog(page).inner_text() for word in ("Nowhere", "Salaries", "Pay"))


@pytest.mark.parametrize("team", [True], indirect=True)
def test_a_writer_is_warned_and_the_reviewer_mends_the_links_with_a_tick(team, visit):
    save(team.writer, "Guide.md", GUIDE.replace("Setup", "First steps").replace("用法", "使用方法"))
    page = visit(team.writer, "/workspace/drafts")
    press(page, "Submit for review")
    expect(dialog(page)).to_contain_text("at the heading “Setup”, which is changing", timeout=PATIENCE_MS)
    expect(dialog(page).get_by_role("checkbox")).to_have_count(0)
    press(dialog(page), "Submit for review")
    expect(page.locator(".desk-list > li")).to_contain_text("In review")

    page = visit(team.reviewer, "/workspace/reviews")
    page.locator(".desk-list .listing-title").click()
    press(page, "Publish")
    expect(dialog(page)).to_contain_text("cannot be published until they are mended", timeout=PATIENCE_MS)
    expect(dialog(page).locator(".flow-problems")).to_have_count(0)
    dialog(page).get_by_label("“First steps”").check()
    expect(dialog(page)).to_contain_text("will be updated", timeout=PATIENCE_MS)
    expect(dialog(page).get_by_label("“First steps”")).to_be_focused()
    dialog(page).get_by_label("“使用方法”").check()
    confirm(page)
    page.wait_for_url("**/workspace/reviews")
    assert team.source("Start.md") == "# Start here\n\n[[Guide#First steps|how]]\n\n![[Guide#使用方法]]\n"
    assert (team.working_copy / "content/HR/Pay.md").read_text() == NOTES["HR/Pay.md"]


def test_without_the_tick_no_other_note_changes_and_old_faults_are_not_shown(team, visit):
    save(team.editor, "Guide.md", GUIDE.replace("Setup", "First steps").replace(" ^daily", ""))
    page = visit(team.editor, "/workspace/drafts")
    press(page, "Publish")
    expect(dialog(page)).to_contain_text("at the passage marked “^daily”", timeout=PATIENCE_MS)
    dialog(page).get_by_role("checkbox").check()
    expect(dialog(page).locator(".flow-files")).to_contain_text("Start.md", timeout=PATIENCE_MS)
    assert "Nowhere" not in dialog(page).inner_text()
    dialog(page).get_by_role("checkbox").uncheck()
    confirm(page)
    assert team.source("Start.md") == START

import pytest
from playwright.sync_api import expect

from tests.reader_service.publishing.web_writes import edit
from tests.reader_service.services import API, serving
from tests.reader_service.sync.remotes import PRIVATE, add_remote, push_as_colleague
from tests.reader_service.web.dashboard.team import NOTES, PATIENCE_MS, Team, dialog, press
from tests.workspaces import git, make_workspace

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


@pytest.fixture
def team(tmp_path, request):
    root = make_workspace(tmp_path / "ws", NOTES, public={"documents": ["Home.md"]})
    add_remote(root, getattr(request, "param", PRIVATE))
    with serving(root) as service:
        yield Team(service)


def accept(page, choice):
    dialog(page).get_by_role("button", name=choice, exact=True).click(timeout=PATIENCE_MS)
    press(dialog(page), "Accept the merge")


def test_clashes_with_the_remote_are_settled_on_the_sync_page(team, visit, tmp_path):
    remote = tmp_path / "remote.git"
    edit(team.editor, "team/Plan.md", "May", "June")
    edit(team.editor, "team/Spare.md", "Nobody", "Somebody")
    public = {"manifests/public-documents.json": {"version": 1, "documents": ["Home.md", "team/Plan.md"]}}
    theirs = {"content/team/Plan.md": "# Plan\n\nShip in July.\n", "content/team/Spare.md": None}
    push_as_colleague(remote, theirs | public | {"content/Home.md": "# Home\n\nHello.\n"})
    page = visit(team.reviewer, "/workspace/sync")
    press(page, "Sync now")
    expect(page.locator(".toast")).to_have_text("Clashes to settle: 2", timeout=PATIENCE_MS)
    expect(page.locator(".desk-status")).to_contain_text("Clashes wait to be settled.")
    assert team.source("Home.md") == "# Home\n\nHello.\n"

    press(page, "Settle content/team/Spare.md")
    dialog(page).get_by_role("button", name="Keep theirs").click(timeout=PATIENCE_MS)
    expect(dialog(page)).to_contain_text("This choice deletes the file")
    press(dialog(page), "Keep mine")
    expect(dialog(page)).not_to_contain_text("This choice deletes the file")
    press(dialog(page), "Accept the merge")
    expect(page.locator(".toast")).to_have_text("Settled. Clashes to settle: 1", timeout=PATIENCE_MS)

    press(page, "Settle content/team/Plan.md")
    expect(dialog(page)).to_contain_text("July", timeout=PATIENCE_MS)
    expect(dialog(page)).not_to_contain_text("<<<")
    push_as_colleague(remote, {"content/team/Plan.md": "# Plan\n\nShip in August.\n"})
    team.editor.post(f"{API}/sync")
    accept(page, "Keep mine")
    expect(dialog(page)).to_contain_text("has changed again", timeout=PATIENCE_MS)
    accept(page, "Keep theirs")
    dialog(page).get_by_role("button", name="Publish and make public").click(timeout=PATIENCE_MS)
    expect(page.locator(".desk-status")).to_contain_text("The last sync succeeded.", timeout=PATIENCE_MS)
    assert git(remote, "show", "main:content/team/Plan.md") == "# Plan\n\nShip in August."
    assert "Somebody" in git(remote, "show", "main:content/team/Spare.md")
    visit.errors[:] = [error for error in visit.errors if "409" not in error]


@pytest.mark.parametrize("team", ['remote = "origin"\npush_branch = "web"'], indirect=True, ids=["not private"])
def test_a_withheld_push_is_no_success_and_says_why(team, visit):
    edit(team.editor, "team/Plan.md", "May", "June")
    page = visit(team.reviewer, "/workspace/sync")
    press(page, "Sync now")
    expect(page.locator(".toast")).to_have_text("Not pushed: some of it is not public", timeout=PATIENCE_MS)
    expect(page.locator(".desk-status h2")).to_have_text("The push was withheld.")
    expect(page.locator(".desk-problems").first).to_contain_text("content/team/Plan.md")


@pytest.mark.parametrize("team", [PRIVATE.replace('"main"', '"web"')], indirect=True, ids=["reviewed"])
def test_the_page_tells_what_is_not_pushed_and_that_readers_miss_nothing(team, visit, tmp_path):
    page = visit(team.reviewer, "/workspace/sync")
    expect(page.locator(".desk-lead")).to_contain_text("the branch “web”")
    expect(page.locator(".desk-status")).not_to_contain_text("The next sync pushes")
    edit(team.editor, "team/Plan.md", "May", "June")
    page.reload()
    expect(page.locator(".desk-status")).to_contain_text("The next sync pushes")
    push_as_colleague(tmp_path / "remote.git", {"content/Review.md": "Fine."}, "web")
    press(page, "Sync now")
    expect(page.locator(".toast")).to_have_text("Synced, but the push failed", timeout=PATIENCE_MS)
    expect(page.locator(".desk-status h2")).to_have_text("The push failed.")
    expect(page.locator(".desk-problems")).to_contain_text("has commits that were not made here")
    expect(page.locator(".desk-problems")).not_to_contain_text("git")
    page.goto("/workspace/docs")
    expect(page.locator(".desk-notice:visible")).to_contain_text(["Readers are up to date"])

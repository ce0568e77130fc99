import pytest
from playwright.sync_api import expect

from tests.reader_service.drafts.company import NOTES, company
from tests.reader_service.web.dashboard.team import DOCS, Team, confirm, dialog, press
from tests.workspaces import write


@pytest.fixture
def team(tmp_path):
    with company(tmp_path) as service:
        yield Team(service)


def move(page, folder):
    dialog(page).get_by_label("Folder").fill(folder)
    press(dialog(page), "Continue")


def test_a_move_out_of_an_area_says_who_gains_the_note(team, visit):
    write(team.working_copy / "content", {"team/plain.md": None, "HR/plain.md": NOTES["team/plain.md"]})
    page = visit(team.service.inside, "/workspace/working-copy", locale="zh")
    expect(page.get_by_role("note")).to_contain_text("将无法再阅读：新区域未允许的所有人")
    page = visit(team.service.inside, f"{DOCS}/HR/leaving.md")
    page.get_by_label("More actions").click()
    press(page, "Rename or move")
    move(page, "team")
    expect(dialog(page)).to_contain_text("Area: People → noneWill gain access: everyone in the team")
    expect(dialog(page)).not_to_contain_text("public")
    confirm(page, "Publish and open up")
    page.wait_for_url(f"**{DOCS}/team/leaving.md")
    assert team.source("team/leaving.md") == NOTES["HR/leaving.md"]


def test_a_move_to_where_one_may_not_write_says_why(team, visit):
    page = visit(team.service.outside, f"{DOCS}/team/plain.md")
    page.get_by_label("More actions").click()
    press(page, "Rename or move")
    for folder, why in ("HR", "You cannot put a page at"), ("Policies", "You may read the area “Policies”"):
        move(page, folder)
        expect(dialog(page).get_by_role("alert")).to_contain_text(why)
    visit.errors.clear()

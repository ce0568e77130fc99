import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.reader_service.web.dashboard.team import DOCS, NOTES, confirm, dialog, opened, press, save

PLAN = f"{DOCS}/team/Plan.md"


def choose(page, action):
    page.get_by_label("More actions").click()
    press(page, action)


def test_a_new_page_takes_a_chinese_title_and_says_why_a_name_is_refused(team, visit):
    page = visit(team.writer, PLAN, locale="zh")
    press(page, "新建页面")
    for title, objection in ("Plan", "已存在"), ("为何?", "不能包含 ?"), ("  ", "请输入名称"):
        dialog(page).get_by_label("标题").fill(title)
        page.keyboard.press("Enter")
        expect(dialog(page).get_by_role("alert")).to_contain_text(objection)
    dialog(page).get_by_label("标题").fill("周报")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/workspace/edit/team/{quote('周报')}.md")
    assert opened(team.writer, "team/周报.md")["markdown"] == "# 周报\n"


def test_a_rename_is_published_with_the_links_to_the_page(team, visit):
    page = visit(team.editor, PLAN)
    choose(page, "Rename or move")
    dialog(page).get_by_label("Name", exact=True).fill("Roadmap")
    dialog(page).get_by_label("Folder").fill("plans/")
    press(dialog(page), "Continue")
    confirm(page)
    page.wait_for_url(f"**{DOCS}/plans/Roadmap.md")
    assert "[[Roadmap]]" in team.source("team/Notes.md")


def test_a_writers_deletion_goes_to_review(team, visit):
    page = visit(team.writer, f"{DOCS}/team/Spare.md")
    choose(page, "Delete")
    press(dialog(page), "Delete")
    press(dialog(page), "Submit for review")
    expect(page.locator(".desk-list > li")).to_contain_text(re.compile("Deletion.*In review", re.DOTALL))
    assert team.source("team/Spare.md")


def test_a_deleted_page_can_be_found_and_restored(team, visit):
    page = visit(team.editor, f"{DOCS}/team/Spare.md")
    choose(page, "Delete")
    press(dialog(page), "Delete")
    confirm(page)
    page.wait_for_url(f"**{DOCS}")
    assert team.source("team/Spare.md") is None
    page.get_by_label("Account").click()
    page.get_by_role("link", name="Deleted pages").click()
    page.get_by_role("link", name="Spare").click()
    press(page, "Restore")
    page.wait_for_url("**/workspace/edit/team/Spare.md")
    assert opened(team.editor, "team/Spare.md")["markdown"] == NOTES["team/Spare.md"]


def test_restoring_asks_before_it_replaces_a_draft(team, visit):
    team.service.publish({"content/team/Plan.md": "# Plan\n\nShip in June.\n"})
    save(team.writer, "team/Plan.md", "Mine\n")
    page = visit(team.writer, f"{PLAN}?view=versions")
    press(page, "Restore")
    press(dialog(page), "Cancel")
    assert opened(team.writer, "team/Plan.md")["markdown"] == "Mine\n"
    press(page, "Restore")
    press(dialog(page), "Replace the draft")
    page.wait_for_url("**/workspace/edit/team/Plan.md")
    assert opened(team.writer, "team/Plan.md")["markdown"] == NOTES["team/Plan.md"]

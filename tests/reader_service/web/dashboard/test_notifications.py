"""Watching a page, and the count of what waits, with no channel set up."""

import re

from playwright.sync_api import expect

from tests.reader_service.notifications.office import send_back, settle
from tests.reader_service.web.dashboard.team import DOCS, press, submit

PHONE = {"width": 390, "height": 800}


def test_a_reader_watches_a_page_and_is_led_to_its_change(team, visit):
    page = visit(team.reader, f"{DOCS}/team/Plan.md")
    page.set_viewport_size(PHONE)
    press(page, "Watch")
    expect(page.get_by_role("button", name="Watching")).to_be_visible()
    team.service.publish({"content/team/Plan.md": "# Plan\n\nShip in June.\n"})
    settle(team.service.database)

    page.goto(f"{DOCS}/Home.md")
    bell = page.get_by_role("link", name="Notifications 1")
    expect(bell).to_be_in_viewport(ratio=1)
    bell.click()
    page.get_by_role("link", name="What changed").click()
    expect(page.locator(".differences")).to_contain_text("June")
    expect(page.get_by_role("button", name="Watching")).to_be_visible()
    page.wait_for_load_state("networkidle")

    page.goto("/workspace/notifications")
    expect(page.get_by_text("Nothing is waiting for you.")).to_be_visible()
    page.get_by_label("A page that I watch changed").uncheck()
    expect(page.locator(".toast")).to_have_text("Saved")
    assert team.reader.get("/api/identity/notifications").json()["muted"] == ["watched"]
    press(page, "Stop watching")
    expect(page.get_by_text("None yet.")).to_be_visible()


def test_versions_and_the_audit_trail_write_a_time_alike(team, visit):
    page = visit(team.editor, f"{DOCS}/team/Plan.md?view=versions")
    local = re.compile(r"^\w{3} \d+, \d{4}, \d+:\d\d\s[AP]M$")
    expect(page.locator(".versions time").first).to_have_text(local)
    page.goto("/workspace/audit")
    expect(page.locator("#__list time").first).to_have_text(local)


def test_the_bell_counts_reviews_and_returned_drafts_and_leads_to_them(team, visit):
    for path in ("team/Plan.md", "team/Spare.md"):
        submit(team.writer, path, "Changed")
    submit(team.editor, "team/Notes.md", "Changed")
    send_back(team.reviewer, team.editor, "team/Notes.md", "Too short.")
    page = visit(team.editor, f"{DOCS}/Home.md")
    page.get_by_role("link", name="Notifications 3").click()
    expect(page.get_by_role("link", name="Drafts that await review 2")).to_be_visible()
    expect(page.get_by_text("The sync needs a publisher")).to_be_hidden()
    page.get_by_role("link", name="Drafts that were returned to you 1").click()
    expect(page.get_by_text("Too short.")).to_be_visible()
    page.wait_for_load_state()

from playwright.sync_api import expect

from tests.reader_service.services import API
from tests.reader_service.web.dashboard.team import PATIENCE_MS, dialog, press


def create(page, label):
    press(page, "New token")
    dialog(page).get_by_role("textbox").fill(label)
    press(dialog(page), "Create")
    return dialog(page).get_by_label("It is shown only this once.").input_value()


def test_a_reader_makes_a_token_sees_it_once_and_revokes_it(team, visit):
    page = visit(team.reader, "/workspace/tokens")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    secret = create(page, "Build <agent> " + "x" * 60)
    expect(dialog(page).locator("form")).to_have_css("display", "grid")
    press(dialog(page), "Copy and close")
    rows = page.locator(".desk-list > li")
    expect(rows).to_contain_text(["Build <agent>"], timeout=PATIENCE_MS)
    assert page.evaluate("navigator.clipboard.readText()") == secret
    agent = team.service.client(headers={"Authorization": f"Bearer {secret}"})
    assert agent.get(API).status_code == 200

    page.set_viewport_size({"width": 390, "height": 800})
    create(page, "Second")
    page.keyboard.press("Escape")
    expect(rows).to_contain_text(["Last used", "Never used"], timeout=PATIENCE_MS)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    press(rows.first, "Revoke")
    press(dialog(page), "Revoke")
    expect(rows).to_have_count(1, timeout=PATIENCE_MS)
    assert agent.get(API).status_code == 401
    page.context.close()

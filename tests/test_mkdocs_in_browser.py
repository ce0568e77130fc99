"""Tabs and annotations in Chromium, under the reader's content policy."""

import pytest
from playwright.sync_api import expect

from site_builder.outputs.note_style import BUNDLES
from tests.reader_service.services import serving
from tests.reader_service.web.reading.test_browser import sign_in
from tests.servers import give_up
from tests.workspaces import make_workspace, pressmark

TABS = """=== "One"
    ```python
    a = 1  # (1)!
    ```

    1. Explained.

=== "Two"
    ??? note
        ## Deep

    ```mermaid
    graph LR
    A --> B
    ```
"""
NOTES = {"Tabs.md": "[Go](#deep)\n\n" + TABS, "Twice.md": "![[Tabs]]\n\n![[Tabs]]"}


@pytest.mark.one_database
def test_tabs_are_linked_remembered_and_opened_by_a_link(tmp_path, browser):
    if not (BUNDLES / "mkdocs.js").is_file():
        give_up("Pressmark was installed without Node.js.")
    root = make_workspace(tmp_path, NOTES, config="[markdown]\nmkdocs = true\n")
    assert pressmark(root, "build").returncode == 0
    with serving(root) as service, browser.new_context(locale="en") as context:
        service.user("ada", "read")
        page, faults = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        sign_in(page, f"{service.url}/workspace/docs/Tabs.md")
        page.get_by_role("button", name="(1)").click()
        expect(page.get_by_text("Explained.")).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Go", exact=True).click()
        expect(page.locator("#deep")).to_be_visible()
        expect(page.locator(".diagram-figure svg").first).to_be_visible()
        expect(page.locator("pre.diagram")).to_be_hidden()

        page.goto(f"{service.url}/workspace/docs/Twice.md")
        expect(page.locator("label.tabbed-selected")).to_have_text(["One", "One"])
        page.get_by_role("radio", name="One").last.focus()
        page.keyboard.press("ArrowRight")
        expect(page.locator("label.tabbed-selected")).to_have_text(["Two", "Two"])
        page.goto(f"{service.url}/workspace/docs/Tabs.md")
        expect(page.get_by_role("radio", name="Two")).to_be_checked()
    assert faults == []

    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((root / "site/Twice/index.html").as_uri())
        page.locator("label", has_text="Two").last.click()
        assert [block.is_visible() for block in page.locator(".tabbed-block").all()] == [True, False, False, True]

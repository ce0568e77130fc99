"""A person at the editor, in a browser of their own."""

import base64
import re
from urllib.parse import quote
from uuid import uuid4

from playwright.sync_api import expect

from site_builder.workspace import WORKING_COPY_FOLDER
from tests.reader_service.services import API, PASSWORD

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PLAN = "# Plan\n\nFirst __step__.\n\nA middle.\n\nLast step.\n"
NOTES = {
    "Home.md": "# Home\n\nWelcome.\n",
    "Plan.md": PLAN,
    "Rule.md": "---\ntype: decision\nstatus: active\n---\nUse tabs.\n",
}
_PASTE = """(bytes) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


class Writer:
    def __init__(self, context, name):
        self.context, self.name, self.page = context, name, context.new_page()
        self.surface, self.dialog = self.page.locator(".editor-surface"), self.page.locator("dialog[open]")
        self.notices = self.page.locator(".editor-notices")

    def other_tab(self):
        return Writer(self.context, self.name)

    def edit(self, path):
        self.page.goto(f"/workspace/edit/{quote(path)}")
        expect(self.page.locator(".editor-status")).to_have_attribute("data-state", re.compile("."))
        return self

    def type_after(self, words, text):
        """At the end of the line that has these words."""
        area = self.page.locator(".editor-textarea")
        if area.count():
            area.focus()
            area.evaluate("(area, words) => area.setSelectionRange(...Array(2).fill(area.value.indexOf(words)))", words)
        else:
            self.surface.get_by_text(words).click()
        self.page.keyboard.press("End")
        self.page.keyboard.type(text)

    def retype(self, word, text):
        """In place of the word that ends a line, before its full stop."""
        self.type_after(word, "")
        for _ in f"{word}.":
            self.page.keyboard.press("Backspace")
        self.page.keyboard.type(f"{text}.")

    def save(self):
        self.page.keyboard.press("Control+s")
        self.sees("saved")

    def look(self):
        """Comes back to the tab."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def paste_picture(self):
        self.page.evaluate(_PASTE, list(PICTURE))

    def press(self, name):
        within = self.dialog if self.dialog.count() else self.page
        within.get_by_role("button", name=name, exact=True).last.click()

    def sees(self, state):
        expect(self.page.locator(".editor-status")).to_have_attribute("data-state", state, timeout=30_000)

    def is_asked(self, title):
        expect(self.dialog.get_by_role("heading", name=title).first).to_be_visible(timeout=30_000)

    def confirm(self):
        self.press("Publish…")
        self.is_asked("Publish these changes?")

    def publish(self):
        self.confirm()
        self.press("Publish")
        self.sees("published")

    def sign_in_again(self, password=PASSWORD):
        self.is_asked("Sign in again")
        self.dialog.get_by_label("Password").fill(password)
        self.press("Sign in")

    def sign_out(self):
        self.page.get_by_label("Account").click()
        self.page.locator("[data-sign-out]").click()

    def draft(self, path):
        return self.context.request.get(f"{API}/draft/start", params={"path": path}).json()

    def call(self, method, route, **data):
        """From another device."""
        headers = {"X-CSRF-Token": self.context.request.get("/api/identity/session").json()["csrf_token"]}
        answer = self.context.request.fetch(f"{API}/{route}", method=method, headers=headers, data=data or None)
        assert answer.ok, answer.text()

    def saves_elsewhere(self, path, markdown, **fields):
        known = {key: value for key, value in self.draft(path).items() if key in ("draft_revision", "source_sha256")}
        self.call("PUT", "draft", operation_id=str(uuid4()), path=path, markdown=markdown, **known | fields)

    def copies(self):
        return self.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('unsaved'))")


def working_copy(service):
    return service.workspace.state / WORKING_COPY_FOLDER


def published(service, path):
    return (working_copy(service) / "content" / path).read_text("utf-8")

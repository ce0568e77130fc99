"""A small vault, and a user of each kind."""

from functools import cached_property
from uuid import uuid4

from playwright.sync_api import expect

from tests.reader_service.services import API

DOCS = "/workspace/docs"
NOTES = {
    "Home.md": "# Home\n\nWelcome.\n",
    "team/Plan.md": "# Plan\n\nShip in May.\n",
    "team/Notes.md": "# Notes\n\nSee [[Plan]].\n",
    "team/Spare.md": "# Spare\n\nNobody links here.\n",
    "decisions/Use SQLite.md": "---\ntype: decision\nstatus: active\n---\n# Use SQLite\n",
}
PATIENCE_MS = 30_000


class Team:
    def __init__(self, service):
        self.service = service
        self.working_copy = service.workspace.state / "source"

    @cached_property
    def reader(self):
        return self.service.user("reader", "read")

    @cached_property
    def writer(self):
        return self.service.user("writer", "read", "write")

    @cached_property
    def reviewer(self):
        return self.service.user("reviewer", "read", "publish")

    @cached_property
    def editor(self):
        return self.service.user("editor", "read", "write", "publish")

    def source(self, path):
        """As it is published, or None."""
        answer = self.reader.get(f"{API}/raw", params={"path": path})
        return answer.text if answer.is_success else None


def write(user, route, method="POST", /, **fields):
    answer = user.request(method, f"{API}/{route}", json={"operation_id": str(uuid4()), **fields})
    assert answer.is_success, answer.text
    return answer.json()


def opened(user, path):
    return user.get(f"{API}/draft/start", params={"path": path}).json()


def save(user, path, markdown):
    seen = {name: opened(user, path)[name] for name in ("source_sha256", "draft_revision")}
    return write(user, "draft", "PUT", path=path, markdown=markdown, **seen)


def submit(user, path, markdown, note=""):
    revision = save(user, path, markdown)["draft_revision"]
    return write(user, "draft/submit", path=path, draft_revision=revision, note=note)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def dialog(page):
    return page.locator("dialog[open]")


def confirm(page, label="Publish"):
    """Goes through the steps of publishing, to their end."""
    press(dialog(page), label)
    expect(dialog(page).get_by_role("heading")).to_have_text("Published", timeout=PATIENCE_MS)
    page.keyboard.press("Escape")

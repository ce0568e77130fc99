"""In a browser: the banner on an old citation, and who wrote each version."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from reader_service.sync.run import sync
from tests.reader_service.services import serving
from tests.reader_service.web.dashboard.team import DOCS, submit
from tests.reader_service.web.dashboard.team import write as post
from tests.workspaces import git, make_workspace, pressmark, write

pytestmark = pytest.mark.slow

FILLER = "\n\n".join(f"Line {number} of the rest." for number in range(30))


def plan(*parts):
    return "\n\n".join(("# Plan", FILLER, *parts, "## Rest", FILLER)) + "\n"


KEPT, PASSAGE = "## Kept\n\nThis stays as it is.", "A passage that stays. ^stays"
NOTES = {
    "Plan.md": plan(
        KEPT,
        "## 风险\n\n我们周二发布。",
        "## Owner\n\nAda",
        "## Dropped\n\nA walrus was to come.",
        "## Taken\n\nThis goes to another note.",
        "## Blocks",
        PASSAGE,
        "The budget is ten. ^budget",
    ),
    "Moved.md": "# Moved\n\n## Part\n\nThe same words under another name.\n",
    "Gone.md": "# Gone\n\n## Part\n\nNothing of it is left.\n",
    "Old rule.md": "# Old rule\n\n## Part\n\nUse tabs.\n",
}
REVISED = {
    "Plan.md": plan(
        KEPT, "## 风险\n\n我们周四发布。", "## Lead <b\n\nAda", "## Blocks", PASSAGE, "The budget is six. ^budget"
    ),
    "Other.md": "# Other\n\n## Taken\n\nThis goes to another note.\n",
    "Moved.md": None,
    "team/New name.md": NOTES["Moved.md"],
    "Gone.md": None,
    "Old rule.md": f"---\nstatus: superseded\nsuperseded_by: [New rule]\n---\n{NOTES['Old rule.md']}",
    "New rule.md": "# New rule\n\nSpaces, from now on.\n",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("past") / "ws", NOTES)) as service:
        service.first = service.snapshot_id
        write(service.root / "content", REVISED)
        git(service.root, "add", "-A")
        git(service.root, "commit", "-q", "--author=Grace <g@example.org>", "-m", "Move <b>the</b> launch\n\nIt rains.")
        sync(service.workspace)
        service.ada = service.user("ada", "read", "publish")
        yield service


@pytest.fixture(scope="module")
def page(browser, service):
    context, errors = browser.new_context(base_url=service.url, locale="en"), []
    context.add_cookies([{"name": n, "value": v, "url": service.url} for n, v in service.ada.cookies.items()])
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda failure: errors.append(str(failure.error)))
    yield context.new_page()
    context.close()
    assert errors == []


def cite(page, service, place):
    path, _, anchor = place.partition("#")
    page.goto(f"{DOCS}/{quote(path)}?snapshot={service.first}#{quote(anchor)}")
    return page.locator(".old-snapshot")


@pytest.mark.parametrize(
    ("place", "says", "leads_to"),
    [
        ("Plan.md#kept", "This section is unchanged.", "/Plan.md#kept"),
        ("Plan.md#风险", "This section has been edited", "/Plan.md#风险"),
        ("Plan.md#owner", "renamed to “Lead <b”. Its text is the same.", "/Plan.md#lead-b"),
        ("Plan.md#dropped", "This section has been deleted.", "/Plan.md"),
        ("Plan.md#taken", "It has moved to the page “Other”.", "/Other.md#taken"),
        ("Plan.md#^stays", "This passage is unchanged.", "/Plan.md#^stays"),
        ("Plan.md#^budget", "This passage has been edited", "/Plan.md#^budget"),
        ("Plan.md#unknown", "This page has been edited", "/Plan.md#unknown"),
        ("Moved.md#part", "section is unchanged. The page has moved to “team/New name”.", "/team/New name.md#part"),
        ("Old rule.md#part", "This page has been superseded", "/New rule.md"),
        ("Gone.md#part", "has no current version", ""),
    ],
)
def test_the_banner_says_what_became_of_the_cited_place_and_leads_there(page, service, place, says, leads_to):
    banner = cite(page, service, place)
    expect(banner).to_contain_text(says)
    href = banner.locator("a").first.evaluate("link => decodeURIComponent(link.href)")
    assert href == service.url + DOCS + leads_to


@pytest.mark.parametrize("width", [1400, 390])
def test_the_banner_is_in_sight_just_above_the_cited_place(page, service, width):
    page.set_viewport_size({"width": width, "height": 700})
    page.goto("about:blank")
    for anchor, says in (("owner", "renamed"), ("kept", "unchanged"), ("^budget", "edited")):
        expect(cite(page, service, f"Plan.md#{anchor}")).to_contain_text(re.compile(f"(section|passage).*{says}"))
        page.wait_for_function(
            """() => {
              const [header, banner, place] = [".md-header", ".old-snapshot", ":target"].map(
                (selector) => document.querySelector(selector).getBoundingClientRect());
              const gap = place.top - banner.bottom;
              return scrollY > 500 && Math.abs(banner.top - header.bottom) < 2 && gap >= 0 && gap < 40;
            }"""
        )


def test_what_changed_shows_the_cited_section_alone(page, service):
    expect(cite(page, service, "Plan.md#dropped")).to_contain_text("section has been deleted")
    with page.expect_navigation():
        page.get_by_role("link", name="See what changed").click()
    expect(page.locator(".differences")).to_contain_text("A walrus was to come.")
    expect(page.locator(".differences")).not_to_contain_text("budget")
    expect(page.locator(".old-snapshot")).to_contain_text("section has been deleted")


def test_versions_and_the_trail_show_commits_notes_and_rollbacks(page, service):
    draft = submit(service.user("bo", "read", "write"), "Plan.md", "# Plan\n\nShort.\n", "Too long before")
    chosen = {"path": "Plan.md", "draft_revision": draft["draft_revision"], "user": service.accounts.named("bo").id}
    post(service.ada, "publish", drafts=[chosen], message="Shorten")
    newest = service.snapshot_id
    assert pressmark(service.root, "snapshot", "rollback", service.first).returncode == 0
    page.goto(f"{DOCS}/Other.md?snapshot={newest}")
    expect(page.locator(".old-snapshot")).to_contain_text("rolled back to an earlier one, which does not have this")
    assert pressmark(service.root, "snapshot", "release").returncode == 0
    wanted = [
        "Rollback released",
        "Rolled back",
        "Shorten.*bo.*Too long before",
        "Move <b>the</b> launch.*rains.*Grace",
    ]
    for url, rows in ((f"{DOCS}/Plan.md?view=versions", ".versions > li"), ("/workspace/audit", ".desk-list > li")):
        page.goto(url)
        expect(page.locator(rows)).to_contain_text([re.compile(each, re.DOTALL) for each in wanted])

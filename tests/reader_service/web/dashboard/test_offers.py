import re

import pytest

from tests.reader_service.web.dashboard.team import DOCS, save
from tests.workspaces import pressmark

pytestmark = pytest.mark.slow

PLAN = f"{DOCS}/team/Plan.md"


def offers(client, url):
    html = client.get(url, headers={"Accept": "text/html"}).text
    return {*re.findall(r'data-change="(\w+)"', html), *re.findall(r'href="/workspace/(?!docs)([\w-]+)', html)}


def test_each_visitor_is_offered_only_what_they_may_do_whoever_came_first(team):
    writing = {"edit", "rename", "delete", "create", "drafts", "deleted"}
    publishing = {"reviews", "working-copy", "sync", "audit", "shares"}
    reading = {"notifications", "tokens", "password"}
    assert offers(team.editor, PLAN) == reading | writing | publishing
    assert offers(team.reader, PLAN) == reading
    assert offers(team.service.agent("editor"), PLAN) == set()
    assert offers(team.writer, PLAN) == reading | writing
    assert offers(team.reviewer, PLAN) == reading | publishing


def test_a_decision_in_force_and_an_old_snapshot_offer_something_else_than_edit(team):
    changes = {"edit", "delete", "supersede", "restore"}
    assert offers(team.writer, f"{DOCS}/decisions/Use SQLite.md") & changes == {"supersede"}
    cited = f"{PLAN}?snapshot={team.service.snapshot_id}"
    assert offers(team.writer, cited) & changes == {"edit", "delete"}
    team.service.publish({"content/team/Plan.md": "Later\n"})
    assert offers(team.writer, cited) & changes == {"restore"}


def test_the_workspace_and_a_folder_lead_to_the_catalogue(team):
    assert team.reader.get("/workspace").headers["location"] == DOCS
    assert team.reader.get(f"{DOCS}/team/").headers["location"] == f"{DOCS}?folder=team"


def test_a_deleted_note_is_listed_until_it_is_withdrawn(team):
    team.service.publish({"content/team/Spare.md": None})
    assert "team/Spare.md" in team.writer.get("/workspace/deleted").text
    assert 'data-change="restore"' in team.writer.get(f"{DOCS}/team/Spare.md?view=versions", follow_redirects=True).text
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["team/Spare.md"]}
    team.service.publish({"manifests/internal-documents.json": manifest})
    for url in "/workspace/deleted", "/workspace/deleted?path=team/Spare.md":
        assert "Spare" not in team.writer.get(url).text


def test_a_draft_says_that_its_source_has_moved(team):
    save(team.writer, "team/Plan.md", "Mine\n")
    team.service.publish({"content/team/Plan.md": "Theirs\n"})
    assert "has changed since this draft began" in team.writer.get("/workspace/drafts").text


def test_only_publishers_are_told_that_publishing_is_held(team):
    first = team.service.snapshot_id
    team.service.publish({"content/team/Plan.md": "Later\n"})
    assert pressmark(team.service.root, "snapshot", "rollback", first).returncode == 0
    assert team.reviewer.get("/workspace/attention").json()["held"]
    assert "pressmark snapshot release" in team.reviewer.get("/workspace/sync").text
    assert not team.writer.get("/workspace/attention").json()["held"]

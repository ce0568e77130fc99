import json
from hashlib import sha256

import pytest

from reader_service.drafts.model import Upload
from reader_service.errors import ServiceError
from tests.reader_service.changes.plans import INTERNAL, NOTHING, STRICT, build, draft, plan, renaming
from tests.workspaces import commit, make_workspace

pytestmark = pytest.mark.one_database

DECISION = "---\ntype: decision\nstatus: active\n---\nText\n"
NOTES = {
    "a.md": "A",
    "open.md": "Open",
    "unlisted.md": "walrus",
    "decision.md": DECISION,
    "pointer.md": "---\ntype: pointer\nsource: ../README.md\n---\n",
    "twin.md": "---\ntype: pointer\nsource: ../README.md\n---\n",
    "side door.md": "---\ntype: pointer\nsource: decision.md\n---\n",
    "../README.md": "Read me",
    "team/b.md": "B",
    "team/private/c.md": "C",
    "team/old.png": b"old",
    ".gitignore": "scratch/\n",
}
LISTED = ["a.md", "decision.md", "pointer.md", "twin.md", "side door.md", "team/**/*.md"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    internal = {
        "documents": LISTED,
        "exclude": ["team/private"],
        "attachments": ["team/*.png"],
        "sources": ["README.md", "content/decision.md"],
    }
    root = make_workspace(tmp_path_factory.mktemp("plan"), NOTES, {"documents": ["open.md"]}, internal, STRICT)
    (root / "content/linked").symlink_to("team")
    (root / "content/team/link.md").symlink_to("../a.md")
    commit(root)
    return root


def refusal(root, *drafts, **options):
    with pytest.raises(ServiceError) as raised:
        plan(root, *drafts, **options)
    return raised.value


def upload(path, data, user_id="writer"):
    return {Upload(user_id, path, sha256(data).hexdigest(), len(data)): lambda: data}


@pytest.mark.parametrize(
    ("path", "file"), [("a.md", "content/a.md"), ("pointer.md", "README.md"), ("team/link.md", "content/a.md")]
)
def test_an_edit_writes_the_file_that_holds_the_text_and_no_other(root, path, file):
    assert plan(root, draft(path, "New")).edits == {file: b"New"}


def test_a_new_note_gets_a_manifest_line_only_if_it_needs_one(root):
    assert json.loads(plan(root, draft("new.md")).edits[INTERNAL])["documents"] == [*LISTED, "new.md"]
    assert INTERNAL not in plan(root, draft("team/new.md")).edits
    assert INTERNAL not in plan(root, draft("new.md", "---\ndraft: true\n---\n")).edits


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("unlisted.md", "not published"),
        ("Unlisted.md", "letter case"),
        ("team/private/new.md", "excluded"),
        ("scratch/new.md", "ignored by git"),
        ("linked/new.md", "symbolic link"),
    ],
)
def test_a_draft_cannot_write_outside_the_manifests(root, path, cause):
    assert cause in refusal(root, draft(path, "Mine")).message


def test_a_draft_that_calls_itself_a_pointer_writes_only_itself(root):
    text = "---\ntype: pointer\nsource: ../pressmark.toml\n---\n"
    assert set(plan(root, draft("team/b.md", text)).edits) == {"content/team/b.md"}


def test_the_config_is_not_edited_even_through_a_pointer_that_may_show_it(tmp_path):
    notes = {"config.md": "---\ntype: pointer\nsource: ../pressmark.toml\n---\n", "a.md": ""}
    root = make_workspace(tmp_path, notes, NOTHING, {"documents": ["*.md"], "sources": ["*.toml"]}, "# See [[a]]")
    assert "never edits" in refusal(root, draft("config.md", "x = 1")).message
    assert set(plan(root, renaming(root, "a.md", "b.md")).edits) == {"content/a.md", "content/b.md", INTERNAL}


def test_deleting_a_pointer_page_takes_its_line_and_leaves_its_source(root):
    edits = plan(root, draft("pointer.md", deletes=True)).edits
    assert set(edits) == {"content/pointer.md", INTERNAL}
    assert "pointer.md" not in build(root, edits).internal.documents


@pytest.mark.parametrize(
    "attempt", [draft("decision.md", "New"), draft("decision.md", deletes=True), draft("side door.md", "New")]
)
def test_a_decision_in_force_is_neither_overwritten_nor_deleted(root, attempt):
    assert refusal(root, attempt).code == "decision_in_force"


def test_a_decision_in_force_can_be_renamed(root):
    edits = plan(root, renaming(root, "decision.md", "team/ruling.md")).edits
    assert edits["content/team/ruling.md"] == DECISION.encode()
    assert build(root, edits).internal.documents["side door.md"].source_path == "content/team/ruling.md"


def test_drafts_that_would_write_one_file_are_refused(root):
    assert "same file" in refusal(root, draft("pointer.md", "One"), draft("twin.md", "Two")).message
    assert "letter case" in refusal(root, draft("new.md"), draft("New.md")).message


def test_only_the_authors_uploads_that_a_note_uses_go_out(root):
    uploads = upload("used.png", b"1") | upload("hidden.png", b"2") | upload("theirs.png", b"3", "other")
    planned = plan(root, draft("team/b.md", "![[used.png]] %% ![[hidden.png]] %% `![[hidden.png]]`"), uploads=uploads)
    assert [found.path for found in planned.uploads] == ["used.png"]
    assert set(build(root, planned.edits).internal.attachments) == {"used.png"}
    assert plan(root, draft("a.md", "![[theirs.png]]"), uploads=uploads).uploads == []


def test_an_upload_that_only_a_property_links_to_goes_out(root):
    using = draft("a.md", '---\ncover: "[[cover.png]]"\nfiles:\n  - "[plan](plan.png)"\n---\n')
    planned = plan(root, using, uploads=upload("cover.png", b"1") | upload("plan.png", b"2"))
    assert [found.path for found in planned.uploads] == ["cover.png", "plan.png"]
    assert {"cover.png", "plan.png"} <= build(root, planned.edits).internal.attachments.keys()


def test_an_upload_never_replaces_a_different_file(root):
    using = draft("a.md", "![[old.png]]")
    assert "different file" in refusal(root, using, uploads=upload("team/old.png", b"new")).message
    assert set(plan(root, using, uploads=upload("team/old.png", b"old")).edits) == {"content/a.md"}

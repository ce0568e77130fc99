"""Each kind of draft, from its route to the commit, the working copy and the reader."""

from uuid import uuid4

import pytest

from tests.reader_service.drafts.writing import act, get, id_of, refusal, save
from tests.reader_service.publishing.authors import GRANTS
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import commit, git, make_workspace, pressmark, write

pytestmark = pytest.mark.slow

PNG = b"\x89PNG\r\n\x1a\n picture"
DECISION = "---\r\ntype: decision\r\nstatus: active\r\n---\r\nUse tabs.\r\n"
NOTES = {
    "a.md": "\ufeffSee [[b]].\r\n",
    "b.md": "\ufeff中文\r\n".encode("utf-16-le"),
    "tabs.md": DECISION,
    "pointer.md": "---\ntype: pointer\nsource: ../README.md\n---\n",
}
MANIFEST = "manifests/internal-documents.json"


@pytest.fixture(params=[".", "docs"], ids=["at the root", "in a sub-folder"])
def service(tmp_path, request):
    repository = tmp_path / "repository"
    root = repository / request.param
    write(root, {"README.md": "Read me.\n", "secret.md": "walrus\n"})
    make_workspace(root, NOTES, public={}, internal={"documents": list(NOTES), "sources": ["README.md"]})
    if root != repository:
        (root / ".git").rename(repository / ".git")
        commit(repository)
    with serving(root) as running:
        running.copy = root / COPY / request.param
        yield running


@pytest.fixture
def ann(service):
    return service.user("ann", *GRANTS)


def publish(client, *saved, **more):
    drafts = [{name: answer.json()[name] for name in ("path", "draft_revision")} | more for answer in saved]
    return client.post(f"{API}/publish", json={"operation_id": str(uuid4()), "drafts": drafts})


def changed(service, answer):
    """The files of the commit, once the working copy is seen to agree with it."""
    assert answer.status_code == 200, answer.text
    assert git(service.copy, "status", "--porcelain") == ""
    return git(service.copy, "show", "--name-only", "--no-renames", "--relative", "--format=").splitlines()


def test_a_note_is_edited_renamed_deleted_and_restored_in_its_own_encoding(service, ann):
    first = service.snapshot_id
    save(ann, "b.md", "改\n")
    revision = get(ann, "draft", "b.md").json()["draft_revision"]
    renamed = publish(ann, act(ann, "draft/rename", "b.md", revision, new_path="new/c.md"))
    assert changed(service, renamed) == ["content/a.md", "content/b.md", "content/new/c.md", MANIFEST]
    assert get(ann, "raw", "a.md").content == "\ufeffSee [[c]].\r\n".encode()
    assert (service.copy / "content/new/c.md").read_bytes() == "\ufeff改\r\n".encode("utf-16-le")

    assert changed(service, publish(ann, act(ann, "draft/delete", "new/c.md"))) == ["content/new/c.md", MANIFEST]
    assert changed(service, publish(ann, act(ann, "draft/restore", "b.md", snapshot=first))) == [
        "content/b.md",
        MANIFEST,
    ]
    assert get(ann, "raw", "b.md").content == NOTES["b.md"]


def test_a_decision_is_not_overwritten_but_superseded(service, ann):
    assert refusal(publish(ann, save(ann, "tabs.md", "Use spaces."))) == (409, "decision_in_force")
    successor = act(
        ann, "draft/supersede", "tabs.md", new_path="spaces.md", markdown=DECISION.replace("tabs", "spaces")
    )
    assert changed(service, publish(ann, successor)) == ["content/spaces.md", "content/tabs.md", MANIFEST]
    assert get(ann, "document", "tabs.md").json()["details"]["superseded_by"] == ["spaces.md"]
    assert get(ann, "draft", "tabs.md").json()["markdown"] == "Use spaces."


def test_a_pointer_page_edits_its_source_and_a_draft_cannot_point_at_another_file(service, ann):
    assert changed(service, publish(ann, save(ann, "pointer.md", "Read on.\n"))) == ["README.md"]
    text = NOTES["pointer.md"].replace("README", "secret")
    refused = publish(ann, save(ann, "peek.md", text))
    assert refusal(refused) == (422, "validation_failed")
    assert "walrus" not in refused.text + ann.post(f"{API}/preview", json={"path": "peek.md", "markdown": text}).text


def test_a_reviewed_note_goes_out_with_its_writers_upload(service, ann):
    bob = service.user("bob", "read", "write")
    upload = bob.post(f"{API}/upload", params={"name": "图.png", "path": "new.md"}, content=PNG).json()
    revision = save(bob, "new.md", upload["embed"]).json()["draft_revision"]
    assert len(changed(service, publish(ann, act(bob, "draft/submit", "new.md", revision), user=id_of(bob)))) == 3
    assert git(service.copy, "show", "-s", "--format=%an %cn") == "bob ann"
    assert ann.get(f"{API}/attachment", params={"id": upload["id"]}).content == PNG


def test_an_obsidian_edit_to_a_file_that_a_rename_rewrites_is_kept_and_reverts_nothing(service, ann):
    write(service.copy, {"content/a.md": NOTES["a.md"] + "\r\n\r\nMore.\r\n"})
    assert publish(ann, act(ann, "draft/rename", "b.md", new_path="c.md")).status_code == 200
    assert "source_conflict" in pressmark(service.root, "publish").stderr
    pressmark(service.root, "publish", "--merge")
    text = (service.copy / "content/a.md").read_text("utf-8")
    assert "[[c]]" in text
    assert "More." in text


def test_a_rename_does_not_take_the_path_of_a_note_that_obsidian_has_just_made(service, ann):
    write(service.copy, {"content/c.md": ""})
    assert refusal(publish(ann, act(ann, "draft/rename", "b.md", new_path="c.md"))) == (422, "invalid")
    assert get(ann, "draft", "b.md").json()["renamed_to"] == "c.md"

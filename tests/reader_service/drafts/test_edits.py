import pytest

from tests.reader_service.drafts.writing import act, digest, get, refusal, save

pytestmark = pytest.mark.slow

DECISION = "---\ntype: decision\nstatus: active\n---\nUse tea.\n"
NOTES = {"a.md": "one\n", "b.md": "two\n", "d.md": DECISION}


@pytest.fixture
def service(serve):
    return serve(NOTES)


@pytest.fixture
def ann(service):
    return service.user("ann", "read", "write")


def changed(answer):
    lines = [line for hunk in answer.json()["hunks"] for line in hunk["lines"] if line["kind"] != "same"]
    return [(line["kind"], "".join(span["text"] for span in line["spans"])) for line in lines]


def test_a_deletion_keeps_the_edits_and_a_save_undoes_it(ann):
    save(ann, "a.md", "edited\n")
    assert changed(get(ann, "draft/differences", "a.md")) == [("removed", "one"), ("added", "edited")]
    assert refusal(act(ann, "draft/delete", "a.md")) == (409, "draft_conflict")
    assert act(ann, "draft/delete", "a.md", 1).json()["action"] == "delete"
    assert changed(get(ann, "draft/differences", "a.md")) == [("removed", "one")]
    assert get(ann, "draft", "a.md").json()["markdown"] == "edited\n"
    assert save(ann, "a.md", "back\n").json()["action"] == "edit"
    assert act(ann, "draft/delete", "d.md").json()["decision_in_force"]
    assert act(ann, "draft/delete", "missing.md").status_code == 404


def test_a_rename_keeps_the_edits_outlasts_a_save_and_can_be_undone(ann):
    save(ann, "a.md", "edited\n")
    for taken in "b.md", "B.md", "../c.md":
        assert refusal(act(ann, "draft/rename", "a.md", 1, new_path=taken)) == (422, "invalid")
    assert act(ann, "draft/rename", "a.md", 1, new_path="A.md").json()["action"] == "rename"
    assert get(ann, "draft", "a.md").json()["markdown"] == "edited\n"
    assert save(ann, "a.md", "more\n").json()["renamed_to"] == "A.md"
    assert act(ann, "draft/rename", "a.md", 3, new_path="a.md").json()["action"] == "edit"


def test_renaming_an_unpublished_note_moves_its_draft_but_never_onto_another(ann):
    save(ann, "new.md", "words")
    save(ann, "other.md", "others")
    assert refusal(act(ann, "draft/rename", "new.md", 1, new_path="other.md")) == (422, "invalid")
    assert act(ann, "draft/rename", "new.md", 1, new_path="新.md").json()["action"] == "create"
    assert get(ann, "draft", "新.md").json()["markdown"] == "words"
    assert get(ann, "draft", "new.md").status_code == 404


def test_an_old_version_is_loaded_against_the_current_source_even_of_a_deleted_note(service, ann):
    old = service.snapshot_id
    (service.root / "content/b.md").unlink()
    service.publish({"content/a.md": "later\n"})
    save(ann, "a.md", "open")
    assert refusal(act(ann, "draft/restore", "a.md", snapshot=old)) == (409, "draft_conflict")
    assert act(ann, "draft/restore", "a.md", 1, snapshot=old).json()["source_sha256"] == digest("later\n")
    assert act(ann, "draft/restore", "b.md", snapshot=old).json()["action"] == "create"
    assert [get(ann, "draft", path).json()["markdown"] for path in ("a.md", "b.md")] == ["one\n", "two\n"]
    assert act(ann, "draft/restore", "d.md", snapshot="0" * 64).status_code == 404


def test_a_withdrawn_note_is_neither_restored_nor_compared(service, ann):
    old = service.snapshot_id
    save(ann, "b.md", "mine")
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["b.md"]}
    service.publish({f"manifests/{audience}-documents.json": manifest for audience in ("public", "internal")})
    assert act(ann, "draft/restore", "b.md", 1, snapshot=old).status_code == 404
    assert get(ann, "draft/differences", "b.md").status_code == 422
    assert get(ann, "draft", "b.md").json()["markdown"] == "mine"


def test_a_successor_starts_from_the_old_text_and_stays_one_when_saved(service, ann):
    assert refusal(act(ann, "draft/supersede", "d.md", new_path="a.md")) == (422, "invalid")
    assert act(ann, "draft/supersede", "d.md", new_path="e.md").json()["path"] == "e.md"
    assert get(ann, "draft", "e.md").json()["markdown"] == DECISION
    assert save(ann, "e.md", DECISION.replace("tea", "coffee")).json()["supersedes"] == "d.md"
    assert changed(get(ann, "draft/differences", "e.md")) == [("removed", "Use tea."), ("added", "Use coffee.")]
    assert refusal(act(ann, "draft/supersede", "d.md", new_path="e.md", markdown="x")) == (409, "draft_conflict")

    service.publish({"content/d.md": DECISION.replace("active", "superseded")})
    assert not save(ann, "d.md", "corrected").json()["source_moved"]

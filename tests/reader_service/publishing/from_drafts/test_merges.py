"""Drafts whose source has moved, and drafts that hold conflict markers. Each test has a note of its own."""

import uuid

import pytest

from tests.reader_service.publishing.authors import GRANTS, digest, publish, refused, save
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import make_workspace, write

BASE = "一。二。三。\n\nIn May.\n"
CLASH = "<<<<<<< ours\nJune\n=======\nJuly\n>>>>>>> theirs\n"
SAVED = "\ufeff" + BASE.replace("\n", "\r\n")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    notes = {"markers.md": BASE, "had.md": CLASH, "review.md": SAVED.encode(), "three.md": BASE}
    with serving(make_workspace(tmp_path_factory.mktemp("merges") / "ws", notes)) as service:
        yield service


@pytest.fixture(scope="module")
def ann(service):
    return service.user("ann", *GRANTS)


def plan(client, entry):
    return client.post(f"{API}/publish/plan", json={"drafts": [entry]}).json()


def test_new_markers_outside_code_are_refused_by_file_and_line(ann):
    entry = save(ann, "markers.md", f"{BASE}\n{CLASH}", BASE)
    planned, answer = plan(ann, entry), publish(ann, entry)
    [found] = refused(answer, 422, "validation_failed")["diagnostics"]
    assert (planned["ready"], planned["diagnostics"], found["code"]) == (False, [found], "conflict_marker")
    assert "content/markers.md:5" in answer.json()["message"]
    entries = save(ann, "markers.md", f"```\n{CLASH}```\n", BASE), save(ann, "had.md", f"More.\n\n{CLASH}", CLASH)
    assert publish(ann, *entries).status_code == 200


def test_a_reviewers_merge_goes_out_as_the_file_was_saved(service, ann):
    writer = service.user("bob", "read", "write")
    entry = save(writer, "review.md", BASE.replace("一", "壹"), SAVED)
    writer.post(f"{API}/draft/submit", json=entry | {"operation_id": str(uuid.uuid4())})
    entry["user"] = service.accounts.named("bob").id
    assert publish(ann, save(ann, "review.md", BASE.replace("二", "贰"), SAVED)).status_code == 200
    conflict = refused(publish(ann, entry), 409, "source_conflict")
    assert conflict["clean"]
    merged = {"markdown": conflict["merged"], "source_sha256": conflict["source_sha256"]}
    refused(publish(ann, entry | {"merged": merged | {"source_sha256": digest(SAVED)}}), 409, "source_conflict")
    refused(publish(ann, entry | {"merged": merged | {"markdown": CLASH}}), 422, "validation_failed")
    assert publish(ann, entry | {"merged": merged}).status_code == 200
    assert (service.root / COPY / "content/review.md").read_bytes() == SAVED.replace("一。二", "壹。贰").encode()


def test_a_draft_meets_a_publish_and_an_edit_in_obsidian_that_clash_one_after_the_other(service, ann):
    entry = save(ann, "three.md", BASE.replace("一", "壹"), BASE)
    write(service.root / COPY, {"content/three.md": BASE.replace("May", "June")})
    service.publish({"content/three.md": BASE.replace("May", "July")})
    [first] = plan(ann, entry)["conflicts"]
    assert (first["theirs"], first["clean"], "in_obsidian" in first) == (BASE.replace("May", "July"), True, False)
    [second] = plan(ann, save(ann, "three.md", first["merged"], first["theirs"]))["conflicts"]
    assert (second["theirs"], second["clean"], second["in_obsidian"]) == (BASE.replace("May", "June"), False, True)
    revision = ann.get(f"{API}/draft", params={"path": "three.md"}).json()["draft_revision"]
    merged = {"markdown": second["ours"], "source_sha256": second["source_sha256"]}
    assert publish(ann, entry | {"draft_revision": revision, "merged": merged}).status_code == 200
    assert (service.root / COPY / "content/three.md").read_text("utf-8") == second["ours"]

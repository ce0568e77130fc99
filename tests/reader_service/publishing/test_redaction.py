"""No route tells of a note that its user may not read. Each hidden name and text holds the word "walrus"."""

import pytest

from site_builder.diagnostics import Refused
from tests.reader_service.publishing.authors import GRANTS, digest, ended, publish, refused, request, save
from tests.reader_service.publishing.web_writes import publish_files
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY, synced
from tests.workspaces import commit, write

pytestmark = pytest.mark.one_database

VETOED = "---\ndraft: true\n---\nwalrus"
NOTES = {
    "open/a.md": "A",
    "open/x/twin.md": "T",
    "open/walrus/vetoed.md": VETOED,
    "open/walrus/twin.md": VETOED,
    "open/walrus-out/excluded.md": "walrus",
    "open/walrus-out/picture.png": b"walrus",
    "walrus/unlisted.md": "walrus",
}
MANIFEST = {"documents": ["open/**/*.md"], "exclude": ["open/walrus-out/**"]}
LINKS = "[[vetoed]]\n\n![[excluded]]\n\n[x](unlisted.md)\n\n![[picture.png]]\n\n[[twin]]\n\n[[nothing]]"


@pytest.fixture
def service(serve):
    return serve(NOTES, public=MANIFEST, internal=MANIFEST, config="")


@pytest.fixture
def ann(service):
    return service.user("ann", *GRANTS)


def plan(client, *drafts):
    return client.post(f"{API}/publish/plan", json={"drafts": drafts})


def test_a_link_to_a_hidden_file_reads_as_a_link_to_none(service, ann):
    body = request(save(ann, "open/a.md", LINKS, "A"))
    planned, failed = plan(ann, *body["drafts"]), ann.post(f"{API}/publish", json=body)
    write(service.root / COPY, {"content/open/a.md": LINKS})
    listed = ann.get(f"{API}/working-copy")
    answers = planned.text, failed.text, listed.text, publish_files(ann, listed.json()["files"]).text
    assert "walrus" not in "".join(answers) + str(ended(ann, body))
    diagnostics = planned.json()["diagnostics"]
    assert diagnostics == refused(failed, 422, "validation_failed")["diagnostics"] == listed.json()["diagnostics"]
    assert [found["line"] for found in diagnostics] == [1, 3, 5, 7, 11]
    assert len({found["message"].rpartition('"')[2] for found in diagnostics}) == 1


def test_faults_in_hidden_notes_and_in_their_entries_name_nothing(service, ann):
    entries = ["open/**/*.md", "open/walrus/vetoed.md", "open/walrus-out/excluded.md", "unlisted.md"]
    manifest = {"version": 1, "documents": entries, "exclude": ["open/walrus-out/**", "old-walrus/**"]}
    broken = {"content/open/walrus-plan.md": "---\ndraft: true\nwalrus: [\n---\n"}
    commit(service.root / COPY, {"manifests/internal-documents.json": manifest, **broken})
    entry = save(ann, "open/a.md", "B", "A")
    assert plan(ann, entry).json()["ready"] is False
    answers = [plan(ann, entry), publish(ann, entry), ann.get(f"{API}/working-copy")]
    renaming = {"operation_id": request()["operation_id"], "new_path": "open/b.md", **entry}
    entry["draft_revision"] = ann.post(f"{API}/draft/rename", json=renaming).json()["draft_revision"]
    answers += [plan(ann, entry), publish(ann, entry), ann.post(f"{API}/sync"), ann.get("/workspace/sync")]
    for answer in answers:
        assert ("walrus" in answer.text, "names it" in answer.text) == (False, True), answer.text
    with pytest.raises(Refused, match=r"walrus-plan\.md"):
        synced(service.root)


def test_the_audit_trail_and_the_sync_status_leave_out_hidden_files(service, ann):
    hidden = {f"content/{path}": VETOED + "s" for path in NOTES if "walrus" in path}
    service.publish({**hidden, "content/open/x/twin.md": None, "content/open/b.md": "B", "content/open/c.md": "C"})
    excluding = {"version": 1, **MANIFEST, "exclude": [*MANIFEST["exclude"], "open/c.md"]}
    manifests = {f"manifests/{audience}-documents.json": excluding for audience in ("internal", "public")}
    service.publish({"content/open/b.md": None, **manifests})
    write(service.root, {"content/walrus.md": "walrus"})
    status, trail = ann.post(f"{API}/sync"), ann.get(f"{API}/audit")
    assert [found["code"] for found in status.json()["diagnostics"]] == ["uncommitted"]
    assert [entry["files"] for entry in trail.json()["entries"][:2]] == [
        ["content/open/b.md", *manifests],
        ["content/open/b.md", "content/open/x/twin.md"],
    ]
    pages = [ann.get(f"/workspace/{page}").raise_for_status().text for page in ("sync", "audit")]
    assert "walrus" not in "".join([status.text, trail.text, *pages])


def test_a_writer_sees_the_other_side_of_a_conflict_only_once_it_is_published(service, ann):
    bob = service.user("bob", "read", "write")
    entries = {client: save(client, "open/a.md", "mine", "A") for client in (ann, bob)}
    for change in (write, commit):
        change(service.root / COPY, {"content/open/a.md": "walrus"})
        answer = plan(bob, entries[bob])
        assert [conflict["ours"] for conflict in answer.json()["conflicts"]] == ["mine"]
        assert ("walrus" in answer.text, digest("walrus") in answer.text) == (False, False)
        assert plan(ann, entries[ann]).json()["conflicts"][0]["theirs"] == "walrus"
    synced(service.root)
    assert plan(bob, entries[bob]).json()["conflicts"][0]["theirs"] == "walrus"


def test_a_publisher_sees_no_text_that_obsidian_has_put_under_a_veto(service, ann):
    entry = save(ann, "open/a.md", "mine", "A")
    write(service.root / COPY, {"content/open/a.md": VETOED, "content/open/walrus.md": "---\ndraft: [\n---\n"})
    for upstream in ({}, {"content/open/a.md": "newer"}):
        service.publish(upstream)
        failed, listed = publish(ann, entry), ann.get(f"{API}/working-copy")
        refused(failed, 409, "source_conflict")
        assert [file["path"] for file in listed.json()["files"]] == ["content/open/a.md"]
        assert "walrus" not in plan(ann, entry).text + failed.text + listed.text
    refused(withdrawn := publish_files(ann, listed.json()["files"]), 409, "source_conflict")
    assert "walrus" not in withdrawn.text

import shutil

import pytest

from site_builder.workspace import WORKING_COPY_FOLDER
from tests.reader_service.drafts.writing import act, digest, id_of, save
from tests.reader_service.publishing.authors import GRANTS, draft, publish, refused
from tests.reader_service.services import API, serving
from tests.workspaces import make_workspace

pytestmark = pytest.mark.slow

DELETE = {"action": "delete"}


def choice(answer, **fields):
    return {name: answer.json()[name] for name in ("path", "draft_revision")} | fields


def test_no_way_of_deleting_loses_the_words_of_a_draft(serve):
    service = serve({"a.md": "A", "b.md": "B", "c.md": "C", "linked.md": "L", "z.md": "[[linked]]"}, config="")
    ann, bob = service.user("ann", *GRANTS), service.user("bob", "read", "write")

    failing = choice(save(ann, "linked.md", "Mine"), intent=DELETE)
    before = draft(ann, "linked.md")
    refused(publish(ann, failing), 422, "validation_failed")
    assert draft(ann, "linked.md") == before

    deletion = act(bob, "draft/delete", **choice(save(bob, "a.md", "Bob's")))
    submitted = choice(act(bob, "draft/submit", **choice(deletion)), user=id_of(bob))
    refused(publish(ann, submitted | {"intent": DELETE}), 422, "invalid")
    drafts = [
        submitted,
        choice(act(ann, "draft/delete", "b.md")),
        {"path": "c.md", "draft_revision": 0, "intent": DELETE},
    ]
    assert ann.post(f"{API}/publish/plan", json={"drafts": drafts}).json()["kept_drafts"] == ["a.md"]
    assert publish(ann, *drafts).status_code == 200
    kept = draft(bob, "a.md")
    assert (kept["markdown"], kept["action"], kept["review"], kept["exists"]) == ("Bob's", "edit", "", False)
    assert draft(ann, "b.md") == draft(ann, "c.md") == {}

    # Agreeing to delete a later version does not make the draft's text a merge of it.
    service.publish({"content/linked.md": "Later"})
    assert act(ann, "draft/delete", "linked.md", before["draft_revision"], source_sha256=digest("Later")).is_success
    assert save(ann, "linked.md", "Mine").json()["source_sha256"] == digest("L")


def test_a_replica_lists_the_pages_that_link_to_a_deleted_note(tmp_path):
    notes = {"old.md": "Old", "link.md": "[[old]]", "embed.md": "![[old]]", "mended.md": "[[old]]", "other.md": "O"}
    root = make_workspace(tmp_path / "ws", notes)
    with serving(root) as service:
        service.user("ann", *GRANTS)
    shutil.rmtree(service.workspace.state / WORKING_COPY_FOLDER)
    with serving(root, publish=False) as replica:
        ann = replica.sign_in("ann")
        drafts = [{"path": "old.md", "draft_revision": 0, "intent": DELETE}, choice(save(ann, "mended.md", "No link"))]
        plan = ann.post(f"{API}/publish/plan", json={"drafts": drafts}).json()
    assert plan["partial"]
    assert {found["path"]: found["embed"] for found in plan["breaks"]} == {"link.md": False, "embed.md": True}

import pytest

from tests.reader_service.publishing.authors import GRANTS, publish, refused, save
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import git

pytestmark = pytest.mark.slow

GUIDE = "## Setup\n\nRun it. See [[#Setup]].\n"


def test_a_rename_and_a_mend_go_out_as_one_commit_and_spare_an_edit_in_obsidian(serve):
    service = serve({"Guide.md": GUIDE, "a.md": b"[[Guide#Setup]]\r\n\r\nOne.\r\n"}, config="")
    ann, copy = service.user("ann", *GRANTS), service.root / COPY
    reworded = save(ann, "Guide.md", GUIDE.replace("## Setup", "## Start"), GUIDE)
    reworded["intent"] = {"action": "rename", "new_path": "Book.md"}
    refused(publish(ann, reworded), 422, "validation_failed")
    plan = ann.post(f"{API}/publish/plan", json={"drafts": [reworded], "mend_links": True}).json()
    assert plan["ready"]
    assert plan["mends"] == [
        {"id": "Book.md#setup", "path": "Book.md", "title": "Book", "old": "Setup", "new": "Start"}
    ]

    (copy / "content/a.md").write_bytes(b"[[Guide#Setup]]\r\n\r\nOne. Unpublished.\r\n")
    head = git(copy, "rev-parse", "HEAD")
    assert publish(ann, reworded, mend_links=["Book.md#setup"], confirm_public=plan["becomes_public"]).is_success
    assert git(copy, "rev-parse", "HEAD~") == head
    assert ann.get(f"{API}/raw", params={"path": "a.md"}).content == b"[[Book#Start]]\r\n\r\nOne.\r\n"
    assert (copy / "content/Book.md").read_text() == GUIDE.replace("Setup", "Start")
    assert b"Unpublished" in (copy / "content/a.md").read_bytes()

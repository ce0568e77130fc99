"""The audit trail, for a publisher outside an area."""

import pytest

from tests.reader_service.services import API
from tests.reader_service.shares.office import PEOPLE, access, office
from tests.reader_service.web.dashboard.team import opened, save, write

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with office(tmp_path_factory.mktemp("office")) as service:
        yield service


def publish(user, message, texts):
    drafts = [{"path": path, "draft_revision": save(user, path, texts[path])["draft_revision"]} for path in texts]
    write(user, "publish", drafts=drafts, message=message)


def trail(user, **query):
    return user.get(f"{API}/audit", params=query).raise_for_status().json()


def test_a_publish_of_hidden_notes_changes_no_page_of_the_trail(service):
    publish(service.ann, "Raise prices", {"inner/Pricing.md": "More"})
    before = [trail(service.bob, limit=1), trail(service.bob)]
    publish(service.ann, "Raise pay", {"HR/Salaries.md": "More, as in [[Pricing]]", "HR/New.md": "New"})
    service.publish({"content/HR/Synced.md": "From git"})
    assert [trail(service.bob, limit=1), trail(service.bob)] == before
    assert trail(service.bob, cursor=before[0]["next_cursor"])["entries"] == before[1]["entries"][1:]
    assert [entry["message"] for entry in trail(service.ann)["entries"][:3]] == ["", "Raise pay", "Raise prices"]


def test_no_number_counts_the_hidden_entries(service):
    publish(service.ann, "Plan", {"inner/Roadmap.md": "Soon"})
    number = trail(service.ann, limit=1)["next_cursor"]
    assert (number.isdecimal(), trail(service.bob, limit=1)["next_cursor"].isdecimal()) == (True, False)
    assert service.bob.get(f"{API}/audit", params={"cursor": number}).status_code == 422


def test_a_publish_of_both_kinds_loses_its_message(service):
    publish(service.ann, "Pay and terms", {"HR/Salaries.md": "Less, as in [[Pricing]]", "inner/Conditions.md": "Cash"})
    entry = trail(service.bob)["entries"][0]
    assert (entry["message"], entry["authors"], entry["files"]) == ("", [], ["content/inner/Conditions.md"])
    page = service.bob.get("/workspace/audit").text
    assert ("Published changes" in page, "Salaries" in page, "Pay" in page) == (True, False, False)


def test_a_renamer_keeps_their_message_and_learns_of_no_mended_note(service):
    service.publish({"content/Old.md": "Old", "content/HR/Linking.md": "[[Old]]"})
    cy = service.user("cy", "read", "write", "publish")
    seen = {name: opened(cy, "Old.md")[name] for name in ("source_sha256", "draft_revision")}
    draft = write(cy, "draft/rename", path="Old.md", new_path="Fresh.md", **seen)
    write(cy, "publish", drafts=[{"path": "Old.md", "draft_revision": draft["draft_revision"]}], message="Rename")
    assert "content/HR/Linking.md" in trail(service.ann)["entries"][0]["files"]
    entry = trail(cy)["entries"][0]
    assert entry["message"] == "Rename"
    assert entry["files"] == ["content/Fresh.md", "content/Old.md", "manifests/internal-documents.json"]
    (version,) = cy.get(f"{API}/versions", params={"path": "Fresh.md"}).json()["items"]
    assert [(each["message"], each["files"]) for each in version["commits"]] == [("Rename", ["content/Fresh.md"])]
    assert "Earlier versions, as “Old”" in cy.get("/workspace/docs/Fresh.md?view=versions").text


def test_a_closed_folders_past_is_hidden_and_what_was_done_there_stays_so(service):
    publish(service.ann, "Open the walrus case", {"legal/Case.md": "Sued"})
    assert "walrus" in str(trail(service.bob))
    service.publish(access(PEOPLE, {"name": "Legal", "documents": ["legal/**"], "read": ["hr"]}))
    publish(service.ann, "Settle with the narwhal", {"legal/Case.md": "Settled"})
    assert [word for word in ("walrus", "narwhal", "Case") if word in str(trail(service.bob))] == []
    service.publish(access(PEOPLE))
    assert [word for word in ("walrus", "narwhal") if word in str(trail(service.bob))] == ["walrus"]

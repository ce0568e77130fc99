"""What a link shows as the vault and its maker change. Each test has notes of its own."""

import pytest
from sqlalchemy import update

from reader_service.database.tables import shares, users
from reader_service.documents.library import Library
from reader_service.shares.tracking import share_tracker
from site_builder.snapshot.prune import Retention, carry_out, plan_prune
from tests.reader_service.shares.office import PEOPLE, access, ask, listed, share

pytestmark = pytest.mark.slow


def both(user, path):
    return share(user, path), share(user, path, follow=True)


def text(service, link):
    return service.outsider.get(link["url"]).raise_for_status().text


def has_ended(service, *links):
    """Whatever the cause, it looks like a link that never was."""
    wrong = service.outsider.get("/share/wrong")
    answers = [service.outsider.get(link["url"]) for link in links]
    return all((answer.status_code, answer.text) == (404, wrong.text) for answer in answers)


def change(service, statement):
    with service.database.write() as connection:
        connection.execute(statement)


def prune(service):
    store, publications = service.workspace.store(), service.workspace.publications()
    carry_out(plan_prune(store, publications, Retention(keep=1)), store, publications)


def test_a_link_is_pinned_unless_it_follows_and_both_outlast_a_rename(service):
    note = "{} version.\n\n```dataview\nLIST FROM #lot\n```\n"
    previewed = service.publish({"content/Lots.md": note.format("First"), "content/Apples.md": "#lot"})
    pinned, following = both(service.bob, "Lots.md")
    service.publish({"content/Lots.md": note.format("Second"), "content/Pears.md": "#lot"})
    late = share(service.bob, "Lots.md", snapshot_id=previewed)
    service.publish({"content/Lots.md": None, "content/inner/Goods.md": note.format("Second")})
    for link, words in ((pinned, {"First"}), (late, {"First"}), (following, {"Second", "Pears"})):
        assert {word for word in ("First", "Second", "Pears") if word in text(service, link)} == words
        assert listed(service.bob, link)["path"] == "inner/Goods.md"


def test_a_deleted_notes_links_never_lead_to_the_next_note_of_that_name(service):
    before = service.publish({"content/Minutes.md": "Of the meeting with the customer."})
    links = both(service.bob, "Minutes.md")
    service.publish({"content/Minutes.md": None, "content/Later.md": "Of the meeting with the customer, and us."})
    assert has_ended(service, *links)
    service.publish({"content/Minutes.md": "Of the board."})
    assert has_ended(service, *links)
    assert listed(service.bob, links[0]).items() >= {"path": "Minutes.md", "state": "unavailable"}.items()
    assert ask(service.bob, "Minutes.md", snapshot_id=before).status_code == 404


def test_closing_a_folder_ends_the_links_to_its_notes_and_to_old_pages_that_show_them(service):
    notes = {"legal/Case.md": "Sued.", "Digest.md": "![[Case]]", "Index.md": '```dataview\nLIST FROM "legal"\n```'}
    service.publish({f"content/{path}": note for path, note in notes.items()})
    pairs, anns = [both(service.bob, path) for path in notes], share(service.ann, "legal/Case.md")
    assert ("Sued." in text(service, pairs[1][0]), "Case" in text(service, pairs[2][0])) == (True, True)
    service.publish(access(PEOPLE, {"name": "Legal", "documents": ["legal/**"], "read": ["hr"]}))
    assert has_ended(service, *pairs[0], pairs[1][0], pairs[2][0])
    assert ("Sued." in text(service, pairs[1][1]), "Case" in text(service, pairs[2][1])) == (False, False)
    assert listed(service.bob, pairs[0][0])["path"] is None
    assert "Sued." in text(service, anns)
    moved = {"content/legal/Case.md": None, "content/law/Case.md": "Sued."}
    service.publish(moved | access(PEOPLE, {"name": "Legal", "documents": ["law/**"], "read": ["hr"]}))
    assert listed(service.bob, pairs[0][0])["path"] is None


def test_withdrawing_a_note_ends_its_links_and_those_of_old_pages_that_show_it(service):
    service.publish({"content/Slip.md": "Oops.", "content/Quote.md": "![[Slip]]"})
    links = (*both(service.bob, "Slip.md"), share(service.bob, "Quote.md"))
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["Slip.md"]}
    service.publish({"manifests/internal-documents.json": manifest})
    assert has_ended(service, *links)


@pytest.mark.parametrize("loss", [{"groups": []}, {"may_read": False}, {"disabled": True}])
def test_a_link_ends_when_its_maker_cannot_read_the_note(service, loss):
    name = f"maker {next(iter(loss))}"
    link = share(service.user(name, "read", "publish", groups=["hr"]), "HR/Salaries.md")
    assert "All fair." in text(service, link)
    change(service, update(users).where(users.c.name == name).values(loss))
    assert has_ended(service, link)


def test_a_link_expires(service):
    link = share(service.bob, "Offer.md", expires_in_days=2)
    of_link = update(shares).where(shares.c.id == link["id"])
    change(service, of_link.values(expires_at=shares.c.expires_at - 47 * 3600))
    assert "For you." in text(service, link)
    change(service, of_link.values(expires_at=shares.c.expires_at - 3600))
    assert has_ended(service, link)
    assert listed(service.bob, link)["state"] == "expired"


def test_a_prune_ends_only_the_links_that_are_pinned_to_a_page_which_has_changed(service):
    service.publish({"content/Stable.md": "Same.", "content/Moving.md": "Old."})
    stable, (pinned, following) = share(service.bob, "Stable.md"), both(service.bob, "Moving.md")
    service.publish({"content/Moving.md": "New."})
    prune(service)
    assert ("Same." in text(service, stable), "New." in text(service, following)) == (True, True)
    assert has_ended(service, pinned)
    assert [listed(service.bob, link)["state"] for link in (stable, pinned)] == ["active", "unavailable"]


def test_a_prune_forgets_no_rename_and_no_deletion(service):
    service.publish({"content/Before.md": "Renamed.", "content/Agenda.md": "For the customer."})
    renamed, deleted = (share(service.bob, path, follow=True) for path in ("Before.md", "Agenda.md"))
    service.publish({"content/Before.md": None, "content/After.md": "Renamed.", "content/Agenda.md": None})
    service.publish({"content/Agenda.md": "For the board."})
    share_tracker(service.workspace, service.database, Library(service.workspace)).once()
    prune(service)
    assert "Renamed." in text(service, renamed)
    assert has_ended(service, deleted)

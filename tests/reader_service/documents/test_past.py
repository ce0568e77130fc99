"""An old snapshot obeys its own areas and the newest ones."""

from hashlib import sha256
from urllib.parse import quote

import pytest

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from site_builder.areas import Reader
from site_builder.snapshot.prune import Retention, carry_out, plan_prune
from site_builder.snapshot.rollback import release_hold, roll_back
from tests.reader_service.services import API, serving
from tests.workspaces import access_file, make_workspace

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

FILE = "manifests/access.json"
CLOSED = {FILE: access_file(("HR/**", ["hr"]))}
PAY = "The walrus is paid in fish, on the first day of each month, by the keeper of the northern pool."
LEAVE = "Every keeper takes twenty days of leave in a year, and asks the head of the pool a week before."
PICTURE = b"chart"
NOTES = {
    "HR/pay.md": f"{PAY} ![[chart.png]]",
    "chart.png": PICTURE,
    "leave.md": LEAVE,
    "embeds.md": "![[pay]]",
    "lists.md": "```dataview\nLIST\n```",
    "links.md": "See [[pay]].",
}


@pytest.fixture
def service(tmp_path):
    with serving(make_workspace(tmp_path, NOTES, public={"documents": []})) as service:
        service.first = service.snapshot_id
        yield service


def paths(service, snapshot_id, *groups):
    return set(Library(service.workspace).view(Scope(Reader(frozenset(groups))), snapshot_id).documents)


def test_closing_a_folder_closes_cached_pages_old_snapshots_and_citations_at_once(service):
    ann, bob, pinned = service.user("ann", "read"), service.user("bob", "read", groups=["hr"]), service.first
    citation = f"/workspace/docs/HR/pay.md?snapshot={pinned}"
    urls = [
        "/workspace/docs/HR/pay.md",
        citation,
        f"/workspace/docs/embeds.md?snapshot={pinned}",
        f"{API}/raw?path=HR/pay.md&snapshot={pinned}",
        f"{API}/versions?path=HR/pay.md",
        f"{API}/cite?url={quote(citation)}",
        f"{API}/attachment?id={sha256(PICTURE).hexdigest()}&snapshot={pinned}",
    ]
    assert {ann.get(url).status_code for url in urls} == {200}
    assert "HR/pay.md" in ann.get("/workspace/docs/links.md").text
    service.publish(CLOSED)
    assert [ann.get(url).status_code for url in urls] == [404] * len(urls)
    assert {bob.get(url).status_code for url in urls} == {200}
    for pin in ("", f"snapshot={pinned}"):
        assert "HR" not in ann.get(f"/workspace/docs/links.md?{pin}").text
        assert ann.get(f"{API}/search?q=walrus&{pin}").json()["items"] == []
    assert paths(service, pinned) == {"leave.md", "links.md"}
    assert paths(service, None) == {"leave.md", "links.md", "embeds.md", "lists.md"}


def test_a_rollback_opens_nothing_and_opening_a_folder_leaves_its_closed_past_closed(service):
    closed = service.publish(CLOSED)
    roll_back(service.workspace.store(), service.workspace.publications(), service.first)
    assert service.user("ann", "read").get("/workspace/docs/HR/pay.md").status_code == 404
    release_hold(service.workspace.publications())
    service.publish({FILE: None})
    assert ["HR/pay.md" in paths(service, each) for each in (service.first, closed)] == [True, False]


@pytest.mark.parametrize(
    "steps",
    [
        [{"leave.md": None, "HR/time off.md": LEAVE}],
        [{"leave.md": None, "HR/time off.md": f"{LEAVE} Ask early."}],
        [{"leave.md": None, "HR/leave.md": "All in other words."}],
        [{"leave.md": "This page has moved.", "HR/time off.md": LEAVE}],
        [{"leave.md": None, "a.md": LEAVE}, {"a.md": "New words."}, {"a.md": None, "HR/b.md": "New words."}],
        [{"leave.md": None, "HR/b.md": LEAVE}, {"HR/b.md": None}, {"leave.md": "Another note of the same name."}],
    ],
)
def test_a_note_that_moved_into_an_area_is_closed_under_its_former_name(service, steps):
    service.publish(CLOSED)
    for step in steps:
        service.publish({f"content/{path}": text for path, text in step.items()})
    assert ["leave.md" in paths(service, service.first, *groups) for groups in ([], ["hr"])] == [False, True]
    ann = service.user("ann", "read", "write")
    assert "keeper" not in ann.get(f"{API}/differences?path=leave.md&since={service.first}").text
    assert "leave.md" not in ann.get("/workspace/deleted").text
    versions = ann.get(f"{API}/versions?path=leave.md").json().get("items", [])
    assert service.first not in [version["snapshot_id"] for version in versions]


def test_a_deleted_note_stays_closed_when_its_folder_is_renamed_and_the_log_is_pruned(service):
    ann = service.user("ann", "read")
    service.publish(CLOSED | {"content/HR/other.md": "Other"})
    service.publish({"content/HR/pay.md": None, "content/leave.md": None})
    renamed = {FILE: access_file(("People/**", ["hr"], {"name": "HR"}))}
    service.publish(renamed | {"content/HR/other.md": None, "content/People/other.md": "Other"})
    assert paths(service, service.first) == {"leave.md", "links.md"}
    second = service.workspace.publications().log(service.workspace.publications().current())[2].internal
    assert ann.get(f"{API}?snapshot={second}").status_code == 200
    store, publications = service.workspace.store(), service.workspace.publications()
    carry_out(plan_prune(store, publications, Retention(keep=2)), store, publications)
    assert [ann.get(f"{API}?snapshot={each}").status_code for each in (service.first, second)] == [404, 200]


def test_a_change_of_groups_holds_from_the_next_request_for_a_token_too(service):
    service.publish(CLOSED)
    clients = service.user("ann", "read", groups=["HR"]), service.agent("ann")
    for groups, status in ((["hr"], 200), ([], 404), (["hr", "it"], 200)):
        service.accounts.change_groups("ann", only=groups)
        assert [client.get("/workspace/docs/HR/pay.md").status_code for client in clients] == [status, status]

"""Making, listing and revoking."""

import logging
from uuid import uuid4

import pytest
from sqlalchemy import select

from reader_service.database.tables import metadata
from reader_service.shares import rows
from tests.reader_service.services import API
from tests.reader_service.shares.office import SHARES, ask, listed, share


def test_a_request_that_is_sent_again_gives_the_same_link_and_never_revives_it(service):
    again = {"operation_id": str(uuid4()), "expires_in_days": 7}
    link = share(service.ann, "Offer.md", **again)
    assert link.keys() == {"id", "url"}
    assert share(service.ann, "Offer.md", **again) == link
    others = (ask(service.ann, "Report.md", **again), ask(service.bob, "Offer.md", **again))
    assert [answer.json()["code"] for answer in others] == ["operation_reused"] * 2
    assert ask(service.sign_in("ann"), "Offer.md", **again).json()["details"] == {"id": link["id"]}

    assert service.ann.delete(f"{SHARES}/{link['id']}").status_code == 204
    assert share(service.ann, "Offer.md", **again) == link
    assert service.outsider.get(link["url"]).status_code == 404


@pytest.mark.parametrize(
    "fields", [{"expires_in_days": 0}, {"expires_in_days": 3651}, {"expires_in": 7}, {"follow": "yes"}]
)
def test_a_wrong_field_is_named(service, fields):
    answer = ask(service.ann, "Offer.md", **fields)
    assert answer.status_code == 422
    assert next(iter(fields)) in answer.json()["message"]


def test_a_hidden_note_is_refused_as_a_missing_one_is(service):
    for send in (ask, lambda user, path: user.get(f"{SHARES}/preview", params={"path": path})):
        hidden, missing = (send(service.bob, path) for path in ("HR/Salaries.md", "HR/None.md"))
        assert (hidden.status_code, hidden.json()["message"]) == (404, missing.json()["message"])


def test_a_user_has_only_so_many_links(service, monkeypatch):
    monkeypatch.setattr("reader_service.shares.service.MOST_LINKS", 1)
    cy = service.user("cy", "read", "publish")
    share(cy, "Offer.md")
    assert ask(cy, "Offer.md").json()["details"] == {"limit": 1}


def test_an_admin_lists_and_revokes_every_link_and_learns_of_no_hidden_note(service):
    root, reading_root = service.user("root", "admin"), service.user("reading root", "admin", "read")
    closed, common = share(service.ann, "HR/Salaries.md"), share(service.ann, "Offer.md", follow=True)
    assert listed(service.bob, common) is None
    assert service.bob.delete(f"{SHARES}/{common['id']}").status_code == 404
    assert listed(service.ann, closed)["title"] == "Salaries"
    assert listed(reading_root, common).items() >= {"user": "ann", "path": "Offer.md", "follow": True}.items()
    for admin, link in ((root, common), (root, closed), (reading_root, closed)):
        assert listed(admin, link).items() >= {"path": None, "title": None, "state": "active"}.items()
        assert "Salaries" not in admin.get("/workspace/shares").raise_for_status().text

    assert root.delete(f"{SHARES}/{closed['id']}").status_code == 204
    assert root.delete(f"{SHARES}/{closed['id']}").status_code == 404
    assert service.outsider.get(closed["url"]).status_code == 404
    entries = [e for e in service.ann.get(f"{API}/audit").json()["entries"] if e.get("share_id") == closed["id"]]
    assert [(entry["kind"], entry["publisher"], entry["authors"], entry["files"]) for entry in entries] == [
        ("unshare", "root", ["ann"], ["content/HR/Salaries.md"]),
        ("share", "ann", ["ann"], ["content/HR/Salaries.md"]),
    ]
    assert "Revoked a share link" in service.ann.get("/workspace/audit").text
    assert closed["id"] not in service.bob.get(f"{API}/audit").text


def test_all_of_a_users_links_are_revoked_at_once(service):
    dee = service.user("dee", "read", "publish")
    links = [share(dee, "Offer.md"), share(dee, "Offer.md"), share(service.bob, "Offer.md")]
    with service.database.write() as connection:
        assert rows.revoke_all(connection, service.accounts.named("dee").id, "root") == 2
    assert [service.outsider.get(link["url"]).status_code for link in links] == [404, 404, 200]


def test_the_secret_is_neither_stored_nor_logged(service, caplog):
    with caplog.at_level(logging.INFO, "reader_service"):
        url = share(service.ann, "Offer.md")["url"]
        for method, address in (("GET", url), ("GET", f"{url}/x"), ("GET", f"{url}/x/y"), ("POST", url)):
            service.outsider.request(method, address)
        told = [service.ann.get(route).text for route in (SHARES, f"{API}/audit", "/metrics")]
    logged = [f"{record.getMessage()} {vars(record)}" for record in caplog.records if record.name != "httpx"]
    assert "/share/{secret}" in "".join(logged)
    with service.database.read() as connection:
        stored = [repr(tuple(row)) for table in metadata.sorted_tables for row in connection.execute(select(table))]
    assert url.rpartition("/")[2] not in "".join([*logged, *told, *stored])


def test_wrong_secrets_are_throttled_and_a_right_one_is_not(serve):
    service = serve({"a.md": "A"})
    link, outsider = share(service.user("ann", "read", "publish"), "a.md"), service.client()
    assert [outsider.get(f"/share/{number}").status_code for number in range(61)] == [404] * 60 + [429]
    assert outsider.get(link["url"]).status_code == 200

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from reader_service.database.rows_copy import rows_of, tables_in
from reader_service.database.tables import sign_ins
from tests.reader_service.services import API, PASSWORD
from tests.workspaces import files_in

LOGIN, SESSION, LOGOUT = (f"/api/identity/{name}" for name in ("login", "session", "logout"))


@pytest.fixture
def service(serve):
    return serve({"A.md": "text"})


def attempt(service, name, password, **options):
    return service.client().post(LOGIN, json={"username": name, "password": password}, **options)


def test_signing_in_gives_a_guarded_cookie_for_twelve_hours(service):
    user = service.accounts.add("Reader", PASSWORD, ["read"])
    answer = attempt(service, " READER", PASSWORD)
    assert answer.json()["user"] == {"id": user.id, "name": "Reader", "grants": ["read"]}
    attributes = set(answer.headers["set-cookie"].lower().split("; ")[1:])
    assert attributes == {"httponly", "samesite=lax", "path=/", "max-age=43200"}
    with service.database.read() as connection:
        assert connection.scalar(select(sign_ins.c.expires_at)) == pytest.approx(time.time() + 43200, abs=600)
    assert (
        "Secure" in attempt(service, "reader", PASSWORD, headers={"X-Forwarded-Proto": "https"}).headers["set-cookie"]
    )


@pytest.mark.slow
def test_a_wrong_name_and_a_wrong_password_get_one_answer(service):
    service.accounts.add("reader", PASSWORD)
    answers = [attempt(service, "reader", "wrong"), attempt(service, "nobody", PASSWORD)]
    assert {(a.status_code, a.json()["message"], a.headers.get("set-cookie")) for a in answers} == {
        (401, "The name or the password is wrong.", None)
    }


@pytest.mark.slow
def test_no_secret_is_stored_and_a_password_is_costly_to_guess(service, cheap_password_hashes, monkeypatch):
    monkeypatch.setattr("reader_service.identity.secrets._hasher", cheap_password_hashes)
    client, agent = service.user("reader", "read"), service.agent("reader")
    secrets = [PASSWORD, *client.cookies.values(), client.headers["X-CSRF-Token"], agent.headers["Authorization"][7:]]
    with service.database.read() as connection:
        rows = [row for table in tables_in(connection) for row in rows_of(connection, table)]
    stored = repr(rows).encode() + b"".join(files_in(service.workspace.state).values())
    assert b"$argon2id$v=19$m=65536,t=3,p=4$" in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_a_change_of_grant_counts_from_the_next_request(service):
    visitors = [service.user("reader"), service.agent("reader")]
    for held, status in ((True, 200), (False, 403)):
        service.accounts.set_grants("reader", ["read"], held=held)
        assert [visitor.get(API).status_code for visitor in visitors] == [status, status]


@pytest.mark.slow
def test_a_new_password_ends_sign_ins_but_not_tokens(service):
    client, agent = service.user("reader", "read"), service.agent("reader")
    service.accounts.set_password("reader", "another long phrase")
    assert (client.get(API).status_code, agent.get(API).status_code) == (401, 200)
    assert [attempt(service, "reader", p).status_code for p in (PASSWORD, "another long phrase")] == [401, 200]


@pytest.mark.slow
def test_disabling_ends_everything_and_enabling_brings_nothing_back(service):
    visitors = [service.user("reader", "read"), service.agent("reader")]
    service.accounts.set_disabled("reader", disabled=True)
    assert attempt(service, "reader", PASSWORD).status_code == 401
    service.accounts.set_disabled("reader", disabled=False)
    assert [visitor.get(API).status_code for visitor in visitors] == [401, 401]
    assert service.sign_in("reader").get(API).status_code == 200


@pytest.mark.slow
def test_an_expired_sign_in_is_refused(service):
    client = service.user("reader", "read")
    with service.database.write() as connection:
        connection.execute(update(sign_ins).values(expires_at=time.time() - 1))
    assert client.get(SESSION).json()["code"] == "unauthenticated"


def test_signing_out_needs_this_sign_ins_token_and_ends_it_on_the_server(service):
    client, other = service.user("reader"), service.sign_in("reader")
    copy = service.client(cookies=dict(client.cookies))
    for headers in (
        {"X-CSRF-Token": other.headers["X-CSRF-Token"]},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert client.post(LOGOUT, headers=headers).json()["code"] == "csrf_failed"
    assert copy.get(SESSION).json()["csrf_token"] == client.headers["X-CSRF-Token"]
    assert client.post(LOGOUT, headers={"Origin": service.url}).status_code == 204
    assert (copy.get(SESSION).status_code, other.get(SESSION).status_code) == (401, 200)


@pytest.mark.slow
def test_another_site_cannot_sign_a_browser_in(service):
    service.accounts.add("reader", PASSWORD)
    assert attempt(service, "reader", PASSWORD, headers={"Origin": "https://example.org"}).status_code == 403


@pytest.mark.slow
def test_behind_a_proxy_the_configured_origin_is_its_own(serve):
    service = serve({"A.md": "text"}, config='[service]\nurl = "https://docs.example.org/"')
    service.accounts.add("reader", PASSWORD)
    answer = attempt(service, "reader", PASSWORD, headers={"Origin": "https://docs.example.org"})
    assert answer.status_code == 200
    assert "Secure" in answer.headers["set-cookie"]


@pytest.mark.slow
def test_ten_wrong_passwords_hold_up_that_name_alone_even_if_sent_at_once(service):
    for name in ("reader", "other"):
        service.accounts.add(name, PASSWORD)
    with ThreadPoolExecutor(14) as pool:
        statuses = [answer.status_code for answer in pool.map(lambda n: attempt(service, "reader", str(n)), range(14))]
    assert sorted(statuses) == [401] * 10 + [429] * 4
    held = attempt(service, "reader", PASSWORD)
    assert (held.json()["code"], int(held.headers["Retry-After"]) > 0) == ("rate_limited", True)
    assert attempt(service, "other", PASSWORD).status_code == 200


@pytest.mark.slow
def test_bad_tokens_are_limited_without_shutting_out_good_ones(service):
    service.accounts.add("reader", PASSWORD, ["read"])
    stranger = service.client(headers={"Authorization": "Bearer wrong"})
    assert [stranger.get(API).status_code for _ in range(61)] == [401] * 60 + [429]
    assert service.agent("reader").get(API).status_code == 200

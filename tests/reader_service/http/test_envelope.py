import logging

import pytest

from tests.reader_service.services import API, PASSWORD

NOTES = {"Payroll.md": "text"}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("GET", "/api/nothing", None, 404, "not_found"),
        ("PATCH", "/api/identity/login", None, 405, "method_not_allowed"),
        ("POST", "/api/identity/login", b"{", 422, "invalid"),
        ("POST", "/api/identity/login", b"", 422, "invalid"),
        ("POST", "/api/identity/login", b'{"username": "\xff", "password": ""}', 422, "invalid"),
        ("POST", "/api/identity/login", b'{"username": 1}', 422, "invalid"),
        ("POST", "/api/identity/logout", b"x" * 70_000, 413, "too_large"),
        ("POST", "/api/identity/login", [b"x" * 40_000] * 2, 413, "too_large"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_has_one_shape(shared_service, method, path, body, status, code):
    answer = shared_service.client().request(method, path, content=iter(body) if isinstance(body, list) else body)
    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert set(answer.json()) == {"code", "message", "request_id", "details"}
    assert answer.json()["request_id"] == answer.headers["X-Request-Id"]
    assert answer.headers["Cache-Control"] == "private, no-store"


def test_head_is_answered_like_get(shared_service):
    client = shared_service.reader
    head, get = client.head(API), client.get(API)
    assert (head.status_code, head.content, head.headers["Content-Length"]) == (200, b"", str(len(get.content)))
    assert shared_service.client().head(API).status_code == 401


def test_the_log_holds_route_templates_and_nothing_of_the_request(serve, caplog):
    caplog.set_level(logging.INFO, "reader_service")
    client = serve(NOTES).user("reader", "read")
    for url in (f"{API}/search?q=Payroll", "/workspace/docs/Payroll.md", "/Payroll", "/healthz"):
        client.get(url)
    log = "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("reader_service"))
    assert f"GET {API}/search 200" in log
    assert [word for word in ("Payroll", PASSWORD, *client.cookies.values()) if word in log] == []


def test_without_its_database_the_service_lets_nobody_in_and_then_recovers(serve):
    service = serve(NOTES)
    client = service.user("reader", "read")

    def rename(old, new):
        with service.database.write() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("users", "elsewhere")
    assert [client.get(url).status_code for url in (API, "/readyz", "/healthz")] == [503, 503, 200]
    assert str(service.root) not in client.get(API).text
    rename("elsewhere", "users")
    assert [client.get(url).status_code for url in (API, "/readyz")] == [200, 200]

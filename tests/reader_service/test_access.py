"""Every route and method that the app registers, against every kind of visitor."""

from hashlib import sha256

import pytest
from sqlalchemy import update

from reader_service.app import create_routes
from reader_service.database.tables import sign_ins
from reader_service.http.access import Access
from reader_service.http.metrics import Metrics
from reader_service.identity.throttle import Throttle
from reader_service.identity.tokens import Tokens
from tests.reader_service.route_table import ANYTHING, OPEN, READ, ROUTES, SIGNED_IN, Row
from tests.reader_service.services import PASSWORD, serving
from tests.workspaces import make_workspace

SECRET = "walrus"
PATH, PICTURE = f"{SECRET}.md", f"{SECRET} picture".encode()
NOTES = {PATH: f"---\ntags: [{SECRET}]\n---\n# {SECRET}\n\n![[{SECRET}.png]]", f"{SECRET}.png": PICTURE}
LET_IN = {
    "anonymous": {OPEN},
    "expired": {OPEN},
    "signed out": {OPEN},
    "revoked token": {OPEN},
    "no grant": {OPEN, SIGNED_IN},
    "write without read": {OPEN, SIGNED_IN},
    "token without grant": {OPEN},
    "reader": {OPEN, SIGNED_IN, READ},
    "token": {OPEN, READ},
}
UNKNOWN = ("anonymous", "expired", "signed out", "revoked token")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("access"), NOTES)) as running:
        users = {"reader": ["read"], "nobody": [], "writer": ["write", "publish"]}
        for name, grants in users.items():
            running.accounts.add(name, PASSWORD, grants)
        yield running


def arrive(service, visitor):
    if visitor == "anonymous":
        return service.client()
    name = "nobody" if "grant" in visitor else "writer" if "write" in visitor else "reader"
    client = service.agent(name) if "token" in visitor else service.sign_in(name)
    if visitor == "expired":
        with service.database.write() as connection:
            connection.execute(update(sign_ins).values(expires_at=0))
    if visitor == "signed out":
        service.client(cookies=dict(client.cookies), headers=client.headers).post("/api/identity/logout")
    if visitor == "revoked token":
        Tokens(service.database).revoke(name)
    return client


def registered(service):
    """Each route's method, template and row. Litestar answers OPTIONS by itself, under the rule of the router."""
    routes = create_routes(service.workspace, service.database, Metrics()).routes
    rules = {
        f"{method} {route.path_format}": Access.of(handler)
        for route in routes
        for method, (handler, _) in route.route_handler_map.items()
    }
    automatic = {name: Row(rule, status=204) for name, rule in rules.items() if name.startswith("OPTIONS ")}
    assert {name: rule for name, rule in rules.items() if name not in automatic} == {
        name: row.access for name, row in ROUTES.items()
    }
    return [(*name.split(), row) for name, row in (ROUTES | automatic).items()]


def refusal_for(visitor, template):
    if visitor not in UNKNOWN:
        return 403, "forbidden"
    return (
        (401, "unauthenticated")
        if template.startswith(("/api/", "/mcp", "/metrics")) or "token" in visitor
        else (303, None)
    )


@pytest.mark.parametrize("visitor", LET_IN)
def test_each_route_lets_in_only_those_whom_its_row_names(service, visitor, monkeypatch):
    # There are more routes than a revoked token has tries.
    monkeypatch.setattr(Throttle, "count", lambda *_: None)
    values = {"path": PATH, "snapshot": service.snapshot_id, "attachment": sha256(PICTURE).hexdigest()}
    values |= ANYTHING
    client = arrive(service, visitor)
    for method, template, row in registered(service):
        url = f"{template}?{row.query}".rstrip("?").format(**values)
        answer, where = client.request(method, url, **row.sends or {}), f"{method} {template}"
        assert answer.headers["cache-control"] == "private, no-store", where
        if row.access in LET_IN[visitor]:
            assert answer.status_code == row.status, where
        else:
            status, code = refusal_for(visitor, template)
            assert answer.status_code == status, where
            if status == 303:
                assert answer.headers["location"].startswith("/login"), where
            elif template.startswith("/api/") or "token" in visitor:
                assert answer.json()["code"] == code, where
        if row.access is not READ or READ not in LET_IN[visitor]:
            # A page may link back to the address that was asked for.
            shown = answer.text.replace(url, "")
            assert not [data for data in (SECRET, service.snapshot_id) if data in shown], where
        if "set-cookie" in answer.headers:
            client = arrive(service, visitor)

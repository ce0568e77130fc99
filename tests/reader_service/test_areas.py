"""Every route and MCP tool, against each kind of user, about a note in an area."""

import json
import re
import uuid
from hashlib import sha256
from urllib.parse import quote

import pytest

from reader_service.identity.throttle import Throttle
from tests.reader_service.publishing.authors import GRANTS, publish, request, save
from tests.reader_service.route_table import (
    ADMIN,
    ANYTHING,
    EITHER,
    OPEN,
    PUBLISH,
    READ,
    ROUTES,
    SIGNED_IN,
    TOOLS,
    WRITE,
    Probe,
)
from tests.reader_service.services import API, PASSWORD, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import access_file, make_workspace, write

SECRET = "walrus"
HIDDEN, MISSING = f"HR/{SECRET}/pay.md", "HR/nobody/pay.md"
PICTURE, UPLOAD = f"{SECRET} picture".encode(), f"%PDF-1.4 {SECRET}".encode()
NOTES = {
    HIDDEN: f"---\ntags: [{SECRET}]\n---\n# {SECRET}\n\nSalaries [[open]] [[broken {SECRET}]] ![[chart.png]]",
    "HR/gone.md": SECRET,
    f"HR/{SECRET}/gone.md": "Deleted",
    "outer.md": "![[pay]]",
    "open.md": "Salaries are paid monthly. [[pay]]",
    "chart.png": PICTURE,
}
PUBLISHING = {OPEN, SIGNED_IN, READ, WRITE, PUBLISH, EITHER}
KINDS = {
    "visitor": ((), (), {OPEN}),
    "guest": (["guest"], ["hr"], {OPEN, SIGNED_IN, READ}),
    "member": (["read"], ["it"], {OPEN, SIGNED_IN, READ}),
    "publisher": (GRANTS, [], PUBLISHING),
    "admin": ([*GRANTS, "admin"], [], {*PUBLISHING, ADMIN}),
    "member of the group": ([*GRANTS, "admin"], ["hr"], {*PUBLISHING, ADMIN}),
}
"""Grants, groups, and the rules that let them in."""
INSIDER = "member of the group"
SAY_SO_WITH_200 = ("POST /mcp", "GET /workspace/deleted", "GET /workspace/reviews/draft", "GET /workspace/watched")
"""They tell of a missing note in the body alone."""
HEADERS = {"Accept": "application/json, text/html, text/event-stream"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """The area is newer than the first snapshot. Its note has versions, a draft in review, a link and an edit."""
    with serving(make_workspace(tmp_path_factory.mktemp("areas"), NOTES, public={"documents": []})) as service:
        first, text = service.snapshot_id, NOTES[HIDDEN] + f"\n\nMore {SECRET}."
        deleted = dict.fromkeys(f"content/{path}" for path in NOTES if "gone" in path)
        service.publish(deleted | {"manifests/access.json": access_file(("HR/**", ["hr"]))})
        for name, (grants, groups, _) in KINDS.items():
            service.accounts.add(name, PASSWORD, grants, groups=groups)
        bob = service.user("bob", *GRANTS, groups=["hr"])
        assert publish(bob, save(bob, HIDDEN, text, NOTES[HIDDEN]), message=f"About {SECRET}").status_code == 200
        upload = bob.post(f"{API}/upload", params={"name": "scan.pdf", "path": HIDDEN}, content=UPLOAD).json()
        draft = save(bob, HIDDEN, f"{text} {upload['embed']}", text)
        assert bob.post(f"{API}/draft/submit", json=request() | draft).status_code == 200
        assert bob.post(f"{API}/shares", json={"operation_id": str(uuid.uuid4()), "path": HIDDEN}).status_code == 200
        write(service.root / COPY / "content", {HIDDEN: f"{text} Edited."})
        service.values = ANYTHING | {"snapshot": first, "author": service.accounts.named("bob").id}
        service.values |= {"attachment": sha256(PICTURE).hexdigest(), "upload": upload["id"]}
        yield service


def ask(service, client, route, probe, path):
    """Gives the status, and the text without the path if that was asked about, since a refusal may repeat it."""
    values = service.values | {"path": path, "operation": str(uuid.uuid4())}
    method, template = route.split()

    def filled(text, encode):
        return re.sub(r"\{(\w+)\}", lambda name: encode(values[name[1]]), text)

    url, body = filled(f"{template}?{probe.query}", quote), probe.body
    sent = {"json": json.loads(filled(json.dumps(body), str))} if isinstance(body, dict) else {"content": body}
    answer = client.request(method, url, headers=HEADERS, **sent)
    text = re.sub(r'(?<=request_id":")[^"]+|(?<=Request id <code>)[^<]+', "", answer.text)
    if "{path}" in f"{template}{probe}":
        text = text.replace(path, "").replace(quote(path, safe=""), "")
    return answer.status_code, text


def test_every_tool_has_a_row(service):
    listed = service.agent("member").post("/mcp", headers=HEADERS, **ROUTES["POST /mcp"].sends).json()
    assert {tool["name"] for tool in listed["result"]["tools"]} == TOOLS.keys()


def test_each_probe_reaches_the_note_for_a_member_of_the_group(service):
    """It comes first, and so fills every cache."""
    client, missed = service.sign_in(INSIDER), []
    for route, row in ROUTES.items():
        for probe in row.probes:
            status, text = ask(service, client, route, probe, HIDDEN)
            is_named = "{path}" in f"{route}{probe}" and SECRET not in ask(service, client, route, probe, MISSING)[1]
            if not (status == probe.status if probe.status else SECRET in text or (is_named and status == 200)):
                missed.append((route, probe, status, text[:200]))
    assert not missed, "\n".join(map(str, missed))
    assert client.get("/workspace/attention").json()["reviews"] == 1


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != INSIDER])
def test_to_anyone_else_the_note_is_missing(service, kind, monkeypatch):
    monkeypatch.setattr(Throttle, "count", lambda *_: None)
    client, let_in = service.client() if kind == "visitor" else service.sign_in(kind), KINDS[kind][2]
    for route, row in ROUTES.items():
        for probe in () if route.endswith("/logout") else row.probes or [Probe()]:
            status, text = ask(service, client, route, probe, HIDDEN)
            assert status < 500, route
            assert SECRET not in text, (route, probe)
            if row.access not in let_in:
                assert status in ((303, 401) if kind == "visitor" else (403,)), route
            elif "{path}" in f"{route}{probe}":
                assert (status, text) == ask(service, client, route, probe, MISSING), (route, probe)
                assert status in (303, 404) or route in SAY_SO_WITH_200, (route, probe)
    if PUBLISH in let_in:
        assert client.get("/workspace/attention").json()["reviews"] == 0
    if READ in let_in:
        assert ("paid monthly" in client.get("/workspace/docs/open.md").text) == (kind != "guest")

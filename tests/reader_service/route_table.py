"""Every route and MCP tool: who may call it, and how it could give away a note in an area.

In a query or a body, `{path}` stands for that note, `{snapshot}` for the first snapshot, and `{author}` for a user
who has a draft of it.
"""

from typing import NamedTuple

from reader_service.http.access import Access
from tests.reader_service.services import API, PASSWORD

OPEN, SIGNED_IN, READ, WRITE = Access.OPEN, Access.SIGNED_IN, Access.READ, Access.WRITE
PUBLISH, EITHER, ADMIN = Access.PUBLISH, Access.WRITE_OR_PUBLISH, Access.ADMIN
PEOPLE = "/api/workspace/people"
CREDENTIALS = {"username": "reader", "password": PASSWORD}


class Probe(NamedTuple):
    query: str = ""
    body: dict | bytes | None = None
    status: int | None = None
    """What a member of the area's group gets. Without it, their answer shows the note."""


class Row(NamedTuple):
    access: Access
    probes: tuple[Probe, ...] = ()
    query: str = ""
    status: int = 200
    """For a plain reader who is let in, and asks with `query` and `sends`."""
    sends: dict | None = None


def row(access, *probes, **keys):
    """A probe that is text is a query."""
    return Row(access, tuple(Probe(each) if isinstance(each, str) else each for each in probes), **keys)


def stale(**fields):
    """A write that gets as far as the check of its revision, and so changes nothing."""
    return Probe(body={"operation_id": "{operation}", "path": "{path}", "draft_revision": 9, **fields}, status=409)


CITATION = "/workspace/docs/{path}?snapshot={snapshot}"
TOOLS = {
    "list": {},
    "search": {"query": "salaries"},
    "read": {"path": "{path}"},
    "changes": {"since": "{snapshot}"},
    "check_citation": {"url": CITATION},
}
CALLS = [
    Probe(body={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}})
    for name, arguments in TOOLS.items()
]
NOTE, THEIRS = "path={path}", "path={path}&user={author}"
DRAFT = {"path": "{path}", "draft_revision": 2, "user": "{author}"}
OLD_FILE = {"path": "content/{path}", "sha256": "0" * 64}
TABS = [f"view={tab}" for tab in ("raw", "versions", "differences", "markdown")]
AGAINST_NEWEST = [
    Probe("snapshot={snapshot}&view=banner", status=200),
    "snapshot={snapshot}&view=differences&until=current",
]

ROUTES = {
    "GET /healthz": row(OPEN),
    "GET /readyz": row(OPEN),
    "GET /openapi.json": row(OPEN),
    "GET /metrics": row(OPEN, status=401),
    "GET /static/{fingerprint}/{name}": row(OPEN),
    "GET /": row(OPEN, status=303),
    "GET /workspace": row(OPEN, status=303),
    # Accounts
    "GET /login": row(OPEN),
    "POST /login": row(OPEN, status=303, sends={"data": CREDENTIALS}),
    "GET /login/oidc": row(OPEN, status=404),
    "GET /login/oidc/callback": row(OPEN, status=404),
    "GET /login/password": row(OPEN),
    "POST /api/identity/login": row(OPEN, sends={"json": CREDENTIALS}),
    "GET /api/identity/session": row(SIGNED_IN),
    "POST /api/identity/logout": row(SIGNED_IN, status=204),
    "POST /api/identity/password": row(SIGNED_IN, status=422, sends={"json": {}}),
    "POST /api/identity/password-link": row(OPEN, status=404, sends={"json": {"secret": "x", "password": PASSWORD}}),
    "POST /api/identity/password-link/check": row(OPEN, status=404, sends={"json": {"secret": "x"}}),
    "GET /api/identity/tokens": row(SIGNED_IN),
    "POST /api/identity/tokens": row(SIGNED_IN, status=201, sends={"json": {}}),
    "DELETE /api/identity/tokens/{token_id}": row(SIGNED_IN, status=404),
    "GET /workspace/tokens": row(SIGNED_IN),
    "GET /workspace/password": row(SIGNED_IN),
    "GET /workspace/people": row(ADMIN),
    f"GET {PEOPLE}": row(ADMIN),
    f"POST {PEOPLE}": row(ADMIN),
    f"GET {PEOPLE}/{{user_id}}": row(ADMIN),
    f"PUT {PEOPLE}/{{user_id}}": row(ADMIN),
    f"DELETE {PEOPLE}/{{user_id}}": row(ADMIN),
    f"POST {PEOPLE}/{{user_id}}/disable": row(ADMIN),
    f"POST {PEOPLE}/{{user_id}}/enable": row(ADMIN),
    f"POST {PEOPLE}/{{user_id}}/reset-password": row(ADMIN),
    f"DELETE {PEOPLE}/{{user_id}}/{{holding}}": row(ADMIN),
    # Reading
    "POST /mcp": row(READ, *CALLS, sends={"json": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}}),
    f"GET {API}": row(READ, "", "snapshot={snapshot}"),
    f"GET {API}/document": row(READ, NOTE, "path=open.md", "path=outer.md&snapshot={snapshot}", query=NOTE),
    f"GET {API}/raw": row(READ, NOTE, "path=HR/gone.md&snapshot={snapshot}", query=NOTE),
    f"GET {API}/attachment": row(READ, "id={attachment}", query="id={attachment}"),
    f"GET {API}/search": row(READ, "q=salaries", "q=salaries&snapshot={snapshot}", query="q={path}"),
    f"GET {API}/versions": row(READ, Probe(NOTE, status=200), query=NOTE),
    f"GET {API}/differences": row(READ, NOTE + "&since={snapshot}", query=NOTE + "&since={snapshot}"),
    f"GET {API}/read": row(READ, NOTE, "path=open.md", query=NOTE),
    f"GET {API}/changes": row(READ, "since={snapshot}", query="since={snapshot}"),
    f"GET {API}/cite": row(READ, f"url={CITATION}", query=f"url={CITATION}"),
    "GET /workspace/docs": row(READ, "", "q=salaries", "folder=HR"),
    "GET /workspace/docs/{path}": row(READ, "", "snapshot={snapshot}", *TABS, *AGAINST_NEWEST),
    "GET /workspace/docs/llms.txt": row(READ, ""),
    "GET /workspace/tree": row(READ, "folder=HR"),
    "GET /workspace/graph": row(READ, "", "around=open.md", "around={path}"),
    "GET /workspace/theme/{path}": row(READ, status=404),
    # Writing
    f"PUT {API}/draft": row(WRITE, stale(markdown="", source_sha256=None)),
    f"GET {API}/draft": row(WRITE, THEIRS),
    f"DELETE {API}/draft": row(WRITE, Probe(NOTE, status=404)),
    f"GET {API}/draft/start": row(WRITE, NOTE),
    f"GET {API}/draft/differences": row(EITHER, THEIRS),
    f"GET {API}/drafts": row(WRITE),
    f"POST {API}/draft/delete": row(WRITE, stale()),
    f"POST {API}/draft/rename": row(
        WRITE,
        stale(new_path="new.md"),
        stale(path="outer.md", new_path="{path}", draft_revision=0)._replace(status=422),
    ),
    f"POST {API}/draft/restore": row(WRITE, stale(snapshot="{snapshot}")),
    f"POST {API}/draft/supersede": row(WRITE, stale(new_path="new.md")),
    f"POST {API}/draft/submit": row(WRITE, stale()),
    f"POST {API}/upload": row(WRITE, Probe(NOTE + "&name=a.pdf", b"%PDF-1.4", 200)),
    f"GET {API}/upload": row(EITHER, "id={upload}"),
    f"POST {API}/preview": row(
        WRITE,
        Probe(body={"path": "new.md", "markdown": "[[pay]]"}),
        Probe(body={"path": "HR/new.md", "markdown": "![[pay]]"}),
    ),
    f"POST {API}/excerpts": row(
        WRITE,
        Probe(body={"path": "new.md", "markdown": "", "excerpts": ["[[pay]]", "![[pay]]"]}),
        Probe(body={"path": "HR/new.md", "markdown": "", "excerpts": ["![[pay]]"]}),
    ),
    f"POST {API}/blocks": row(WRITE),
    f"POST {API}/merge": row(EITHER),
    f"POST {API}/completions": row(WRITE, Probe(body={"path": "new.md", "query": "pa"})),
    f"POST {API}/properties": row(WRITE, Probe(body={"names": ["pay"]}, status=200)),
    f"POST {API}/properties/values": row(WRITE, Probe(body={"name": "tags"})),
    f"GET {API}/templates": row(WRITE, Probe(status=200)),
    f"POST {API}/templates/fill": row(WRITE, Probe(body={"template": "{path}", "path": "new.md"}, status=404)),
    "GET /workspace/edit/{path}": row(WRITE, ""),
    "GET /workspace/folders": row(WRITE, ""),
    "GET /workspace/drafts": row(WRITE),
    "GET /workspace/deleted": row(WRITE, "", Probe(NOTE, status=200)),
    "GET /workspace/attention": row(EITHER),
    # Publishing
    f"GET {API}/reviews": row(PUBLISH, ""),
    f"POST {API}/reviews/return": row(PUBLISH, stale(user="{author}")),
    f"POST {API}/publish": row(
        PUBLISH, Probe(body={"operation_id": "{operation}", "drafts": [DRAFT | {"draft_revision": 9}]}, status=409)
    ),
    f"POST {API}/publish/plan": row(EITHER, Probe(body={"drafts": [DRAFT]})),
    f"GET {API}/operations/{{operation_id}}": row(SIGNED_IN, status=403),
    f"GET {API}/audit": row(PUBLISH, ""),
    f"GET {API}/sync": row(PUBLISH, ""),
    f"POST {API}/sync": row(PUBLISH),
    # No clash waits here. test_clashes.py has one in an area.
    f"GET {API}/sync/clash": row(PUBLISH),
    f"GET {API}/sync/clash/file": row(PUBLISH),
    f"POST {API}/sync/settle": row(PUBLISH),
    f"GET {API}/working-copy": row(PUBLISH, ""),
    f"POST {API}/working-copy/publish": row(
        PUBLISH, Probe(body={"operation_id": "{operation}", "files": [OLD_FILE]}, status=409)
    ),
    f"POST {API}/working-copy/plan": row(PUBLISH, Probe(body={"files": [OLD_FILE]}, status=409)),
    f"POST {API}/working-copy/settle": row(
        PUBLISH, Probe(body=OLD_FILE | {"source_sha256": None, "side": "ours"}, status=409)
    ),
    f"GET {API}/working-copy/image": row(PUBLISH, Probe("path=content/{path}&sha256=" + "0" * 64, status=404)),
    "GET /workspace/reviews": row(PUBLISH, ""),
    "GET /workspace/reviews/draft": row(PUBLISH, THEIRS),
    "GET /workspace/working-copy": row(PUBLISH, "part=true"),
    "GET /workspace/sync": row(PUBLISH, ""),
    "GET /workspace/audit": row(PUBLISH, ""),
    # Notifications. The watch that the first probe makes is the one that the next row shows.
    f"PUT {API}/watches": row(SIGNED_IN, Probe(NOTE, status=204), query="path=missing.md", status=404),
    f"GET {API}/watches": row(SIGNED_IN, ""),
    f"POST {API}/watches/seen": row(SIGNED_IN, status=204, sends={"json": {}}),
    f"DELETE {API}/watches": row(SIGNED_IN, query="path=missing.md", status=204),
    "GET /workspace/notifications": row(SIGNED_IN),
    "GET /workspace/watched": row(SIGNED_IN, Probe(NOTE, status=200)),
    "GET /api/identity/notifications": row(SIGNED_IN),
    "PUT /api/identity/notifications": row(SIGNED_IN, sends={"json": {}}),
    # Areas and share links
    "GET /workspace/areas": row(ADMIN),
    f"GET {API}/areas": row(ADMIN),
    f"POST {API}/areas": row(ADMIN),
    f"GET {API}/areas/places": row(ADMIN, "q=pay"),
    f"POST {API}/areas/plan": row(ADMIN),
    f"POST {API}/shares": row(PUBLISH, Probe(body={"operation_id": "{operation}", "path": "{path}"}, status=200)),
    f"GET {API}/shares": row(SIGNED_IN, ""),
    f"GET {API}/shares/preview": row(PUBLISH, NOTE),
    f"DELETE {API}/shares/{{share_id}}": row(SIGNED_IN, status=404),
    "GET /workspace/shares": row(SIGNED_IN, ""),
    "GET /workspace/shares/preview": row(PUBLISH, NOTE),
    "GET /share/{secret}": row(OPEN, status=404),
    "GET /share/{secret}/{attachment_id}": row(OPEN, status=404),
}
ANYTHING = dict.fromkeys(
    ("fingerprint", "operation_id", "token_id", "user_id", "share_id", "secret", "attachment_id"), "any"
) | {"name": "note.css", "holding": "tokens"}
"""For the other names in a route's address."""

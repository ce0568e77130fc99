"""Nothing outside `documents/` reads a snapshot without a scope: by reading the code, and by asking every route."""

import ast
import re
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import pytest

import reader_service
from reader_service.app import create_routes
from reader_service.documents.library import Library
from reader_service.documents.scope import EVERYTHING, Scope
from reader_service.errors import ServiceError
from reader_service.http import gate
from reader_service.http.access import Access
from reader_service.http.metrics import Metrics
from tests.reader_service.publishing.authors import GRANTS, publish, request, save
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import make_workspace, write

SERVICE = Path(reader_service.__file__).parent
TO_THE_STORE = {"store", "reader_store", "blobs", "Store", "Snapshots", "Indexes", "_snapshot", "_snapshots"}
MAY_OPEN_THE_STORE = {
    "backup/": "copies it for an operator",
    "doctor/": "verifies it for an operator",
    "commands/serve.py": "checks at the start that the served snapshot opens",
    "publishing/publish.py": "writes it",
    "publishing/deploy.py": "writes the site from the public snapshot",
    "publishing/stored_paths.py": "compares paths, and reads no text",
}


def modules_that(uses):
    """Outside `documents/`."""
    files = {file.relative_to(SERVICE).as_posix(): file for file in SERVICE.rglob("*.py")}
    found = (name for name, file in files.items() if any(map(uses, ast.walk(ast.parse(file.read_bytes())))))
    return {name for name in found if not name.startswith("documents/")}


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def test_only_writers_and_the_operators_tools_open_the_store():
    def opens(node):
        match node:
            case ast.Call(ast.Attribute(attr="store" | "blobs"), args=[_, *_]):  # Of drafts, or of git.
                return False
            case ast.Call(function):
                return name_of(function) in TO_THE_STORE
            case ast.Attribute(attr=name):
                return name in TO_THE_STORE - {"store", "blobs"}
        return False

    opening = modules_that(opens)
    assert {name for name in opening if not name.startswith(tuple(MAY_OPEN_THE_STORE))} == set()
    assert all(any(name.startswith(allowed) for name in opening) for allowed in MAY_OPEN_THE_STORE)


def test_only_the_gate_and_local_commands_choose_a_scope():
    def chooses(node):
        makes_one = isinstance(node, ast.Call) and name_of(node.func) == "Scope"
        return makes_one or name_of(node) in ("EVERYTHING", "local_answers")

    assert {name for name in modules_that(chooses) if not name.startswith("commands/")} == {"http/gate.py"}


def test_no_template_reaches_a_private_attribute():
    templates = list(SERVICE.rglob("*.html"))
    assert templates
    assert [file.name for file in templates if re.search(r"\w\._\w", file.read_text("utf-8"))] == []


SECRET = "walrus"
HIDDEN, GONE, PICTURE = f"{SECRET}/pay.md", f"{SECRET}/gone.md", f"{SECRET} picture".encode()
NARROW = Scope(frozenset({HIDDEN, GONE}))
NOTES = {
    HIDDEN: f"---\ntags: [{SECRET}]\n---\n# {SECRET}\n\nSalaries [[open]] ![[chart.png]]",
    GONE: SECRET,
    "outer.md": "![[pay]]",
    "open.md": "Salaries are paid monthly.",
    "chart.png": PICTURE,
}
SHOW_NO_DOCUMENT = {
    "/workspace/attention",
    "/workspace/drafts",
    "/workspace/sync",
    "/workspace/theme/{path}",
    f"{API}/draft",
    f"{API}/drafts",
    f"{API}/sync",
    f"{API}/upload",
}
"""Counts, the last sync, the look's files, and the asker's own drafts and uploads."""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """The hidden note has two versions, a submitted draft and an unpublished edit; its neighbour was deleted."""
    with serving(make_workspace(tmp_path_factory.mktemp("scope"), NOTES, public={"documents": []})) as service:
        service.first, text = service.snapshot_id, NOTES[HIDDEN] + f"\n\nMore {SECRET}."
        service.publish({f"content/{GONE}": None})
        bob, service.ann = service.user("bob", *GRANTS), service.user("ann", *GRANTS)
        assert publish(bob, save(bob, HIDDEN, text, NOTES[HIDDEN])).status_code == 200
        service.draft = save(bob, HIDDEN, f"{text} Again.", text)
        assert bob.post(f"{API}/draft/submit", json=request() | service.draft).status_code == 200
        write(service.root / COPY / "content", {HIDDEN: f"{text} Edited."})
        yield service


def questions(service):
    """By route: requests whose answers each show the secret to someone who may read everything."""
    path, first, bob = quote(HIDDEN), service.first, service.accounts.named("bob").id
    citation = f"/workspace/docs/{path}?snapshot={first}"
    tools = {
        "list": {},
        "search": {"query": "salaries"},
        "read": {"path": "outer.md"},
        "changes": {"since": first},
        "check_citation": {"url": citation},
    }
    calls = [{"method": "tools/call", "params": {"name": name, "arguments": given}} for name, given in tools.items()]
    tabs = [f"?view={tab}" for tab in ("raw", "versions", "differences", "markdown")]
    queries = {
        API: ["", f"snapshot={first}"],
        f"{API}/document": [f"path={path}", "path=open.md", "path=outer.md"],
        f"{API}/raw": [f"path={path}", f"path={GONE}&snapshot={first}"],
        f"{API}/attachment": [f"id={sha256(PICTURE).hexdigest()}"],
        f"{API}/search": ["q=salaries"],
        f"{API}/differences": [f"path={path}&since={first}"],
        f"{API}/read": ["path=outer.md"],
        f"{API}/changes": [f"since={first}"],
        f"{API}/cite": [f"url={quote(citation)}"],
        f"{API}/draft/start": [f"path={path}"],
        f"{API}/draft/differences": [f"path={path}&user={bob}"],
        f"{API}/reviews": [""],
        f"{API}/audit": [""],
        f"{API}/working-copy": [""],
        "/workspace/docs": ["", "q=salaries"],
        "/workspace/docs/llms.txt": [""],
        "/workspace/tree": [""],
        "/workspace/graph": ["", "around=open.md", f"around={path}"],
        "/workspace/folders": [""],
        "/workspace/deleted": [""],
        "/workspace/reviews": [""],
        "/workspace/reviews/draft": [f"path={path}&user={bob}"],
        "/workspace/working-copy": ["part=true"],
        "/workspace/audit": [""],
    }
    asked = {route: [(f"{route}?{query}", None) for query in each] for route, each in queries.items()}
    pages = ["open.md", "outer.md", path, *(path + tab for tab in tabs)]
    return asked | {
        "/workspace/docs/{path}": [(f"/workspace/docs/{page}", None) for page in pages],
        "/workspace/edit/{path}": [(f"/workspace/edit/{path}", None)],
        "/mcp": [("/mcp", {"jsonrpc": "2.0", "id": 1, **call}) for call in calls],
        f"{API}/preview": [(f"{API}/preview", {"path": "new.md", "markdown": "![[pay]]"})],
        f"{API}/completions": [(f"{API}/completions", {"path": "new.md", "query": "pa"})],
        f"{API}/publish/plan": [(f"{API}/publish/plan", {"drafts": [service.draft | {"user": bob}]})],
    }


def test_every_route_that_reads_is_asked(service):
    routes = create_routes(service.workspace, service.database, Metrics()).routes
    handlers = {route.path_format: route.route_handler_map.get("GET") for route in routes}
    guarded = {path for path, found in handlers.items() if found and Access.of(found[0]).grants}
    assert guarded - questions(service).keys() == SHOW_NO_DOCUMENT | {f"{API}/versions"}


def test_no_answer_and_no_cache_gives_what_is_outside_the_scope(service, monkeypatch):
    def shows_secret(url, body):
        headers = {"Accept": "application/json, text/html, text/event-stream", "Range": "bytes=0-99"}
        answer = service.ann.request("POST" if body else "GET", url, json=body, headers=headers)
        assert answer.status_code < 500, url
        # A refusal may repeat the path that was asked for.
        echoes = HIDDEN in f"{url}{body}" or GONE in url
        return SECRET in (re.sub(f"{SECRET}(/|%2F)", "", answer.text) if echoes and is_narrow else answer.text)

    asked = [question for each in questions(service).values() for question in each]
    for is_narrow in (False, True, False):
        monkeypatch.setattr(gate, "scope_for", lambda _, narrow=is_narrow: NARROW if narrow else EVERYTHING)
        assert [question for question in asked if shows_secret(*question) == is_narrow] == []
        assert service.ann.get(f"{API}/versions", params={"path": HIDDEN}).status_code == (404 if is_narrow else 200)
        assert service.ann.get("/workspace/attention").json()["reviews"] == (0 if is_narrow else 1)
        assert "paid monthly" in service.ann.get("/workspace/docs/open.md").text


def test_a_view_reads_no_document_or_version_of_a_wider_one(service):
    library = Library(service.workspace)
    hidden, narrow = library.view(EVERYTHING, service.first).document(HIDDEN), library.view(NARROW, service.first)
    for read in (narrow.html, narrow.markdown, narrow.source):
        with pytest.raises(KeyError):
            read(hidden)
    with pytest.raises(ServiceError):
        library.read_attachment(narrow, sha256(PICTURE).hexdigest())
    assert library.earlier_source(EVERYTHING, HIDDEN, hidden.source_sha256) == NOTES[HIDDEN].encode()
    assert library.earlier_source(NARROW, HIDDEN, hidden.source_sha256) is None

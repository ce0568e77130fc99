"""Nothing outside `documents/` reads a snapshot without a scope."""

import ast
import re
from hashlib import sha256
from pathlib import Path

import pytest

import reader_service
from reader_service.documents.library import Library
from reader_service.documents.scope import EVERYTHING, Scope
from reader_service.errors import ServiceError
from reader_service.sync.run import sync
from site_builder.areas import Reader
from site_builder.workspace import Workspace
from tests.workspaces import access_file, make_workspace

SERVICE = Path(reader_service.__file__).parent
TO_THE_STORE = {"store", "reader_store", "blobs", "Store", "Snapshots", "Indexes", "_snapshot", "_snapshots"}
MAY_OPEN_THE_STORE = {
    "backup/": "copies it for an operator",
    "doctor/": "verifies it for an operator",
    "commands/serve.py": "checks at the start that the served snapshot opens",
    "publishing/publish.py": "writes it",
    "publishing/deploy.py": "writes the site from the public snapshot",
    "publishing/stored_paths.py": "compares two publications for a publish",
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


def test_a_scope_is_some_users_own_except_in_local_commands():
    def chooses(node):
        makes_one = isinstance(node, ast.Call) and name_of(node.func) == "Scope"
        return makes_one or name_of(node) in ("EVERYTHING", "local_answers")

    # A shared page is composed from the whole vault, as a build composes it: the flow of text is what narrows it.
    assert {name for name in modules_that(chooses) if not name.startswith("commands/")} == {"shares/renditions.py"}


def test_no_template_reaches_a_private_attribute():
    templates = list(SERVICE.rglob("*.html"))
    assert templates
    assert [file.name for file in templates if re.search(r"\w\._\w", file.read_text("utf-8"))] == []


def test_a_view_reads_no_document_or_version_of_a_wider_one(tmp_path):
    text = "Salaries ![[chart.png]]"
    notes = {"HR/pay.md": text, "chart.png": b"chart", "../manifests/access.json": access_file(("HR/**", ["hr"]))}
    workspace = Workspace.at(make_workspace(tmp_path, notes, public={"documents": []}))
    sync(workspace)
    library, member = Library(workspace), Scope(Reader())
    hidden, narrow = library.view(EVERYTHING).document("HR/pay.md"), library.view(member)
    for read in (narrow.html, narrow.markdown, narrow.source):
        with pytest.raises(KeyError):
            read(hidden)
    with pytest.raises(ServiceError):
        library.read_attachment(narrow, sha256(b"chart").hexdigest())
    assert library.earlier_source(EVERYTHING, hidden.path, hidden.source_sha256) == text.encode()
    assert library.earlier_source(member, hidden.path, hidden.source_sha256) is None

"""Bases and property types in the service."""

import json
import subprocess
from uuid import uuid4

import pytest

from reader_service.documents.addresses import PAGES
from site_builder.snapshot.export import exported_files
from tests.reader_service.publishing.web_writes import publish, publish_files
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import git, pressmark, write

ALL = ("read", "write", "publish")
TYPES = "content/.obsidian/types.json"


def base(view="Shelf", column="Title"):
    return (
        "---\nfilters: file.inFolder('open')\n"
        f"properties:\n  file.name:\n    displayName: {column}\n"
        f"views:\n  - type: table\n    name: {view}\n    order: [file.name]\n"
    )


@pytest.fixture
def service(serve):
    notes = {
        "open/home.md": "![[Open.base]]",
        "open/dune.md": "---\nyear: 1965\n---\n",
        "team.md": "![[Team.base]]",
        **{f"views/{name}.base": base() for name in ("Open", "Team", "Page", "Unused")},
    }
    running = serve(notes, public={"documents": ["open/**"]}, internal={"documents": ["*.md", "views/Page.base"]})
    running.web = running.user("web", *ALL)
    return running


def read(service, path):
    return service.web.get(f"{PAGES}/{path}", headers={"Accept": "text/markdown"}).text


def listed(service):
    changes = service.web.get(f"{API}/working-copy").json()
    return {file["path"]: file for file in changes["files"]}, changes["newly_public"]


def test_a_base_s_page_is_read_and_searched_but_not_edited(service):
    web, path = service.web, "views/Page.base"
    text = read(service, path)
    assert "## Shelf" in text and "dune" in text and "inFolder" not in text
    assert path in web.get(f"{API}/search", params={"q": "Shelf"}).text
    raw = web.get(f"{API}/raw", params={"path": path})
    assert (raw.text, raw.headers["Content-Type"]) == (base(), "text/plain; charset=utf-8")
    assert web.get(f"{API}/raw", params={"path": path, "anchor": "shelf"}).status_code == 404

    exported = dict(exported_files(service.workspace.store(), service.snapshot_id))
    assert b"## Shelf" in exported[f"markdown/{path}.md"]

    cited = {"url": f"{PAGES}/{path}?snapshot={service.snapshot_id}#shelf"}
    assert web.get(f"{API}/cite", params=cited).json()["state"] == "current"
    service.publish({f"content/{path}": base(column="Book")})
    assert web.get(f"{API}/cite", params=cited).json()["state"] == "changed"
    for view in ("text", "raw", "versions", "differences"):
        page = web.get(f"{PAGES}/{path}", params={"view": view}, headers={"Accept": "text/html"})
        assert (
            page.status_code == 200 and "/workspace/edit/" not in page.text and f'data-path="{path}"' not in page.text
        )
    draft = {"operation_id": str(uuid4()), "path": path, "draft_revision": 0, "source_sha256": None, "markdown": "x"}
    for refused in (web.put(f"{API}/draft", json=draft), web.get(f"/workspace/edit/{path}")):
        assert refused.status_code == 422 and "Edit it in Obsidian" in refused.text


def test_results_follow_a_renamed_and_a_deleted_note(service):
    request = {"operation_id": str(uuid4()), "path": "open/dune.md", "new_path": "open/arrakis.md", "draft_revision": 0}
    revision = service.web.post(f"{API}/draft/rename", json=request).json()["draft_revision"]
    drafts = [{"path": "open/dune.md", "draft_revision": revision}]
    request = {"operation_id": str(uuid4()), "drafts": drafts, "confirm_public": ["open/arrakis.md"]}
    assert service.web.post(f"{API}/publish", json=request).json()["state"] == "succeeded"
    assert "arrakis" in read(service, "views/Page.base")

    source = service.web.get(f"{API}/raw", params={"path": "open/arrakis.md"}).headers["X-Content-SHA256"]
    request = {"operation_id": str(uuid4()), "path": "open/arrakis.md", "draft_revision": 0, "source_sha256": source}
    revision = service.web.post(f"{API}/draft/delete", json=request).json()["draft_revision"]
    assert publish(service.web, "open/arrakis.md", revision).json()["state"] == "succeeded"
    assert "arrakis" not in read(service, "views/Page.base")


def test_an_edited_base_needs_confirming_only_if_it_changes_the_public_site(service):
    edits = {f"content/views/{name}.base": base(column="Book") for name in ("Page", "Team", "Unused")}
    write(service.root / COPY, edits | {"content/views/Open.base": f"{base()}# A remark\n"})
    files, exposed = listed(service)
    assert (list(files), exposed) == ([f"content/views/{name}.base" for name in ("Open", "Page", "Team")], [])
    assert publish_files(service.web, files.values()).json()["state"] == "succeeded"
    assert "Book" in read(service, "team.md")

    write(service.root / COPY, {"content/views/Open.base": base(column="Work")})
    files, exposed = listed(service)
    assert exposed == ["views/Open.base"]
    assert publish_files(service.web, files.values()).json()["code"] == "exposure_unconfirmed"
    assert publish_files(service.web, files.values(), confirm_public=exposed).json()["state"] == "succeeded"
    assert "Work" in read(service, "open/home.md")


def test_types_go_out_only_if_they_retype_a_document_and_the_web_sees_no_others(service):
    write(service.root / COPY, {TYPES: {"types": {"salary": "number"}}})
    assert listed(service) == ({}, [])
    write(service.root / COPY, {TYPES: {"types": {"salary": "number", "year": "text"}}})
    files, _ = listed(service)
    assert "year" in json.dumps(files[TYPES]) and "salary" not in json.dumps(files)
    assert publish_files(service.web, files.values()).json()["state"] == "succeeded"
    assert "salary" in git(service.root / COPY, "show", f"HEAD:{TYPES}")


@pytest.mark.slow
@pytest.mark.one_database
def test_a_named_note_takes_its_base_along_and_a_moved_page_keeps_its_entry(service):
    copy = service.root / COPY

    def published(*paths):
        pressmark(service.root, "publish", *paths, stdin=subprocess.DEVNULL)
        return git(copy, "show", "--name-only", "--no-renames", "--format=").splitlines()

    write(copy, {"content/team.md": "![[New.base]]", "content/views/New.base": "", "content/views/Unused.base": ""})
    assert published("team.md") == ["content/team.md", "content/views/New.base"]
    (copy / "content/views/Page.base").rename(copy / "content/Moved.base")
    assert published() == ["content/Moved.base", "content/views/Page.base", "manifests/internal-documents.json"]

import json

import pytest
from msgspec.structs import replace

from site_builder.building.repair import repair_store
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import silent
from site_builder.snapshot.model import Snapshot, sha256
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.store import object_key
from site_builder.snapshot.verify import verify_store
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.workspaces import commit, files_in, make_workspace, pressmark

PICTURE = b"a picture"


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(make_workspace(tmp_path, {"a.md": "first ![[p.png]]", "b.md": "B", "p.png": PICTURE}))


def publish(workspace, change=lambda snapshot: snapshot):
    revision = commit(workspace.root)
    made = make_snapshots(read_vault(workspace.root, revision))
    public, internal = change(made.public), change(made.internal)
    with workspace.store().writing() as store:
        store.add(public)
        store.add(internal)
    workspace.publications().publish(Pointer(public.id, internal.id), revision)
    return internal


def test_any_file_of_an_old_snapshot_is_made_again_under_the_config_of_its_commit(workspace):
    publish(workspace)
    files = [file for folder in ("objects", "manifests") for file in (workspace.snapshots / folder).rglob("*")]
    commit(workspace.root, {"content/a.md": None, "content/p.png": None, "pressmark.toml": '[site]\nname = "New"\n'})
    workspace = Workspace.at(workspace.root)
    publish(workspace)
    for number, file in enumerate(file for file in files if file.is_file()):
        file.unlink() if number % 2 else file.write_bytes(b"damaged")
        found = repair_store(workspace, silent)
        assert (bool(found.repaired), found.diagnostics, file.is_file()) == (True, [], True)
        assert verify_store(workspace.store()).diagnostics == ()


def test_of_another_releases_snapshot_what_matches_is_restored_and_the_rest_is_named(workspace):
    html = b"<p>as another release wrote it</p>"

    def by_another_release(snapshot):
        documents = [replace(d, body_sha256=sha256(html)) for d in snapshot.manifest.documents]
        manifest = replace(snapshot.manifest, documents=(documents[0], snapshot.manifest.documents[1]))
        return Snapshot.of(manifest, lambda digest: html if digest == sha256(html) else snapshot.read(digest))

    old = publish(workspace, by_another_release)
    for digest in old.manifest.objects():
        workspace.blobs().delete(object_key(digest))
    workspace.blobs().put([(object_key(sha256(b"unused")), b"damaged")])
    done = pressmark(workspace.root, "snapshot", "repair", "--json")
    assert (done.returncode, old.id in json.loads(done.stdout)["damaged"]) == (1, True)
    assert f'Snapshot {old.id[:12]} still lacks "a.md":' in done.stderr
    (fault,) = verify_store(workspace.store()).diagnostics
    assert (fault.path.endswith(sha256(html)), old.id[:12] in fault.message) == (True, True)
    assert PICTURE in files_in(workspace.snapshots).values()


def test_sources_and_attachments_are_restored_though_this_release_would_not_select_them(workspace, monkeypatch):
    old = publish(workspace)
    lost = old.documents["a.md"].source_sha256, sha256(PICTURE)
    for digest in lost:
        workspace.blobs().delete(object_key(digest))
    monkeypatch.setattr("site_builder.source.listing.Listing.excludes", lambda _, path: path == "a.md")
    assert repair_store(workspace, silent).damaged == []
    assert [workspace.store().read(digest) for digest in lost] == [b"first ![[p.png]]", PICTURE]

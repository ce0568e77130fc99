"""What a sync asks of a bucket follows the size of the change, and still mends what is damaged."""

import threading

import pytest

from reader_service.sync.run import sync
from site_builder.building.repair import repair_store
from site_builder.progress import silent
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import object_key
from site_builder.workspace import Workspace
from tests import fake_s3
from tests.workspaces import commit, make_workspace, set_environment

pytestmark = pytest.mark.one_database
KEY = object_key(sha256(b"Note 1"))


@pytest.fixture
def server():
    with fake_s3.FakeS3() as running:
        yield running


def synced(tmp_path, server, notes):
    root = make_workspace(tmp_path, {f"{number}.md": f"Note {number}" for number in range(notes)})
    sync(Workspace.at(set_environment(root, **server.settings)))
    return root


def test_a_one_note_sync_reads_few_objects(tmp_path, server):
    root, asked = synced(tmp_path, server, 150), []
    commit(root, {"content/1.md": "Changed"})
    server.before = lambda request: asked.append((request.command, request.key))
    sync(Workspace.at(root))
    read, written = ({key for how, key in asked if how == wanted and "objects/" in key} for wanted in ("GET", "PUT"))
    assert read == written
    assert len(asked) < 60


def test_a_sync_mends_what_was_deleted_or_overwritten(tmp_path, server):
    root, lost = synced(tmp_path, server, 3), object_key(sha256(b"Note 2"))
    server.objects[KEY] = b"Nope 1"
    del server.objects[lost]
    sync(Workspace.at(root))
    assert (server.objects[KEY], server.objects[lost]) == (b"Note 1", b"Note 2")


def test_a_repair_mends_rot_that_left_the_etag_alone(tmp_path, server, monkeypatch):
    monkeypatch.setattr(fake_s3, "_etag", lambda _: '"always"')
    workspace = Workspace.at(synced(tmp_path, server, 3))
    server.objects[KEY] = b"Nope 1"
    assert repair_store(workspace, silent).damaged == []
    assert server.objects[KEY] == b"Note 1"


def test_without_its_ledger_a_writer_reads_back_several_at_a_time(tmp_path, server):
    root = synced(tmp_path, server, 4)
    (root / ".pressmark/cache/etags.json").write_bytes(b"\xff{")
    together = threading.Barrier(4, timeout=20)
    server.before = lambda request: "objects/" in request.key and together.wait() and None
    server.requests.clear()
    assert not Workspace.at(root).store().lacking(sha256(b"Note %d" % number) for number in range(4))
    assert server.requests["GET"] == 1 + 4

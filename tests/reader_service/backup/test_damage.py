import tracemalloc

import pytest

from reader_service.backup.restoring import restore
from reader_service.backup.saving import back_up
from site_builder.building.repair import repair_store
from site_builder.progress import silent
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import object_key, record_key
from site_builder.snapshot.verify import verify_publications, verify_store
from site_builder.workspace import Workspace
from tests.reader_service.backup.test_backup import fresh_clone, succeeds
from tests.reader_service.publishing.authors import GRANTS, publish, save
from tests.reader_service.sync.syncing import COPY, served_text, synced
from tests.workspaces import files_in, git, pressmark

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


@pytest.fixture
def service(serve):
    """Its `old` snapshot is of a commit that only the working copy has."""
    service = serve({"a.md": "first"})
    ann = service.user("ann", *GRANTS)
    service.old = publish(ann, save(ann, "a.md", "from the web", "first")).json()["snapshot_id"]
    publish(ann, save(ann, "a.md", "newest", "from the web"))
    return service


def saved(service, file):
    return back_up(service.workspace, service.database, file, silent, lambda: None)


def restored(service, file):
    workspace = Workspace.at(fresh_clone(service.root, file.with_suffix("")))
    restore(workspace, file, force=False, progress=silent, on_wait=lambda: None)
    return workspace


def test_a_backup_names_what_it_lacks_and_the_repair_changes_only_the_store(service, tmp_path):
    root, file = service.root, tmp_path / "saved.zip"
    (root / "snapshots" / object_key(sha256(b"from the web"))).write_bytes(b"damaged")
    done = pressmark(root, "backup", file)
    assert done.returncode == 0
    assert all(words in done.stderr for words in ('"a.md"', service.old[:12], "`pressmark snapshot repair`"))

    new = fresh_clone(root, tmp_path / "new")
    assert (pressmark(new, "restore", file).stderr, served_text(new)) == (done.stderr, "newest")

    def outside_the_store():
        files = {name: data for name, data in files_in(new).items() if not name.startswith("snapshots/objects/")}
        return files, git(new / COPY, "for-each-ref")

    before = outside_the_store()
    assert service.old in succeeds(new, "snapshot", "repair")
    assert (outside_the_store(), verify_store(Workspace.at(new).store()).diagnostics) == (before, ())


def test_no_damaged_file_stops_a_backup_or_its_restore(service, tmp_path):
    part = object_key(service.workspace.store().record(service.old).parts[-1])
    for number, key in enumerate(
        (part, record_key(service.old), "publications/0000000002.json", "pointers/published.json")
    ):
        file, backup = service.root / "snapshots" / key, tmp_path / f"{number}.zip"
        sound = file.read_bytes()
        file.write_bytes(b"{")
        assert [found.path for found in saved(service, backup).missing] == [f"snapshots/{key}"]
        file.write_bytes(sound)
        new = restored(service, backup)
        synced(new.root)
        assert (repair_store(new, silent).damaged, served_text(new.root)) == ([], "newest")
        assert [*verify_store(new.store()).diagnostics, *verify_publications(new.store(), new.publications())] == []


def test_the_backup_that_is_replaced_hands_on_what_the_store_has_lost_since(service, tmp_path):
    file = tmp_path / "saved.zip"
    saved(service, file)
    service.workspace.blobs().delete(object_key(sha256(b"from the web")))
    assert saved(service, file).missing == []
    assert restored(service, file).store().read(sha256(b"from the web")) == b"from the web"


def test_a_large_attachment_is_never_held_whole(serve, tmp_path):
    size = 24 * 1024 * 1024
    service = serve({"a.md": "![[film.mp4]]", "film.mp4": bytes(size)}, public={"documents": []})
    tracemalloc.start()
    try:
        saved(service, tmp_path / "saved.zip")
        new = restored(service, tmp_path / "saved.zip")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 2
    assert len(new.store().read(sha256(bytes(size)))) == (new.root / COPY / "content/film.mp4").stat().st_size == size

"""A writer reads back only the objects whose files have changed, and still mends what is damaged."""

import os

import pytest

from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.file_ledger import FileLedger
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import Store, object_key
from tests.site_builder.snapshot.samples import snapshot_of

SNAPSHOT = snapshot_of({"a.md": "First", "b.md": "Second"})
KEY = object_key(sha256(b"First"))


class Folder(FileBlobs):
    def __init__(self, root):
        super().__init__(root / "store")
        self.object, self.ledger, self.read = root / "store" / KEY, root / "ledger", []

    def stream(self, key):
        self.read.append(key)
        return super().stream(key)

    def add(self):
        """Gives the keys that were read back."""
        self.read.clear()
        with Store(self, FileLedger(self._root, self.ledger)).writing() as store:
            store.add(SNAPSHOT)
        return self.read

    def date_ledger(self, nanoseconds):
        os.utime(self.ledger, ns=(nanoseconds, nanoseconds))


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    assert folder.add() == []
    folder.date_ledger(folder.ledger.stat().st_mtime_ns + 1)
    return folder


def test_what_was_written_is_not_read_back(folder):
    assert folder.add() == []


@pytest.mark.parametrize("content", [None, b"", b"Worst"])
def test_a_lost_or_overwritten_object_is_mended(folder, content):
    before = folder.object.stat()
    if content is None:
        folder.object.unlink()
    else:
        folder.object.write_bytes(content)
        os.utime(folder.object, ns=(before.st_atime_ns, before.st_mtime_ns + 1))
    assert set(folder.add()) <= {KEY}
    assert folder.object.read_bytes() == b"First"


def test_an_object_as_young_as_the_ledger_is_read_back(folder):
    folder.date_ledger(folder.object.stat().st_ctime_ns)
    assert KEY in folder.add()


@pytest.mark.parametrize("content", [b"", b"\xff{", b"\x81\xa1\xff\x01"])
def test_a_damaged_ledger_is_made_again(folder, content):
    folder.ledger.write_bytes(content)
    assert KEY in folder.add()
    folder.date_ledger(folder.ledger.stat().st_mtime_ns + 1)
    assert folder.add() == []

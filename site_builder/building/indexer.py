"""Makes the service's search index during a build; a large one in a process of its own.

No fault here is worth a build: the first search tries again, and reports it.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from site_builder.cores import usable_cores
from site_builder.progress import Progress
from site_builder.snapshot.model import Snapshot, SnapshotManifest
from site_builder.snapshot.search.indexes import Indexes

_DOCUMENTS_FOR_A_PROCESS = 300
"""Fewer are indexed sooner than it starts."""


@contextmanager
def indexing_for_service(snapshot: Snapshot, cache: Path | None, progress: Progress) -> Iterator[None]:
    """Leaving waits for the index, unless the block has failed."""
    with ExitStack() as stack:
        process = None
        with suppress(Exception):
            if cache and not Indexes(cache).is_at_hand(snapshot):
                if len(snapshot.documents) < _DOCUMENTS_FOR_A_PROCESS or usable_cores() == 1:
                    Indexes(cache).ensure(snapshot, progress)
                else:
                    process = stack.enter_context(_start(snapshot, cache))
                    stack.callback(process.kill)
        yield
        if process:
            process.wait()


def _start(snapshot: Snapshot, cache: Path) -> subprocess.Popen[bytes]:
    bodies = {document.body_sha256: snapshot.read(document.body_sha256) for document in snapshot.manifest.documents}
    # A file, since a pipe would hold the build up until the process reads.
    with TemporaryFile(dir=cache) as order:
        order.write(msgspec.msgpack.encode((snapshot.id, snapshot.encoded, bodies)))
        order.seek(0)
        # -P keeps the user's folder off the import path.
        command = [sys.executable, "-P", "-m", __name__, str(cache)]
        return subprocess.Popen(command, stdin=order, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _end_with_the_build() -> None:
    """The build never reads the pipe, so a write waits until the build has gone, and then fails.

    The parent's id would not tell: in a virtual environment on Windows, the parent is a launcher.
    """
    with suppress(OSError):
        while True:
            os.write(sys.stdout.fileno(), bytes(4096))
    os._exit(1)


def _index() -> None:
    threading.Thread(target=_end_with_the_build, daemon=True).start()
    gc.disable()
    snapshot_id, encoded, bodies = msgspec.msgpack.decode(sys.stdin.buffer.read())
    snapshot = Snapshot(snapshot_id, msgspec.json.decode(encoded, type=SnapshotManifest), bodies.__getitem__)
    Indexes(Path(sys.argv[1])).ensure(snapshot)


if __name__ == "__main__":
    _index()

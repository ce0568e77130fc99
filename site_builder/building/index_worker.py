"""Writes a large site's search index in a process of its own, while the build writes the pages.

It is a plain child, for the reasons in `pipeline/workers.py`. If it fails the build does the work, and meets the cause.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from site_builder.outputs.folders import Difference
from site_builder.outputs.ledger import Entry
from site_builder.outputs.site import write_index
from site_builder.outputs.site_files import SiteFiles
from site_builder.outputs.urls import UrlPlan
from site_builder.progress import silent
from site_builder.snapshot.model import Snapshot, SnapshotManifest


class _Order(Struct):
    """In its file, the bodies come first."""

    snapshot_id: str
    manifest: SnapshotManifest
    bodies: dict[str, tuple[int, int]]
    """Where each starts, and its size."""
    plan: UrlPlan
    inputs: bytes
    folders: tuple[bytes, bytes | None, bytes | None]
    """The one to write to, the last site, and the cache."""


@contextmanager
def indexing(files: SiteFiles, difference: Difference, cache: Path | None, order: Path) -> Iterator[Callable[[], bool]]:
    """Gives what waits for the process, and tells whether `difference` now has the index. `order` is a spare file."""
    with ExitStack() as stack:
        try:
            start = _write_order(order, files, (difference.folder, difference.previous, cache))
            # -P keeps the user's folder off the import path; a session of its own keeps Ctrl-C for the parent.
            started = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, order, str(start)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            process = None
        else:
            process = stack.enter_context(started)  # Leaving closes its input, which ends it, and then waits.

        def wait() -> bool:
            with suppress(msgspec.DecodeError):
                answer = process.stdout.read() if process and process.stdout else b""
                entries, written = msgspec.msgpack.decode(answer, type=tuple[dict[str, Entry], set[str]])
                difference.entries |= entries
                difference.written |= written
                return True
            return False

        yield wait


def _write_order(path: Path, files: SiteFiles, folders: tuple[Path, Path | None, Path | None]) -> int:
    """Gives where the order starts. It is a file, since a pipe would hold the build up until the process reads."""
    snapshot, bodies, start = files.snapshot, {}, 0
    with path.open("wb") as file:
        for digest in dict.fromkeys(document.body_sha256 for document in snapshot.manifest.documents):
            size = file.write(snapshot.read(digest))
            bodies[digest], start = (start, size), start + size
        folder, *others = folders
        previous, cache = (os.fsencode(each) if each else None for each in others)
        named = os.fsencode(folder), previous, cache
        file.write(msgspec.json.encode(_Order(snapshot.id, snapshot.manifest, bodies, files.plan, files.inputs, named)))
    return start


def _end_with_the_build() -> None:
    """The build never writes to the pipe, so this waits until it has closed it, or has gone."""
    with suppress(OSError):
        os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _index() -> None:
    threading.Thread(target=_end_with_the_build, daemon=True).start()
    gc.disable()
    with Path(sys.argv[1]).open("rb") as file:
        file.seek(int(sys.argv[2]))
        order = msgspec.json.decode(file.read(), type=_Order)

        def read(digest: str) -> bytes:
            start, size = order.bodies[digest]
            file.seek(start)
            return file.read(size)

        previous, cache = (Path(os.fsdecode(each)) if each else None for each in order.folders[1:])
        difference = Difference(Path(os.fsdecode(order.folders[0])), previous)
        snapshot = Snapshot(order.snapshot_id, order.manifest, read)
        write_index(snapshot, order.plan, order.inputs, difference, cache, silent)
    sys.stdout.buffer.write(msgspec.msgpack.encode((difference.entries, difference.written)))
    sys.stdout.buffer.flush()
    os._exit(0)  # To free what it made would keep the build waiting.


if __name__ == "__main__":
    _index()

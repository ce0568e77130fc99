"""A fresh snapshot reads its attachments from the vault. The last good site must outlive changes there."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from site_builder.chunks import read_chunks, write_chunks
from site_builder.snapshot.model import Snapshot


def captured(snapshot: Snapshot, scratch: Path) -> Snapshot:
    """The same snapshot, reading from copies. Only what `scratch` lacks is copied."""
    digests = _digests(snapshot)
    for digest in digests - {copy.name for copy in scratch.iterdir()}:
        incoming = scratch / "incoming"
        write_chunks(incoming, snapshot.chunks(digest))
        incoming.replace(scratch / digest)

    def stream(digest: str) -> Iterable[bytes]:
        return read_chunks(scratch / digest) if digest in digests else snapshot.chunks(digest)

    return replace(snapshot, read=lambda digest: b"".join(stream(digest)), stream=stream)


def release_others(snapshot: Snapshot, scratch: Path) -> None:
    with suppress(OSError):  # They go when the preview ends, at the latest.
        for name in {copy.name for copy in scratch.iterdir()} - _digests(snapshot):
            (scratch / name).unlink()


def _digests(snapshot: Snapshot) -> set[str]:
    return {attachment.sha256 for attachment in snapshot.manifest.attachments}

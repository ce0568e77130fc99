"""A fresh snapshot reads its attachments from the vault. The last good site must outlive changes there."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from site_builder.snapshot.model import Snapshot


def captured(snapshot: Snapshot, scratch: Path) -> Snapshot:
    """The same snapshot, reading from copies. Only what `scratch` lacks is copied."""
    digests = _digests(snapshot)
    for digest in digests - {copy.name for copy in scratch.iterdir()}:
        incoming = scratch / "incoming"
        incoming.write_bytes(snapshot.read(digest))
        incoming.replace(scratch / digest)

    def read(digest: str) -> bytes:
        return (scratch / digest).read_bytes() if digest in digests else snapshot.read(digest)

    return replace(snapshot, read=read)


def release_others(snapshot: Snapshot, scratch: Path) -> None:
    with suppress(OSError):  # They go when the preview ends, at the latest.
        for name in {copy.name for copy in scratch.iterdir()} - _digests(snapshot):
            (scratch / name).unlink()


def _digests(snapshot: Snapshot) -> set[str]:
    return {attachment.sha256 for attachment in snapshot.manifest.attachments}

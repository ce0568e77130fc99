"""Hashes the attachments that the snapshots use, and inspects those that the public or guests get."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec import msgpack

from site_builder import media
from site_builder.areas import has_guests
from site_builder.attachments.findings import Finding, Unreadable, metadata_warning, unreadable
from site_builder.chunks import checked, hash_and_size
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.forms import DRAWINGS, export_paths
from site_builder.sealed_file import SealedFile
from site_builder.snapshot.model import Attachment, canonical_json
from site_builder.source.model import Audience, Vault


@dataclass(frozen=True)
class Hashed:
    original: Attachment
    public: Attachment | None = None
    """None until the file has been inspected."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """They hold only while it is public."""


Known = Mapping[tuple[str, str], Hashed]
"""By vault path and git blob."""


class Attachments:
    def __init__(self, vault: Vault, last: Known | None, cache: Path | None) -> None:
        """`last` is what this process knows from a build with the same config. Without it, the cache is read."""
        self._vault = vault
        self._cache = SealedFile(cache and cache / "attachments", canonical_json(vault.config))
        self._last = self._load() if last is None else last
        self._by_path: dict[str, Hashed] = {}
        self.known: dict[tuple[str, str], Hashed] = {}
        self.diagnostics: list[Diagnostic] = []

    def take(self, path: str, audience: Audience) -> Attachment | None:
        """None if the file cannot be read."""
        blob = "" if path in self._exports else self._vault.files.blob(path)
        hashed = self._by_path.get(path) or self._last.get((path, blob))
        try:
            if audience == "public" and not (hashed and hashed.public):
                hashed = self._inspected(path)
            hashed = hashed or Hashed(_attachment(path, *hash_and_size(self._vault.stream_attachment(path))))
        except Refused as refusal:
            self.diagnostics += refusal.diagnostics
            return None
        self._by_path[path] = hashed
        if blob:
            self.known[path, blob] = hashed
        if audience == "internal":
            return hashed.original
        self.diagnostics += hashed.diagnostics
        return hashed.public

    def read(self, attachment: Attachment) -> Iterator[bytes]:
        """Attachments are too large to keep in memory, so one may change between being hashed and being written."""
        path, original = attachment.path, self.take(attachment.path, "internal") or attachment
        changed = error("file_changed", "this changed during the build; build again", self._vault.workspace_path(path))
        chunks = checked(self._vault.stream_attachment(path), original.sha256, lambda: Refused(changed))
        return chunks if attachment == original else _stripped(path, chunks, set())

    def save(self) -> None:
        if self.known != self._last:
            self._cache.save(msgpack.encode(self.known))

    def _load(self) -> Known:
        encoded = self._cache.load()
        return msgpack.decode(encoded, type=dict[tuple[str, str], Hashed]) if encoded else {}

    @cached_property
    def _exports(self) -> set[str]:
        """A drawing's picture is always stripped, since it can hold the whole scene with what was erased."""
        vault = self._vault
        for_guests = (note for note in vault.internal.notes if has_guests(vault.note_areas.get(note.path, ())))
        drawings = (note.path for note in (*vault.public.notes, *for_guests) if note.file.form in DRAWINGS)
        return {path for drawing in drawings for path in export_paths(drawing)}

    def _inspected(self, path: str) -> Hashed:
        strips, place = self._vault.config.attachments.strip or path in self._exports, self._vault.workspace_path(path)
        found: set[Finding] = set()
        chunks = _Hashing(self._vault.stream_attachment(path))
        output, stripped = _stripped(path, chunks, found), None
        try:
            if strips:
                stripped = _attachment(path, *hash_and_size(output))
            else:
                deque(output, maxlen=0)
        except Unreadable as problem:
            original = _attachment(path, *chunks.finish())
            return Hashed(original, original, (unreadable(problem, place, strips=strips),))
        original = _attachment(path, *chunks.finish())
        if stripped:
            return Hashed(original, stripped)
        return Hashed(original, original, (metadata_warning(found, place),) if found else ())


class _Hashing(Iterator[bytes]):
    """Hashes a file as it passes, so that it is read only once."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._hash, self._size = iter(chunks), hashlib.sha256(), 0

    def __next__(self) -> bytes:
        self._hash.update(chunk := next(self._chunks))
        self._size += len(chunk)
        return chunk

    def finish(self) -> tuple[str, int]:
        deque(self, maxlen=0)
        return self._hash.hexdigest(), self._size


def _stripped(path: str, chunks: Iterable[bytes], found: set[Finding]) -> Iterator[bytes]:
    from site_builder.attachments.strip import stripped  # Pillow and lxml are slow to import.

    return stripped(media.extension(path), chunks, found)


def _attachment(path: str, sha256: str, size: int) -> Attachment:
    return Attachment(path, sha256, size, media.media_type(path))

"""The files of the site's search index. What the last build knew is cached, so only what changed is indexed again."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from site_builder.fingerprint import code_fingerprint
from site_builder.outputs.search.contents import Contents, updated
from site_builder.outputs.search.files import files_of
from site_builder.outputs.urls import UrlPlan
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot

INDEX_FOLDER = "assets/search/"

_SEAL_SIZE = hashlib.sha256().digest_size


def index_files(snapshot: Snapshot, plan: UrlPlan, cache: Path | None, progress: Progress = silent) -> dict[str, bytes]:
    """By their names in the site."""
    file = cache and cache / "site-index"
    last = _load(file)
    documents = [document for document in snapshot.manifest.documents if not document.superseded]
    contents = updated(last, snapshot, {document.path: plan.pages[document.path] for document in documents}, progress)
    if contents is not last:
        _save(file, contents)
    return {INDEX_FOLDER + name: data for name, data in files_of(contents)}


def _load(file: Path | None) -> Contents:
    """One that is damaged, or is from another release, only costs time."""
    if file:
        with suppress(OSError), file.open("rb") as opened:
            seal, packed = opened.read(_SEAL_SIZE), opened.read()
            if seal == _seal(packed):
                return msgspec.msgpack.decode(packed, type=Contents)
    return Contents()


def _save(file: Path | None, contents: Contents) -> None:
    if file:
        packed = msgspec.msgpack.encode(contents)
        with suppress(OSError), file.open("wb") as opened:
            opened.writelines((_seal(packed), packed))


def _seal(packed: bytes) -> bytes:
    seal = hashlib.sha256(msgspec.msgpack.encode(code_fingerprint()))
    seal.update(packed)
    return seal.digest()

"""The pictures among the working copy's changes. A publisher gets only those that the list shows them."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from cachetools import LRUCache
from msgspec import Struct

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.scope import Scope
from reader_service.errors import ServiceError
from reader_service.publishing.from_obsidian.change import Change
from reader_service.publishing.from_obsidian.change_set import find_change_set
from reader_service.publishing.recovery import writing
from reader_service.working_copy.clone import WorkingCopy, find_copy, require_copy
from reader_service.working_copy.contents import committed, fingerprint
from reader_service.working_copy.unpublished import edits_of
from site_builder.media import kind
from site_builder.snapshot.model import sha256
from site_builder.workspace import Workspace

_KEPT_LISTS = 16


class Images(Struct, frozen=True):
    """Addresses. One is null where there is no file, and `old` also if the picture is the same."""

    old: str | None
    new: str | None


class _Image(NamedTuple):
    side: str
    path: str
    sha256: str
    name: str


def images_of(change: Change) -> Images | None:
    urls = {
        image.side: f"{API}/working-copy/image?{urlencode({'path': image.path, 'sha256': image.sha256})}"
        for image in _images(change)
    }
    return Images(urls.get("old"), urls.get("new")) if urls else None


def _images(change: Change) -> Iterator[_Image]:
    old, new = change.origin, change.edit
    if kind(new.path) == "image":
        if old.committed is not None and old.committed != new.data:
            yield _Image("old", old.path, sha256(old.committed), old.name)
        if new.data is not None:
            yield _Image("new", new.path, sha256(new.data), new.name)


class ListedImages:
    """Listing needs a build, so one list serves all the pictures of a page. One thread at a time may use this."""

    def __init__(self, workspace: Workspace, database: Database) -> None:
        self._workspace, self._database = workspace, database
        self._lists = LRUCache[object, dict[tuple[str, str], _Image]](_KEPT_LISTS)

    def read(self, scope: Scope, path: str, digest: str) -> bytes:
        copy = require_copy(find_copy(self._workspace))
        head, published = copy.head(), self._workspace.publications().current()
        # These decide what a publisher may see.
        key = (scope.reader, head, published and published.newest.internal)
        if (path, digest) not in self._lists.get(key, {}):
            with self._workspace.locked(), writing(self._workspace, copy, self._database):
                changes = find_change_set(self._workspace, copy, None, reader=scope.reader).rows
            self._lists[key] = {(image.path, image.sha256): image for change in changes for image in _images(change)}
        image = self._lists[key].get((path, digest))
        data = image and _content(copy, head, image)
        if data is None or fingerprint(data) != digest:
            raise ServiceError("not_found", "The list of changes has no such picture. List them again.")
        return data


def _content(copy: WorkingCopy, head: str, image: _Image) -> bytes | None:
    if image.side == "old":
        return committed(copy.repository, head, image.name)
    return next((edit.data for edit in edits_of(copy, head, [image.name])), None)

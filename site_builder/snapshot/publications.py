"""Which snapshots were published, and which of them is served.

Each publication is an entry in a numbered log. It counts only once the `published` pointer has reached its number,
so one atomic write switches readers over, and an entry left by a killed writer is simply written again.
Rollbacks and releases have a log of their own, which is kept in the same way.
"""

import uuid
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import Blobs, map_over
from site_builder.snapshot.model import canonical_json
from site_builder.snapshot.records import Hash, Moment, Pointer
from site_builder.snapshot.store import PUBLICATIONS, PUBLISHED, ROLLBACKS, STORE_FOLDER, decode, pointer_key


class Publication(Pointer, frozen=True):
    number: int
    commit: str
    """What was built. A snapshot's `revision` can be older."""
    published_at: Moment


class Switch(Pointer, frozen=True):
    """A rollback or a release. Its two ids and `commit` are those that were served from then on."""

    number: int
    id: str
    kind: Literal["rollback", "release"]
    commit: str
    left: Hash
    """The internal snapshot that was served until then."""
    switched_at: Moment


class Published(Pointer, frozen=True):
    """The pointer. Its two ids are those that are served."""

    newest: Publication
    held: bool = False
    """After a rollback, until it is released."""
    edition: int = 0
    """Changes with the log, so that a reader knows when to read that again."""
    switches: int = 0
    """The number of the newest."""

    def serves(self, snapshots: Pointer) -> bool:
        return (self.public, self.internal) == (snapshots.public, snapshots.internal)


class Publications:
    """Anyone may read; a writer holds the workspace lock."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def current(self) -> Published | None:
        data = self._blobs.get(pointer_key(PUBLISHED))
        return None if data is None else _decode_pointer(data)

    def log(self, published: Published) -> list[Publication]:
        """Oldest first, without those that were pruned."""
        keys = [key for key in self._blobs.list(PUBLICATIONS) if key < _entry_key(published.newest.number)]
        found = zip(keys, map_over(self._blobs, self._blobs.get, keys), strict=True)
        earlier = [decode(key, data, Publication) for key, data in found if data is not None]
        return [*earlier, published.newest]

    def switches(self, published: Published) -> list[Switch]:
        """Oldest first. Serving needs none of them, so one that is lost or damaged is left out."""
        keys = [_entry_key(number, ROLLBACKS) for number in range(1, published.switches + 1)]
        switches = []
        for key, data in zip(keys, map_over(self._blobs, self._blobs.get, keys), strict=True):
            with suppress(Refused):
                switches.append(decode(key, data or b"", Switch))
        return switches

    def readable_log(self) -> list[Publication]:
        """For a store that may be damaged: every entry that can be read, even without the pointer."""
        entries: dict[int, Publication] = {}
        keys = list(self._blobs.list(PUBLICATIONS))
        for key, data in zip(keys, map_over(self._blobs, self._blobs.get, keys), strict=True):
            with suppress(Refused):
                entry = decode(key, data or b"", Publication)
                entries[entry.number] = entry
        with suppress(Refused):
            if published := self.current():
                newest = published.newest
                return [*(entry for entry in entries.values() if entry.number < newest.number), newest]
        return list(entries.values())

    def require_empty_log(self) -> None:
        """For when there is no pointer. A lone first entry is what a killed writer leaves."""
        if self._last_number() > 1:
            message = "This file of the store is missing. Restore it from a backup, or run `pressmark sync`."
            raise Refused(error("damaged_store", message, f"{STORE_FOLDER}/{pointer_key(PUBLISHED)}"))

    def publish(self, snapshots: Pointer, commit: str) -> Published:
        """Both snapshots are in the store already."""
        before = self.current()
        number, edition = (before.newest.number + 1, before.edition + 1) if before else (self._last_number() + 1, 0)
        entry = Publication(snapshots.public, snapshots.internal, number, commit, datetime.now(UTC))
        self._blobs.put([(_entry_key(number), canonical_json(entry))])
        switches = before.switches if before else self._last_number(ROLLBACKS)
        return self._point(Published(snapshots.public, snapshots.internal, entry, edition=edition, switches=switches))

    def serve(self, published: Published, entry: Publication, *, held: bool) -> Published:
        if published.serves(entry) and published.held == held:
            return published
        number = published.switches + 1
        switch = Switch(
            entry.public,
            entry.internal,
            number,
            id=str(uuid.uuid4()),
            kind="rollback" if held else "release",
            commit=entry.commit,
            left=published.internal,
            switched_at=datetime.now(UTC),
        )
        self._blobs.put([(_entry_key(number, ROLLBACKS), canonical_json(switch))])
        return self._point(replace(published, public=entry.public, internal=entry.internal, held=held, switches=number))

    def forget(self, published: Published, entries: list[Publication]) -> Published:
        """Their snapshots can no longer be named. Never the newest, nor the one that is served."""
        for entry in entries:
            self._blobs.delete(_entry_key(entry.number))
        return self._point(replace(published, edition=published.edition + 1))

    def _last_number(self, log: str = PUBLICATIONS) -> int:
        """By the log alone, so that losing the pointer costs no entry."""
        names = (key.removeprefix(log).removesuffix(".json") for key in self._blobs.list(log))
        return max((int(name) for name in names if name.isdecimal()), default=0)

    def _point(self, published: Published) -> Published:
        self._blobs.put([(pointer_key(PUBLISHED), canonical_json(published))])
        return published


@lru_cache(1)
def _decode_pointer(data: bytes) -> Published:
    """Every request reads it."""
    return decode(pointer_key(PUBLISHED), data, Published)


def _entry_key(number: int, log: str = PUBLICATIONS) -> str:
    return f"{log}{number:010}.json"

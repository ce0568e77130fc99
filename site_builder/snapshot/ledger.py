"""Spares a writer from reading a bucket's objects back, so that its requests follow the size of its change.

It notes each object's ETag when the object is written or found sound. A listing then shows which are still the same.
It is a cache: without it, every object is read once more.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

import msgspec

from site_builder.snapshot.cached_blobs import keep
from site_builder.snapshot.store import OBJECTS, object_key


class BucketLedger:
    def __init__(self, list_etags: Callable[[str], Mapping[str, str]], cache: Path) -> None:
        self._list_etags, self._cache, self._file = list_etags, cache, cache / "etags.json"

    def lacking(self, digests: Iterable[str], read_back: Callable[[list[str]], Collection[str]]) -> Collection[str]:
        """The objects that are missing or damaged. `read_back` finds them among those that are in doubt."""
        listed = self._list_etags(OBJECTS)
        known = {key: etag for key, etag in self._load().items() if etag and listed.get(key) == etag}
        in_doubt = [digest for digest in digests if object_key(digest) not in known]
        lacking = read_back(in_doubt)
        sound = map(object_key, set(in_doubt).difference(lacking))
        self._save(known | {key: listed[key] for key in sound if key in listed})
        return lacking

    def note_written(self, digests: Iterable[str], etags: Mapping[str, str], parts: Mapping[str, bytes]) -> None:
        """The manifest's parts are cached too, since the next publish compares its own with them."""
        self._save(self._load() | dict(etags))
        for digest, part in parts.items():
            if object_key(digest) in etags:
                keep(self._cache / object_key(digest), part)

    def close(self) -> None:
        """It is saved at each step."""

    def _load(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=dict[str, str])
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return {}

    def _save(self, etags: Mapping[str, str]) -> None:
        keep(self._file, msgspec.json.encode(etags))

"""Takes back a writer's changes to the store if it fails."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from site_builder.chunks import Content
from site_builder.snapshot.blobs import Blobs


class _Journal:
    """Blobs that remember what each key held before.

    A blob that was streamed may be too large to remember, so a change to it stays. Only damaged objects are changed so.
    """

    def __init__(self, blobs: Blobs) -> None:
        self._blobs, self.at_once = blobs, blobs.at_once
        self._before: dict[str, bytes | None] = {}
        self._existed: dict[str, bool] = {}

    def get(self, key: str) -> bytes | None:
        return self._blobs.get(key)

    def has(self, key: str) -> bool:
        return self._blobs.has(key)

    def stream(self, key: str) -> Iterator[bytes]:
        try:
            yield from self._blobs.stream(key)
        except FileNotFoundError:
            self._existed.setdefault(key, False)
            raise
        self._existed.setdefault(key, True)

    def get_range(self, key: str, start: int, stop: int) -> bytes | None:
        return self._blobs.get_range(key, start, stop)

    def put(self, blobs: Iterable[tuple[str, Content]]) -> Mapping[str, str]:
        return self._blobs.put((self._remember(key), content) for key, content in blobs)

    def list(self, prefix: str) -> Iterable[str]:
        return self._blobs.list(prefix)

    def delete(self, key: str) -> None:
        self._blobs.delete(self._remember(key))

    def undo(self) -> None:
        # Newest first, so that an undo which is itself cut short leaves nothing that names a missing blob.
        for key, data in reversed(self._before.items()):
            if data is None:
                self._blobs.delete(key)
            elif self._blobs.get(key) != data:
                self._blobs.put([(key, data)])

    def _remember(self, key: str) -> str:
        if key not in self._before and not self._existed.get(key):
            self._before[key] = None if key in self._existed else self._blobs.get(key)
        return key


@contextmanager
def undone_on_failure(blobs: Blobs) -> Iterator[Blobs]:
    journal = _Journal(blobs)
    try:
        yield journal
    except BaseException:
        journal.undo()
        raise

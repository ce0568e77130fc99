"""Keeps the notes' properties for later processes, which so need not read their YAML again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import msgpack

from site_builder.memory_cache import MemoryCache
from site_builder.sealed_file import SealedFile
from site_builder.source.config import Limits
from site_builder.source.model import Properties
from site_builder.source.texts import Texts


@contextmanager
def with_known_properties(memory: MemoryCache, limits: Limits, cache: Path | None) -> Iterator[None]:
    """For a block that reads a vault with this memory. Only a process's first reading needs it."""
    texts = memory.latest(Texts, limits)
    if cache is None or texts.properties():
        yield
        return
    stored = SealedFile(cache / "properties", msgpack.encode(limits))
    known = texts.known = msgpack.decode(encoded, type=dict[str, Properties]) if (encoded := stored.load()) else {}
    yield
    texts.known = {}
    if (read := texts.properties()).keys() - known.keys():
        stored.save(msgpack.encode(read))

"""Content that may be too large to hold in memory, as a stream of chunks."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

CHUNK_BYTES = 256 * 1024

Content = bytes | Iterable[bytes]
NewHash = Callable[[], "hashlib._Hash"]


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK_BYTES), b"")


def read_chunks(path: Path) -> Iterator[bytes]:
    """The file is opened when the first chunk is asked for."""
    with path.open("rb") as file:
        yield from chunks_of(file)


def write_chunks(path: Path, content: Content) -> None:
    with path.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)


def hash_and_size(chunks: Iterable[bytes], new_hash: NewHash = hashlib.sha256) -> tuple[str, int]:
    hashed, size = new_hash(), 0
    for chunk in chunks:
        hashed.update(chunk)
        size += len(chunk)
    return hashed.hexdigest(), size


def has_hash(path: Path, digest: str, new_hash: NewHash = hashlib.sha256) -> bool:
    """False for a file that cannot be read."""
    try:
        return hash_and_size(read_chunks(path), new_hash)[0] == digest
    except OSError:
        return False


def checked(
    chunks: Iterable[bytes], digest: str, mismatch: Callable[[], Exception], new_hash: NewHash = hashlib.sha256
) -> Iterator[bytes]:
    """The last chunk comes only once the hash is known to match, so nobody gets the whole of wrong content."""
    hashed, held = new_hash(), b""
    for chunk in filter(None, chunks):
        if held:
            yield held
        hashed.update(held := chunk)
    if hashed.hexdigest() != digest:
        raise mismatch()
    if held:
        yield held

"""Reads and compares files in a commit and on disk. Line ends and Git LFS can give one file different bytes in each."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from site_builder.chunks import hash_and_size, read_chunks
from site_builder.snapshot.model import sha256
from site_builder.source.commits import Commits, Committed
from site_builder.source.lfs import Pointer, as_pointer
from site_builder.source.repository import Repository, algorithm_of

SUBMODULE = "160000"
_NO_FILE = (FileNotFoundError, NotADirectoryError, IsADirectoryError)


def blobs_of(repository: Repository, commit: str) -> Committed:
    return repository.memory.latest(Commits).of(repository, commit)


def committed(repository: Repository, commit: str, name: str) -> bytes | None:
    """With a Git LFS pointer resolved, if its content is here."""
    # The name is no argument to git, which on macOS would change its Unicode form.
    blob = blobs_of(repository, commit).get(name)
    return _content(repository, blob) if blob else None


def contents_of(repository: Repository, blobs: Mapping[str, str]) -> dict[str, bytes]:
    """As `committed`, for many files with one call of git. `blobs` has their ids by name."""
    data = repository.blobs(blobs.values())
    return {
        name: _resolved(repository, data[blob]) if blob in data else _content(repository, blob)
        for name, blob in blobs.items()
    }


def on_disk(file: Path) -> bytes | None:
    """A symbolic link is read as git reads it: as its target's name."""
    try:
        return bytes(file.readlink()) if file.is_symlink() else file.read_bytes()
    except _NO_FILE:
        return None


def as_committed(repository: Repository, name: str, data: bytes, like: bytes | None) -> bytes:
    """Bytes from the disk, with the line ends that a commit would give them. `like` is the committed version."""
    if b"\r\n" not in data or (like is not None and b"\r\n" in like):
        return data
    blob = repository.run("-c", "core.safecrlf=false", "hash-object", "-w", f"--path={name}", "--stdin", stdin=data)
    return _content(repository, blob.decode().strip())


def fingerprint_on_disk(file: Path) -> str | None:
    """As `fingerprint(on_disk(file))`, for a file of any size."""
    with suppress(*_NO_FILE):
        return hash_and_size(_disk_chunks(file))[0]
    return None


def _disk_chunks(file: Path) -> Iterable[bytes]:
    return [bytes(file.readlink())] if file.is_symlink() else read_chunks(file)


def _state(file: Path, algorithm: str) -> tuple[str | None, set[str | None]]:
    """The fingerprint, and the ids that the same bytes have in a commit unless git converts them."""
    content, size = hashlib.sha256(), 0
    try:
        blob = hashlib.new(algorithm, b"blob %d\0" % file.lstat().st_size)
        for chunk in _disk_chunks(file):
            content.update(chunk)
            blob.update(chunk)
            size += len(chunk)
    except _NO_FILE:
        return None, {None}
    text = _pointer_text(Pointer(content.hexdigest(), size))
    return content.hexdigest(), {blob.hexdigest(), hashlib.new(algorithm, b"blob %d\0" % len(text) + text).hexdigest()}


class FileStates:
    """Some files of the working copy, as they were at one moment."""

    def __init__(self, repository: Repository, names: Iterable[str], commit: str) -> None:
        """`commit` is any of the repository's, to tell which hash it uses."""
        self._repository = repository
        self.fingerprints: dict[str, str | None] = {}
        self._blobs: dict[str, set[str | None]] = {}
        self._converted: set[str] = set()
        algorithm = algorithm_of(commit)
        for name in names:
            self.fingerprints[name], self._blobs[name] = _state(repository.root / name, algorithm)

    def equal_to(self, blobs: Mapping[str, str], among: Iterable[str]) -> set[str]:
        """The files among these whose content is their blob, or that are missing both on disk and in `blobs`."""
        among = list(among)
        unsure = [name for name in among if name in blobs and blobs[name] not in self._blobs[name]]
        files = [name for name in unsure if name not in self._converted and (self._repository.root / name).is_file()]
        self._converted.update(files)
        for name, blob in self._repository.hashes(files).items():
            if fingerprint_on_disk(self._repository.root / name) == self.fingerprints[name]:
                self._blobs[name].add(blob)
        return {name for name in among if blobs.get(name) in self._blobs[name]}


def fingerprint(data: bytes | None) -> str | None:
    return None if data is None else sha256(data)


def lfs_pointer(data: bytes) -> tuple[Pointer, bytes]:
    pointer = Pointer(sha256(data), len(data))
    return pointer, _pointer_text(pointer)


def _pointer_text(pointer: Pointer) -> bytes:
    text = f"version https://git-lfs.github.com/spec/v1\noid sha256:{pointer.sha256}\nsize {pointer.size}\n"
    return text.encode()


def records(texts: Iterable[str]) -> bytes:
    """For git's `-z --stdin`."""
    return os.fsencode("".join(f"{text}\0" for text in texts))


def _content(repository: Repository, blob: str) -> bytes:
    return _resolved(repository, repository.run("cat-file", "blob", blob))


def _resolved(repository: Repository, data: bytes) -> bytes:
    pointer = as_pointer(data)
    return (pointer and pointer.content([pointer.stored_in(repository.lfs_folder())])) or data

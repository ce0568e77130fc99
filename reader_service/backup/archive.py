"""A backup is a ZIP file whose `backup.json` lists every other member with its SHA-256."""

import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

import msgspec
from msgspec import Struct

from site_builder.chunks import chunks_of
from site_builder.diagnostics import Diagnostic, Refused, error

FORMAT = 1
DATABASE, SOURCE, STORE = "database/", "source/", "store/"
_CONTENTS = "backup.json"


class Contents(Struct, kw_only=True):
    format: int = FORMAT
    made_at: datetime
    database_format: str = ""
    members: dict[str, str] = {}
    folders: list[str] = []
    """Of the working copy, as are the next two. git needs some that are empty."""
    executable: list[str] = []
    symlinks: dict[str, str] = {}
    missing: list[Diagnostic] = []
    """The files of the store that were damaged when the backup was made, and are not in it."""


class _Versioned(Struct):
    format: int


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self.contents = archive, Contents(made_at=datetime.now(UTC))

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.contents.members[name] = digest.hexdigest()


@contextmanager
def writing(file: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, and only its owner may read it."""
    if file.exists() and not _is_backup(file):
        raise Refused(error("foreign_file", f"{file} exists and is not a backup. Choose another name."))
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(descriptor, "wb") as aside:
            with ZipFile(aside, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                writer = Writer(archive)
                yield writer
                archive.writestr(_CONTENTS, msgspec.json.encode(writer.contents))
            aside.flush()
            os.fsync(descriptor)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)


def _is_backup(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return _CONTENTS in archive.namelist()


class Reader:
    def __init__(self, archive: ZipFile, contents: Contents) -> None:
        self.archive, self.contents = archive, contents

    def chunks(self, name: str) -> Iterator[bytes]:
        with self.archive.open(name) as member:
            yield from chunks_of(member)

    def under(self, prefix: str) -> list[str]:
        """Without the prefix."""
        return [name.removeprefix(prefix) for name in self.contents.members if name.startswith(prefix)]


@contextmanager
def reading(file: Path) -> Iterator[Reader]:
    """Gives the backup only when all of it has been checked."""
    with file.open("rb") as opened:
        try:
            archive = ZipFile(opened)
            contents = _checked(archive)
        except (
            BadZipFile,
            KeyError,
            ValueError,
            EOFError,
            OSError,
            RuntimeError,
            zlib.error,
            msgspec.DecodeError,
        ) as fault:
            message = f"{file} is not a whole backup ({fault}). Nothing was written. Try an earlier one."
            raise Refused(error("damaged_backup", message)) from fault
        yield Reader(archive, contents)


def _checked(archive: ZipFile) -> Contents:
    listing = archive.read(_CONTENTS)
    if (found := msgspec.json.decode(listing, type=_Versioned).format) > FORMAT:
        raise Refused(error("newer_format", f"This backup has format {found}, of a later release. Upgrade Pressmark."))
    contents = msgspec.json.decode(listing, type=Contents)
    for name in (*contents.members, *contents.folders, *contents.executable, *contents.symlinks):
        parts = PureWindowsPath(name).parts  # It splits at either slash.
        above = (name[:end] for end, character in enumerate(name) if character == "/")
        if (
            not name.startswith((DATABASE, SOURCE, STORE))
            or ".." in parts
            or "//" in name
            or any(map(contents.symlinks.get, above))
        ):
            raise ValueError(f"{name} leads out of its folder")
    for name, expected in contents.members.items():
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != expected:  # type: ignore[call-overload]
                raise ValueError(f"{name} does not match its hash")
    return contents

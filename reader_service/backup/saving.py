"""Makes a backup. Publishes wait meanwhile, so the three parts agree; reading and drafting go on."""

import os
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from reader_service.backup import archive
from reader_service.backup.archive import DATABASE, SOURCE, STORE, Contents, Writer
from reader_service.backup.published import PublishedBlobs
from reader_service.database.connection import Database
from reader_service.database.migrate import format_of
from reader_service.database.rows_copy import rows_of, tables_in
from reader_service.operations.attempts import GaveUp
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import writing
from reader_service.sync.status import sync_lock
from reader_service.working_copy.clone import find_copy
from site_builder.chunks import chunks_of
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.progress import Progress
from site_builder.snapshot.store import PUBLISHED, STORE_FOLDER, pointer_key
from site_builder.workspace import Workspace

_LEFT_OUT = ("sign_ins", "password_links", "outbox", "publisher")
"""A restore must not revive an ended sign-in, a used link or a sent message, and makes its host the publisher."""


def back_up(
    workspace: Workspace, database: Database, file: Path, progress: Progress, on_wait: Callable[[], None]
) -> Contents:
    require_publisher(workspace, database)
    copy = find_copy(workspace)
    if copy and file.resolve().is_relative_to(copy.repository.root):
        raise Refused(
            error("invalid", "A backup cannot go into the working copy, which it holds. Choose another place.")
        )
    with sync_lock(workspace, on_wait), workspace.locked(on_wait):
        with suppress(GaveUp), writing(workspace, copy, database) if copy else nullcontext():
            pass  # That has finished what a killed publish left. If it gave up, the backup holds the journal.
        with archive.writing(file) as writer:
            progress("Saving the database", 0, 3)
            with database.frozen() as connection:
                add_database(writer, connection)
            progress("Saving the working copy", 1, 3)
            if copy:
                _add_folder(writer, copy.repository.root)
            progress("Saving the snapshots", 2, 3)
            for key, chunks in (published := PublishedBlobs(workspace.blobs())):
                writer.add(STORE + key, chunks)
            writer.contents.missing = _keep_from_earlier(writer, file, published.left_out())
    return writer.contents


def _keep_from_earlier(writer: Writer, file: Path, missing: list[Diagnostic]) -> list[Diagnostic]:
    """The backup that is about to be replaced may hold the last sound copy. Gives what is missing even so."""
    names = {STORE + found.path.removeprefix(f"{STORE_FOLDER}/"): found for found in missing}
    if names and file.exists():
        with suppress(Refused), archive.reading(file) as earlier:
            # The pointer is the one file that changes, so an earlier one would be wrong.
            for name in sorted((names.keys() & earlier.contents.members.keys()) - {STORE + pointer_key(PUBLISHED)}):
                writer.add(name, earlier.chunks(name))
                del names[name]
    return list(names.values())


def add_database(writer: Writer, connection: Connection) -> None:
    writer.contents.database_format = format_of(connection) or ""
    for table in tables_in(connection):
        if table.name not in _LEFT_OUT:
            lines = (msgspec.json.encode(row) + b"\n" for row in rows_of(connection, table))
            writer.add(f"{DATABASE}{table.name}.jsonl", lines)


def _add_folder(writer: Writer, root: Path) -> None:
    """As files, so that what Obsidian has not published yet, and LFS objects, come too."""

    def fail(problem: OSError) -> None:
        if not isinstance(problem, FileNotFoundError):
            raise problem

    for parent, folders, files in os.walk(root, onerror=fail):
        for path in sorted(Path(parent, name) for name in (*folders, *files)):
            name = SOURCE + path.relative_to(root).as_posix()
            if path.is_symlink():
                writer.contents.symlinks[name] = str(path.readlink())
            elif path.is_dir():
                writer.contents.folders.append(name)
            elif path.is_file() and not (name.startswith(f"{SOURCE}.git/") and name.endswith(".lock")):
                with suppress(FileNotFoundError), path.open("rb") as opened:  # Obsidian may have deleted it just now.
                    writer.add(name, chunks_of(opened))
                    if os.fstat(opened.fileno()).st_mode & 0o100:
                        writer.contents.executable.append(name)

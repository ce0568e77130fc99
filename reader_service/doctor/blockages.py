"""Checks for what stops publishing on an installation that is set up well."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection, func, select

from reader_service.database.tables import operations
from reader_service.working_copy.clone import find_copy
from reader_service.working_copy.git_locks import lock_files, wait_for_removal
from site_builder.diagnostics import Diagnostic, error, warning
from site_builder.workspace import Workspace

Findings = Iterator[Diagnostic | str]

_OLD_SECONDS = 10 * 60
_MB = 1024 * 1024
_LEAST_BYTES, _AMPLE_BYTES, _LEAST_SHARE = 250 * _MB, 5000 * _MB, 0.05
_LEAST_FILES = 1000


def git_locks(workspace: Workspace) -> Findings:
    copy = find_copy(workspace)
    locks = lock_files(copy.repository.root / ".git") if copy else []
    if wait_for_removal(locks):
        yield "none in the working copy"
    for lock in locks:
        with suppress(FileNotFoundError):
            report = error if time.time() - lock.stat().st_mtime > _OLD_SECONDS else warning
            remedy = f"If no git command runs there, run `rm {shlex.quote(str(lock))}`."
            yield report("git_lock", f"A lock of git's in the working copy can stop publishes. {remedy}")


def disk(workspace: Workspace) -> Findings:
    folders = (workspace.root, workspace.snapshots, workspace.state)
    for folder in {folder.stat().st_dev: folder for folder in folders if folder.exists()}.values():
        total, _, free = shutil.disk_usage(folder)
        room = f"{free // _MB:,} MB free for {folder}"
        remedy = "Make room: `pressmark snapshot prune --keep N` removes older snapshots."
        files = os.statvfs(folder) if hasattr(os, "statvfs") else None
        if free < max(_LEAST_BYTES, min(_AMPLE_BYTES, total * _LEAST_SHARE)):
            yield warning("disk_full", f"The disk is nearly full, with {room}. {remedy}")
        elif files and files.f_files and files.f_favail < _LEAST_FILES:  # Some file systems have no such limit.
            yield warning("disk_full", f"The disk of {folder} can take only {files.f_favail:,} more files. {remedy}")
        else:
            yield room


def old_operations(connection: Connection) -> Findings:
    is_old = (operations.c.state == "pending") & (operations.c.created_at < time.time() - _OLD_SECONDS)
    count, since = connection.execute(select(func.count(), func.min(operations.c.created_at)).where(is_old)).one()
    if count:
        message = (
            f"Publishes are waiting: {count:,}, the oldest for {(time.time() - since) / 60:,.0f} minutes. "
            "Start `pressmark serve` on the host that publishes or, if it runs, read its log. "
            "If that host is gone, run `pressmark take-over` on another."
        )
        yield warning("operation_pending", message)

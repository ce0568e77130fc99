import os
import re
import subprocess
from contextlib import closing
from uuid import uuid4

import pytest
from msgspec.structs import replace

from reader_service.database.migrate import open_database
from reader_service.doctor.checks import CHECKS
from reader_service.identity.accounts import Accounts
from reader_service.operations import rows
from reader_service.working_copy import git_locks
from site_builder.workspace import Workspace
from tests.reader_service.services import PASSWORD
from tests.reader_service.sync.syncing import COPY, synced
from tests.workspaces import write

GB = 1024**3


def faults(root, check):
    return [found for found in CHECKS[check](Workspace.at(root)) if not isinstance(found, str)]


@pytest.mark.one_database
def test_each_lock_is_named_with_the_command_that_removes_it(root, monkeypatch):
    monkeypatch.setattr(git_locks, "_PATIENCE_SECONDS", 0)
    synced(root)
    write(root / COPY / ".git", dict.fromkeys(("index.lock", "refs/heads/a b.lock", "reftable/tables.list.lock"), ""))
    os.utime(root / COPY / ".git/index.lock", (0, 0))
    found = faults(root, "git locks")
    assert [fault.severity for fault in found] == ["error", "warning", "warning"]
    for fault in found:
        subprocess.run(re.search("`(.*)`", fault.message)[1], shell=True, check=True)
    assert faults(root, "git locks") == []


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("total", "free", "files", "is_full"),
    [(1, 0.2, 9999, True), (50, 2, 9999, True), (50, 20, 10, True), (1, 0.5, 9999, False), (900, 20, 9999, False)],
)
def test_a_disk_is_nearly_full_by_bytes_by_share_or_by_files(tmp_path, monkeypatch, total, free, files, is_full):
    (tmp_path / "pressmark.toml").touch()
    blocks, left = total * GB // 4096, int(free * GB / 4096)
    stand_in = os.statvfs_result((4096, 4096, blocks, left, left, 10**6, files, files, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda _: stand_in)
    assert [fault.code for fault in faults(tmp_path, "disk")] == ["disk_full"] * is_full


def test_an_operation_that_has_waited_long_is_reported(root):
    with closing(open_database(Workspace.at(root))) as database:
        Accounts(database).add("ann", PASSWORD, ["read"])
        user_id = Accounts(database).named("ann").id
        for minutes, expected in ((1, []), (90, ["Publishes are waiting: 1, the oldest for 90 minutes"])):
            operation = rows.new(uuid4(), user_id, rows.PUBLISH, {})
            with database.write() as connection:
                rows.add(connection, replace(operation, created_at=operation.created_at - 60 * minutes))
            assert [fault.message.partition(".")[0] for fault in faults(root, "database")] == expected


@pytest.mark.one_database
def test_the_modes_that_windows_reports_are_no_fault(root, monkeypatch):
    Workspace.at(root).make_state().chmod(0o777)  # As Python shows every writable folder there.
    assert [fault.code for fault in faults(root, "file modes")] == ["file_mode"]
    monkeypatch.setattr("platform.system", lambda: "Windows")
    assert faults(root, "file modes") == []

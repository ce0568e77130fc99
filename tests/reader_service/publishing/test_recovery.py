import signal
import subprocess
import sys

import pytest

from reader_service.publishing.recovery import recover
from site_builder.snapshot.verify import verify_publications, verify_store
from site_builder.workspace import Workspace
from tests.reader_service.sync.syncing import COPY, published, served_text, synced
from tests.workspaces import commit, files_in, git

pytestmark = pytest.mark.slow

KILLED_AFTER = """
import os, pkgutil, signal, sys
from pathlib import Path
from reader_service.sync.run import sync
from site_builder.workspace import Workspace

owner, name = pkgutil.resolve_name(f"reader_service.{sys.argv[2]}"), sys.argv[3]
step = getattr(owner, name)
setattr(owner, name, lambda *arguments: (step(*arguments), os.kill(os.getpid(), signal.SIGKILL)))
sync(Workspace.at(Path(sys.argv[1])))
"""
CHANGE = {"content/a.md": "second", "content/new.md": "N", "content/old/b.md": None}


def kill_after(root, step):
    done = subprocess.run([sys.executable, "-c", KILLED_AFTER, root, *step.rsplit(".", 1)], timeout=120)
    assert done.returncode == -signal.SIGKILL


def assert_whole(root):
    workspace = Workspace.at(root)
    assert served_text(root) == (root / COPY / "content/a.md").read_text()
    assert git(root / COPY, "status", "--porcelain") == ""
    assert not verify_store(workspace.store()).diagnostics
    assert not verify_publications(workspace.store(), workspace.publications())


def test_a_killed_clone_leaves_no_working_copy(root):
    kill_after(root, "working_copy.clone._fetch")
    assert not (root / COPY).exists()
    synced(root)
    assert_whole(root)


@pytest.mark.parametrize(
    ("step", "after_a_start"),
    [
        ("publishing.publish._store", "first"),
        ("working_copy.journal.move_ref", "second"),
        ("working_copy.atomic_replacement.exchange", "second"),
        ("publishing.publish._point", "second"),
    ],
)
def test_the_next_start_mends_a_kill_and_the_next_sync_publishes_once(root, step, after_a_start):
    synced(root)
    commit(root, CHANGE)
    kill_after(root, step)
    recover(Workspace.at(root))
    assert served_text(root) == after_a_start
    assert_whole(root)
    synced(root)
    assert (served_text(root), published(root).newest.number) == ("second", 2)


def test_the_next_sync_mends_a_kill_that_left_locks_and_half_the_files(root):
    synced(root)
    commit(root, CHANGE)
    kill_after(root, "working_copy.atomic_replacement.exchange")
    for lock in ("index.lock", "refs/heads/main.lock"):
        (root / COPY / ".git" / lock).touch()
    commit(root, {"content/a.md": "third"})
    synced(root)
    assert files_in(root / COPY / "content") == files_in(root / "content")
    assert_whole(root)

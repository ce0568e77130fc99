import errno
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import pytest

from site_builder.building import index_worker, site_update
from site_builder.building.replaceable import require_replaceable
from site_builder.building.site_update import SiteUpdate
from site_builder.building.staging import Staging
from site_builder.diagnostics import Refused
from site_builder.outputs import folders
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import silent
from site_builder.source.config import Config
from site_builder.workspace import Workspace
from tests.site_builder.outputs.snapshots import note, snapshot_of
from tests.workspaces import files_in, make_workspace, pressmark, write


def version(word, *more):
    return snapshot_of(note("a.md", f"<p>{word}</p>", word), note("x/b.md"), *more, files={"p.png": b"drawn"})


def update(root, snapshot, out="site", meanwhile=lambda: None, once_swapped=lambda: None):
    workspace = Workspace(root, Config())
    listing = require_replaceable(workspace, root / out)
    with ExitStack() as stack:
        steps = SiteUpdate(stack, workspace, listing, SiteFiles(snapshot), ledger="site-ledger", keeps_twin=True)
        steps.write_pages(silent)
        meanwhile()
        steps.complete(silent)
        with steps.swapped():
            once_swapped()
        steps.settle()


def tree(folder):
    """Folders and modes too."""
    modes = {path.relative_to(folder): path.lstat().st_mode for path in (folder, *folder.rglob("*"))}
    return modes, files_in(folder)


def has_twin(root):
    return any(root.glob(".pressmark/cache/site-twin/*"))


def twin_of(root):
    (twin,) = (root / ".pressmark/cache/site-twin").iterdir()
    return twin


@pytest.fixture(scope="module")
def third(tmp_path_factory):
    root = tmp_path_factory.mktemp("cold")
    update(root, version("third"))
    return tree(root / "site")


@pytest.fixture
def root(tmp_path):
    """It has a twin."""
    root = tmp_path / "workspace"
    update(root, version("first", note("gone/deep/zzgone.md", markdown="zzgone")))
    assert not has_twin(root)
    update(root, version("second"))
    return root


def test_the_twin_is_the_site_and_holds_nothing_withdrawn(root):
    assert tree(twin_of(root)) == tree(root / "site")
    assert sorted(path.name for path in root.iterdir()) == [".pressmark", "site"]
    shutil.rmtree(root / "site")
    update(root, version("third"))
    assert not has_twin(root)


def test_an_edit_reads_and_links_only_what_it_changes(root, third, monkeypatch):
    for _ in range(2):  # A file that is as new as the file system's clock is read once more.
        update(root, version("second"))
    link, read = Mock(wraps=os.link), Mock(wraps=folders.read_chunks)
    monkeypatch.setattr(os, "link", link)
    monkeypatch.setattr(folders, "read_chunks", read)
    before = files_in(root / "site")
    update(root, version("third"))
    changed = [name for name, content in files_in(root / "site").items() if before.get(name) != content]
    assert tree(root / "site") == tree(twin_of(root)) == third
    assert link.call_count == 2 * len(changed)
    assert not any(call.args[0].name in ("b.md", "p.png", "material.css") for call in read.mock_calls)


def test_with_no_change_the_folder_stays(root):
    before = (root / "site").stat().st_ino
    update(root, version("second"))
    assert (root / "site").stat().st_ino == before


def overwrite(file):
    """In place, with its size and its time."""
    before = file.stat()
    file.write_bytes(b"x" * before.st_size)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_for_link(folder):
    folder.rename(elsewhere := folder.parents[1].with_name("elsewhere"))
    folder.symlink_to(elsewhere)


HARM = {
    "overwritten": lambda folder: overwrite(folder / "raw/x/b.md"),
    "replaced": lambda folder: write(folder, {"raw/p.png": None}) or write(folder, {"raw/p.png": "other"}),
    "deleted": lambda folder: shutil.rmtree(folder / "assets/search"),
    "added": lambda folder: write(folder, {"x/more/mine.html": "mine"}) or (folder / "empty").mkdir(),
    "closed": lambda folder: [(folder / name).chmod(0o700) for name in ("", "raw", "404.html")],
    "linked": lambda folder: swap_for_link(folder / "x"),
    "a file for a folder": lambda folder: shutil.rmtree(folder / "x") or write(folder, {"x": ""}),
}


@pytest.mark.parametrize("harm", HARM)
def test_harm_to_the_site_or_to_its_twin_is_put_right(root, third, harm):
    HARM[harm](twin_of(root))
    update(root, version("third"))
    assert tree(root / "site") == third
    shutil.rmtree(root / ".pressmark/elsewhere", ignore_errors=True)
    HARM[harm](root / "site")
    update(root, version("third"))
    assert tree(root / "site") == tree(twin_of(root)) == third


@pytest.mark.parametrize("name", ["raw/a.md", "raw/x/b.md"])
def test_an_edit_to_the_site_just_after_the_swap_is_put_right(root, third, name):
    file = root / "site" / name
    update(root, version("third"), once_swapped=lambda: file.write_bytes(b"x" * file.stat().st_size))
    update(root, version("third"))
    assert tree(root / "site") == third


def test_no_stamp_is_trusted_before_the_clock_has_moved_on(root, monkeypatch):
    stopped = (root / "site/raw/a.md").stat().st_mtime_ns
    monkeypatch.setattr(Staging, "now", lambda _: stopped)
    update(root, version("third"))
    monkeypatch.setattr(folders, "read_chunks", read := Mock(wraps=folders.read_chunks))
    update(root, version("third"))
    assert root / "site/raw/a.md" in [call.args[0] for call in read.mock_calls]


def test_a_failure_after_the_swap_brings_back_the_site_as_it_was(root, third):
    before = tree(root / "site")
    with pytest.raises(KeyboardInterrupt):
        update(root, version("third"), once_swapped=Mock(side_effect=KeyboardInterrupt))
    assert tree(root / "site") == before
    update(root, version("third"))
    assert tree(root / "site") == third


def test_the_site_is_whole_at_every_step_and_the_next_build_goes_on_from_any(root, third, tmp_path, monkeypatch):
    wholes, copies, steps = [files_in(root / "site"), third[1]], [], count()

    def watched(call):
        def step(*arguments, **options):
            if threading.current_thread() is threading.main_thread() and next(steps) % 5 == 0:
                assert files_in(root / "site") in wholes
                copies.append(tmp_path / f"killed {len(copies)}")
                subprocess.run(["cp", "-a", root, copies[-1]], check=True)
            return call(*arguments, **options)

        return step

    with monkeypatch.context() as patch:
        for name in ("link", "unlink", "rename"):
            patch.setattr(os, name, watched(getattr(os, name)))
        update(root, version("third"))
    assert len(copies) > 5
    for copy in copies:
        update(copy, version("third"))
        assert tree(copy / "site") == third
        assert sorted(path.name for path in copy.iterdir()) == [".pressmark", "site"]


@pytest.mark.parametrize("place", ["x/b/.git", "x/new/clone/.git/HEAD"])
def test_a_repository_that_comes_during_the_build_is_not_lost(root, place, monkeypatch):
    monkeypatch.setattr("site_builder.building.listing._COARSEST_CLOCK_NS", 0)
    with pytest.raises(Refused, match="holds a git repository"):
        update(root, version("third"), meanwhile=lambda: write(root / "site", {place: "mine"}))
    assert (root / "site" / place).read_text() == "mine"


def test_where_there_are_no_hard_links_files_are_copied(root, third, monkeypatch):
    monkeypatch.setattr(os, "link", Mock(side_effect=OSError(errno.EPERM, "Operation not permitted")))
    for word in ("fourth", "third"):
        update(root, version(word))
    assert tree(root / "site") == third
    assert not has_twin(root)


def test_a_site_on_another_file_system_gets_no_twin(root, third, monkeypatch):
    def rename(path, target, rename=Path.rename):
        if (".pressmark" in path.parts) != (".pressmark" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    update(root, version("third"))
    assert tree(root / "site") == third
    assert not has_twin(root)


def test_a_copy_of_the_workspace_and_another_folder_leave_the_first_site_alone(root, third, tmp_path):
    before = tree(root / "site")
    copy = shutil.copytree(root, tmp_path / "copy")
    for word in ("fourth", "third"):
        update(copy, version(word))
        update(root, version(word), out="other")
    assert tree(copy / "site") == tree(twin_of(copy)) == tree(root / "other") == tree(twin_of(root)) == third
    assert tree(root / "site") == before


@pytest.fixture
def _large(monkeypatch):
    monkeypatch.setattr(site_update, "_NEW_FILES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(site_update, "usable_cores", lambda: 2)


@pytest.mark.usefixtures("_large")
def test_a_large_sites_index_comes_from_another_process(tmp_path, third, monkeypatch):
    monkeypatch.setattr("site_builder.outputs.site.index_files", None)
    update(tmp_path, version("third"))
    assert list(tmp_path.glob(".pressmark/cache/site-index*"))
    assert tree(tmp_path / "site") == third


@pytest.mark.usefixtures("_large")
@pytest.mark.parametrize("program", ["false", "no-such-program"])
def test_if_that_process_fails_the_build_makes_the_index(tmp_path, third, monkeypatch, program):
    monkeypatch.setattr(sys, "executable", program)
    update(tmp_path, version("third"))
    assert tree(tmp_path / "site") == third


def test_that_process_ends_when_its_build_has_gone(tmp_path):
    os.mkfifo(tmp_path / "order")  # To open it waits for ever.
    command = [sys.executable, "-m", index_worker.__name__, tmp_path / "order", "0"]
    done = subprocess.run(command, input=b"", capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.slow
def test_a_build_with_no_change_loads_no_template_engine_and_no_highlighter(tmp_path):
    root = make_workspace(tmp_path, {"index.md": "#rye\n```python\nrise()\n```", "a/README.md": "Text"}, config="")
    pressmark(root, "build")
    done = pressmark(root, "build", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "msgspec" in loaded
    assert loaded.isdisjoint({"mkdocs", "jinja2", "pygments"})

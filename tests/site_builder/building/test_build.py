import os
import signal
from unittest.mock import Mock

import pytest

from site_builder.building.build import build_workspace
from site_builder.building.site_folder import replace_site
from site_builder.building.validate import validate
from site_builder.diagnostics import Refused
from site_builder.snapshot.search.indexes import Indexes
from site_builder.snapshot.store import BUILT, Store
from site_builder.workspace import Workspace
from tests.workspaces import files_in, git, make_workspace, write


def build(root, out="site", **options):
    return build_workspace(Workspace.at(root), root / out, **options)


def outputs(root):
    return files_in(root / "site"), files_in(root / "snapshots"), sorted(root.iterdir())


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "workspace", {"index.md": "First words."}, config="")


@pytest.fixture
def edited(root):
    build(root)
    write(root, {"content/index.md": "Second words."})
    return root


def test_a_build_points_at_both_snapshots_and_git_sees_only_the_site(root):
    write(root, {".gitignore": None})
    built = build(root)
    pointer = Workspace.at(root).store().pointer(BUILT)
    assert (pointer.public, pointer.internal) == (built.public.id, built.internal.id)
    assert git(root, "ls-files", "--others", "--exclude-standard", "--directory", "--no-empty-directory") == "site/"


def test_the_site_is_open_to_a_web_server_and_the_state_is_not_whatever_the_umask(root):
    umask = os.umask(0o077)
    try:
        build(root)
    finally:
        os.umask(umask)
    assert {path.stat().st_mode & 0o777 for path in [root / "site", *(root / "site").rglob("*")]} == {0o755, 0o644}
    assert (root / ".pressmark").stat().st_mode & 0o777 == 0o700


def test_a_refused_build_changes_nothing(edited):
    before = outputs(edited)
    write(edited, {"content/other.md": "[[Nowhere]]"})
    with pytest.raises(Refused, match="broken_link"):
        build(edited)
    assert outputs(edited) == before


def test_a_failure_at_the_last_step_changes_nothing(edited, monkeypatch):
    def disk_full(*_):
        raise OSError("No space left on device")

    before = outputs(edited)
    monkeypatch.setattr(Store, "point", disk_full)
    with pytest.raises(OSError):
        build(edited)
    assert outputs(edited) == before


def test_a_search_that_fails_after_the_storing_changes_nothing(edited, monkeypatch):
    before, stages = outputs(edited), set()
    monkeypatch.setattr("site_builder.outputs.site.index_files", Mock(side_effect=OSError("No space left")))
    with pytest.raises(Refused, match="site_not_written"):
        build(edited, progress=lambda stage, *_: stages.add(stage))
    assert "Storing" in stages
    assert outputs(edited) == before


def test_a_build_leaves_the_services_index_to_the_first_search(root):
    write(root, {"content/bread.md": "Rye and spelt"})
    built, cache = build(root), root / ".pressmark" / "cache"
    assert not (cache / "search").exists()
    assert [hit.path for hit in Indexes(cache).search(built.internal, "spelt", built.internal.documents, 5)] == [
        "bread.md"
    ]


def test_a_signal_while_storing_changes_nothing(edited, request):
    before = outputs(edited)
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGTERM, usual))
    with pytest.raises(KeyboardInterrupt):
        build(edited, progress=lambda stage, *_: stage == "Storing" and signal.raise_signal(signal.SIGTERM))
    assert outputs(edited) == before


def test_a_build_mends_the_damaged_objects_of_the_last_one(root):
    build(root)
    before = files_in(root / "snapshots")
    for name in before:
        if name.startswith("objects/") and b"First words." in before[name]:
            (root / "snapshots" / name).write_bytes(b"damaged")
    assert files_in(root / "snapshots") != before
    build(root)
    assert files_in(root / "snapshots") == before


def test_a_build_keeps_unchanged_files_and_makes_tampered_ones_anew(root, tmp_path):
    build(root)
    site, before = root / "site", files_in(root / "site")
    kept = (site / "404.html").stat().st_ino
    (site / "index.html").write_bytes(before["index.html"].replace(b"First", b"Worst"))
    (site / "snapshot.json").chmod(0o600)
    (site / "llms.txt").rename(tmp_path / "elsewhere")
    (site / "llms.txt").symlink_to(tmp_path / "elsewhere")
    build(root)
    assert files_in(site) == before
    assert (site / "404.html").stat().st_ino == kept
    assert (site / "snapshot.json").stat().st_mode & 0o644 == 0o644
    assert not (site / "llms.txt").is_symlink()


def test_an_earlier_commit_can_be_built(edited):
    assert not build(edited, rev="HEAD").public.manifest.working_draft
    assert b"First words." in (edited / "site/index.html").read_bytes()


@pytest.mark.parametrize(
    "out", ["mine", "mine/file", "clone", ".", "..", "content", "manifests", "snapshots/site", ".git/site"]
)
def test_a_folder_that_is_not_only_a_site_is_never_replaced(root, out):
    marks = {f"{folder}/.pressmark-site": "" for folder in ("clone", "..", "manifests")}
    write(root, {"mine/file": "mine", "clone/.git/HEAD": "mine", **marks})
    before = files_in(root)
    with pytest.raises(Refused, match="foreign_folder"):
        build(root, out)
    assert files_in(root) == before


def test_a_users_own_snapshots_folder_is_not_made_a_store(root):
    write(root, {"snapshots/holiday.png": "mine"})
    with pytest.raises(Refused, match="Rename the folder"):
        build(root)


def test_a_site_can_be_replaced_without_touching_the_store(root, tmp_path):
    workspace = Workspace.at(root)
    write(tmp_path / "www", {".pressmark-site": "", "stale.html": ""})
    replace_site(workspace, validate(workspace).public, tmp_path / "www")
    assert "stale.html" not in files_in(tmp_path / "www")
    assert b"First words." in (tmp_path / "www/index.html").read_bytes()
    assert not workspace.snapshots.exists()

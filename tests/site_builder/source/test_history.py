import random
import unicodedata

import pytest

from site_builder.diagnostics import Refused
from site_builder.memory_cache import MemoryCache
from site_builder.source.repository import Repository
from site_builder.source.vault import read_vault
from tests.workspaces import GIT_ENVIRONMENT, commit, git, make_workspace, write

POINTER = "---\ntype: pointer\nsource: ../PLAN.md\n---\n"


@pytest.fixture
def on(monkeypatch):
    """Sets the day of January on which git commits."""
    return lambda day: monkeypatch.setitem(GIT_ENVIRONMENT, "GIT_COMMITTER_DATE", f"2026-01-{day:02}T20:00:00+08:00")


@pytest.fixture
def root(tmp_path):
    notes = {"a.md": "A", "b.md": "B", "empty.md": "", "plan.md": POINTER, "../PLAN.md": "P"}
    return make_workspace(tmp_path / "ws", notes, public={"documents": ["**/*.md"], "sources": ["PLAN.md"]})


def days(root, *paths, **options):
    history = read_vault(root, **options).history
    return [(found := history.times(path)) and (found[0].day, found[1].day) for path in paths]


def test_times_follow_edits_exact_renames_and_a_pointer_s_source(root, on):
    odd = unicodedata.normalize("NFD", ":café 笔记\n.md")
    on(2), commit(root, {"content/a.md": "A2", "content/b.md": None, f"content/{odd}": "B"})
    on(3), commit(root, {"PLAN.md": "P2", "content/empty.md": None, "content/new.md": ""})
    on(4), git(root, "mv", "content", "notes"), git(root, "mv", "notes", "content"), commit(root, {"code.py": ""})
    paths = ("a.md", ":café 笔记\n.md", "plan.md", "new.md", "b.md")
    assert days(root, *paths) == [(1, 2), (1, 2), (1, 3), (3, 3), None]
    assert days(root, "a.md", rev="HEAD~3") == [(1, 1)]
    assert read_vault(root).history.commit_time("HEAD").isoformat() == "2026-01-04T12:00:00+00:00"


def test_a_merge_counts_only_for_what_it_changes_itself(root, on):
    git(root, "switch", "-qc", "side")
    on(2), commit(root, {"content/a.md": "side", "content/b.md": None, "content/c.md": "B", "content/d.md": "D"})
    git(root, "switch", "-q", "main")
    on(3), commit(root, {"content/e.md": "E"})
    memory = MemoryCache()
    assert days(root, "a.md", memory=memory) == [(1, 1)]
    on(4), git(root, "merge", "--no-commit", "side"), commit(root, {"content/d.md": "edited in the merge"})
    for options in ({}, {"memory": memory}):
        assert days(root, "a.md", "c.md", "d.md", "e.md", **options) == [(1, 2), (1, 2), (2, 4), (3, 3)]


@pytest.mark.parametrize("seed", range(2))
def test_the_last_commit_is_the_one_that_git_log_names(root, on, seed):
    chance, memory, names = random.Random(seed), MemoryCache(), [f"n{number}.md" for number in range(5)]
    commit(root, {f"content/{name}": name for name in names})
    git(root, "branch", "side")
    for day in range(2, 18):
        here, there = chance.sample(["main", "side"], 2)
        on(day), git(root, "switch", "-q", here)
        if chance.random() < 0.35:
            git(root, "merge", "-q", "--no-edit", "-X", chance.choice(["ours", "theirs"]), there)
        else:
            commit(root, {f"content/{chance.choice(names)}": f"day {day}"})
        remembered = days(root, *names, rev="HEAD", memory=memory)
    logged = [git(root, "log", "-1", "--format=%cd", "--date=format:%d", "--", f"content/{name}") for name in names]
    assert remembered == days(root, *names) == [(1, int(day)) for day in logged]


def test_git_is_asked_only_when_needed_and_only_for_new_commits(root, on, monkeypatch):
    walked, commits, memory = [], Repository.commits, MemoryCache()

    def counting(*arguments, **options):
        walked.append(len(found := commits(*arguments, **options)))
        return found

    monkeypatch.setattr(Repository, "commits", counting)
    commit(root), commit(root)
    read_vault(root, memory=memory)
    assert walked == []
    days(root, "a.md", "b.md", memory=memory)
    on(5), commit(root, {"content/a.md": "A2"})
    assert days(root, "a.md", memory=memory) == days(root, "a.md", memory=memory) == [(1, 5)]
    assert walked == [3, 1]


def test_git_s_settings_change_nothing(root, on):
    on(2), commit(root, {"content/b.md": None, "content/é.md": "B"})
    settings = {"log.showRoot": "false", "diff.renames": "copies", "core.abbrev": "4", "diff.orderFile": "missing"}
    for key, value in (settings | {"i18n.logOutputEncoding": "UTF-16", "color.ui": "always"}).items():
        git(root, "config", key, value)
    assert days(root, "a.md", "é.md", rev="HEAD") == [(1, 1), (1, 2)]


def test_shallow_and_partial_clones(root, on, tmp_path):
    on(2), commit(root, {"content/a.md": "A2", "content/b.md": None, "content/c.md": "B"})
    git(root, "config", "uploadpack.allowFilter", "true")
    for name, option in (("shallow", "--depth=1"), ("blobless", "--filter=blob:none"), ("treeless", "--filter=tree:0")):
        git(tmp_path, "clone", "-q", option, root.as_uri(), name)
    memory = MemoryCache()
    assert days(tmp_path / "shallow", "a.md", memory=memory) == [(2, 2)]
    git(tmp_path / "shallow", "fetch", "-q", "--unshallow")
    assert days(tmp_path / "shallow", "a.md", memory=memory) == [(1, 2)]
    assert days(tmp_path / "blobless", "a.md", "c.md") == [(1, 2), (1, 2)]
    with pytest.raises(Refused, match="partial_clone"):
        days(tmp_path / "treeless", "a.md")


def test_uncommitted_changes(root):
    write(root, {"content/a.md": "edited", "content/new.md": "N", "PLAN.md": "edited"})
    paths = ("a.md", "new.md", "plan.md", "b.md")
    assert [*map(read_vault(root).history.is_changed, paths)] == [True, True, True, False]
    assert not any(map(read_vault(root, "HEAD").history.is_changed, paths))
    assert days(root, "a.md", "new.md") == [(1, 1), None]


def test_a_folder_without_git_has_no_times(tmp_path):
    write(tmp_path, {"pressmark.toml": "", "content/a.md": ""})
    history = read_vault(tmp_path).history
    assert (history.times("a.md"), history.is_changed("a.md")) == (None, True)

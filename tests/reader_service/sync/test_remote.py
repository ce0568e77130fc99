import json
import re
import shutil
import socket
import threading

import pytest

from reader_service.sync.schedule import sync_if_due
from reader_service.sync.status import read_status
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace
from tests.reader_service.sync.remotes import PRIVATE, add_remote, configure, push_as_colleague
from tests.reader_service.sync.syncing import COPY, published, refusal, served_text, synced
from tests.workspaces import commit, files_in, git, make_workspace, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


def status(root):
    return read_status(Workspace.at(root))


@pytest.mark.parametrize("spelling", ["origin", "../remote.git", "file://{}/remote.git"])
def test_both_sides_are_merged_published_and_pushed(root, spelling):
    remote = add_remote(root, PRIVATE.replace("origin", spelling.format(root.parent)))
    synced(root)
    own = commit(root / COPY, {"content/a.md": "own"})
    theirs = push_as_colleague(remote, {"content/old/b.md": "theirs"})
    assert synced(root).pushed
    assert (served_text(root), served_text(root, "old/b.md")) == ("own", "theirs")
    assert git(remote, "rev-parse", "main^1", "main^2").split() == [own, theirs]
    assert not synced(root).pushed


def test_a_clash_alone_moves_nothing_and_names_no_git_command(root):
    remote = add_remote(root, 'remote = "origin"')
    synced(root)
    own = commit(root / COPY, {"content/a.md": "own"})
    push_as_colleague(remote, {"content/a.md": "theirs"})
    done = pressmark(root, "sync", "--json")
    first = json.loads(done.stdout)["diagnostics"][0]
    assert (done.returncode, first["code"], first["path"]) == (1, "merge_conflict", "content/a.md")
    assert (git(root / COPY, "rev-parse", "HEAD"), git(root / COPY, "status", "--porcelain")) == (own, "")
    assert (status(root).state, served_text(root), "git " in done.stderr) == ("failed", "own", False)


def test_a_withheld_push_has_a_state_of_its_own_also_in_an_older_status(root):
    add_remote(root, 'remote = "origin"\npush_branch = "main"')
    synced(root)
    commit(root / COPY, {"content/a.md": "text %%aside%%"})
    told = json.loads(pressmark(root, "sync", "--json").stdout)
    assert (told["state"], told["withheld"], status(root).state) == ("withheld", "not_public", "withheld")
    older = {"format": 1, "state": "succeeded", "finished_at": 1, "succeeded_at": 1, "diagnostics": told["diagnostics"]}
    write(root, {".pressmark/sync/status.json": older})
    assert (status(root).state, status(root).withheld) == ("withheld", "not_public")


def test_a_broken_upstream_commit_does_not_move_the_working_copy(root):
    remote = add_remote(root)
    before = synced(root).commit
    push_as_colleague(remote, {"content/a.md": "---\ntitle: [\n---\n"})
    assert refusal(root).path == status(root).diagnostics[0].path == "content/a.md"
    assert (git(root / COPY, "rev-parse", "HEAD"), served_text(root)) == (before, "first")


def test_an_amended_upstream_is_merged_without_what_it_dropped(root):
    commit(root, {"content/regretted.md": "R", "content/old/b.md": "typo"})
    synced(root)
    own = commit(root / COPY, {"content/a.md": "own"})
    write(root, {"content/regretted.md": None, "content/old/b.md": "amended"})
    git(root, "commit", "-qa", "--amend", "--no-edit")
    assert sorted(synced(root).snapshot.documents) == ["a.md", "old/b.md"]
    assert (served_text(root), served_text(root, "old/b.md")) == ("own", "amended")
    assert own in git(root / COPY, "rev-list", "HEAD")


def test_own_commits_that_upstream_took_and_then_dropped_are_kept(root):
    start = synced(root).commit
    commit(root / COPY, {"content/a.md": "own"})
    git(root, "pull", "-q", COPY, "HEAD")
    synced(root)
    git(root, "reset", "-q", "--hard", start)
    commit(root, {"content/old/b.md": "later"})
    synced(root)
    assert (served_text(root), served_text(root, "old/b.md")) == ("own", "later")


def test_a_named_branch_is_followed_and_an_unrelated_one_refused(root):
    git(root, "switch", "-qc", "docs")
    commit(root, {"content/a.md": "docs"})
    git(root, "switch", "-q", "--orphan", "other")
    git(root, "commit", "-qm", "Other", "--allow-empty")
    git(root, "switch", "-q", "main")
    configure(root, 'branch = "docs"')
    synced(root)
    configure(root, 'branch = "other"')
    assert (refusal(root).code, served_text(root)) == ("unrelated_history", "docs")


def test_a_new_remote_is_filled_and_then_followed_though_its_head_names_no_branch(root):
    git(root.parent, "init", "-q", "--bare", "-b", "unborn", "new.git")
    configure(root, PRIVATE.replace("origin", "../new.git"))
    assert synced(root).pushed
    commit(root, {"content/a.md": "second"})
    git(root, "push", "-q", "../new.git", "main")
    synced(root)
    assert served_text(root) == "second"


def test_an_unreachable_remote_is_reported_without_its_path_or_password(root):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for remote in (root.parent / "missing.git", f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/x.git"):
            configure(root, f'remote = "{remote}"')
            assert refusal(root).code == "remote_unreachable"
            assert not re.search(f"hunter2|{re.escape(str(root.parent))}", str(status(root)))
    assert served_text(root) == "first"


def test_a_silent_remote_is_given_up_on_and_holds_no_workspace_lock(root, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    synced(root)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        configure(root, f'remote = "http://127.0.0.1:{silent.getsockname()[1]}/x.git"\ntimeout = 3')
        thread = threading.Thread(target=refusal, args=(root,))
        thread.start()
        with silent.accept()[0], Workspace.at(root).locked(lambda: pytest.fail("The lock is held.")):
            thread.join()
    assert "[sync] timeout" in status(root).diagnostics[0].message


def test_a_branch_with_other_commits_is_never_forced(root):
    remote = add_remote(root, PRIVATE.replace('"main"', '"web"'))
    synced(root)
    theirs = push_as_colleague(remote, {"content/c.md": "C"}, "web")
    commit(root / COPY, {"content/a.md": "own"})
    assert (refusal(root).code, git(remote, "rev-parse", "web"), served_text(root)) == ("push_refused", theirs, "own")
    git(remote, "update-ref", "refs/heads/main", theirs)
    assert (synced(root).pushed, status(root).state) == (True, "succeeded")


@pytest.mark.parametrize("spelling", ["", ".", ".git", "../linked", "../alias/", "file://{}/w%73", "short:ws"])
def test_nothing_is_pushed_to_the_checkout(root, spelling, monkeypatch):
    git(root, "worktree", "add", "-q", "--detach", root.parent / "linked")
    (root.parent / "alias").symlink_to(root)
    write(root.parent, {"gitconfig": f'[url "{root.parent}/"]\ninsteadOf = short:\n'})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(root.parent / "gitconfig"))
    configure(root, f'remote = "{spelling.format(root.parent)}"\npush_branch = "web"\nremote_is_private = true')
    before = files_in(root / ".git")
    assert "not_pushed" in [warning.code for warning in synced(root).warnings]
    assert files_in(root / ".git") == before


@pytest.mark.parametrize(
    ("files", "pushed"),
    [
        ({"content/a.md": "---\ntitle: A\n---\n![[p.png]]", "content/p.png": b"P"}, True),
        ({"content/secret.md": "changed"}, False),
        ({"content/a.md": "text %%aside%%"}, False),
        ({"content/a.md": '```dataview\nLIST WHERE file.name != "Merger"\n```'}, False),
        ({"content/a.md": "text <span hidden>aside</span>"}, False),
        ({"content/a.md": "---\nowner: me\n---\n"}, False),
        ({"content/a.md": "---\ntitle: A # aside\n---\n"}, False),
        ({"content/a.md": "[[secret|a label]]"}, False),
        ({"content/unused.png": b"P"}, False),
        ({"code.py": "pass"}, False),
    ],
)
def test_a_remote_that_is_not_private_gets_only_wholly_public_commits(tmp_path, files, pushed):
    root = make_workspace(tmp_path / "ws", {"a.md": "A", "secret.md": "S"}, public={"documents": ["a.md"]})
    remote = add_remote(root, 'remote = "origin"\npush_branch = "main"')
    synced(root)
    commit(root / COPY, files)
    git(root / COPY, "revert", "--no-edit", "HEAD")
    outcome = synced(root)
    assert outcome.pushed == (git(remote, "rev-parse", "main") == outcome.commit) == pushed


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_content_goes_both_ways(root, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    git(root, "lfs", "install")
    git(root, "lfs", "track", "*.png")
    remote = add_remote(root)
    synced(root)
    commit(root / COPY, {"content/own.png": b"own"})
    push_as_colleague(remote, {"content/a.md": "![[p.png]]", "content/p.png": b"theirs"})
    snapshot = synced(root).snapshot
    assert snapshot.read(snapshot.attachments["p.png"].sha256) == b"theirs"
    assert set(files_in(remote / "lfs/objects").values()) == {b"own", b"theirs"}


def test_a_sync_by_any_process_puts_off_the_next(root):
    sync_if_due(Workspace.at(root), 3600)
    commit(root, {"content/a.md": "second"})
    sync_if_due(Workspace.at(root), 3600)
    assert published(root).newest.number == 1


@pytest.mark.parametrize("line", ['interval = "soon"', "interval = -1", 'push_branch = "+main"', 'remote = "--x"'])
def test_a_wrong_setting_is_refused_with_its_line(root, line):
    write(root, {"pressmark.toml": f"[sync]\n{line}\n"})
    with pytest.raises(Refused, match=r"pressmark\.toml:2: error\[config_invalid\]"):
        Workspace.at(root)


def test_the_first_sync_says_that_it_published(root):
    add_remote(root)
    assert pressmark(root, "sync").stdout.startswith("Published snapshot")
    assert not synced(root).changed


def test_settings_that_ask_for_signatures_stop_no_merge_or_push(root, tmp_path, monkeypatch):
    remote = add_remote(root)
    synced(root)
    commit(root / COPY, {"content/a.md": "own"})
    push_as_colleague(remote, {"content/old/b.md": "theirs"})
    signing = "".join(f"[{section}]\ngpgSign = true\n" for section in ("commit", "tag", "push"))
    write(tmp_path, {"gitconfig": f"{signing}[merge]\nverifySignatures = true\n[log]\nshowSignature = true\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert synced(root).commit == git(remote, "rev-parse", "main")

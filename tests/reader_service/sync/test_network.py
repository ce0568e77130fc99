"""Sync with real servers. Its own `ssh` settings and git settings stand for those of the service's user."""

import re

import pytest

from reader_service.sync.status import read_status
from site_builder.workspace import Workspace
from tests.git_servers import OpenSSH, http_git, new_key
from tests.reader_service.sync.remotes import PRIVATE, add_remote, push_as_colleague
from tests.reader_service.sync.syncing import COPY, refusal, served_text, synced
from tests.workspaces import commit, files_in, git, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


@pytest.fixture(scope="module")
def sshd():
    with OpenSSH() as server:
        yield server


@pytest.fixture
def remote(root, tmp_path, monkeypatch):
    """Fails the test if anything asks for a password."""
    write(tmp_path, {"ask": f"#!/bin/sh\ntouch '{tmp_path}/asked'\n", "gitconfig": ""})
    (tmp_path / "ask").chmod(0o755)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    git(root, "config", "--global", "core.askPass", tmp_path / "ask")
    monkeypatch.setenv("SSH_ASKPASS", str(tmp_path / "ask"))
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield add_remote(root, f"{PRIVATE}\ntimeout = 30")
    assert not (tmp_path / "asked").exists()


@pytest.fixture
def http(remote):
    with http_git(remote.parent) as server:
        yield server


def use_ssh(root, remote, sshd, key, host_key):
    folder = root.parent
    settings = f"IdentityFile {key}\nIdentityAgent none\nUserKnownHostsFile {folder}/hosts\nGlobalKnownHostsFile none\n"
    write(folder, {"ssh_config": settings, "hosts": sshd.known_host(host_key) if host_key else ""})
    git(root, "config", "--global", "core.sshCommand", f"ssh -F '{folder}/ssh_config'")
    git(root, "remote", "set-url", "origin", sshd.url(remote))


def use_http(root, http, credentials=""):
    git(root, "remote", "set-url", "origin", f"http://{credentials}127.0.0.1:{http.server_port}/remote.git")


def assert_both_ways(root, remote):
    synced(root)
    commit(root / COPY, {"content/a.md": "own"})
    push_as_colleague(remote, {"content/old/b.md": "theirs"})
    outcome = synced(root)
    assert (served_text(root), served_text(root, "old/b.md")) == ("own", "theirs")
    assert git(remote, "rev-parse", "main") == outcome.commit


def assert_stored_nowhere(root, secret):
    assert secret not in str(read_status(Workspace.at(root)))
    assert not [name for name, data in files_in(root / COPY).items() if secret.encode() in data]


def test_commits_go_both_ways_over_ssh(root, remote, sshd):
    use_ssh(root, remote, sshd, sshd.key, sshd.host_key)
    assert_both_ways(root, remote)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("wrong key", "accepted no SSH key"),
        ("locked key", "no passphrase"),
        ("unknown host", "SSH key is not known"),
        ("changed host", "not the one in known_hosts"),
    ],
)
def test_a_refusal_over_ssh_names_its_cause(root, remote, sshd, tmp_path, fault, cause):
    other = new_key(tmp_path / "other", "a passphrase" if fault == "locked key" else "")
    if fault == "locked key":
        sshd.authorized_keys.write_text(sshd.authorized_keys.read_text() + other.with_suffix(".pub").read_text())
    host_key = {"unknown host": None, "changed host": other}.get(fault, sshd.host_key)
    use_ssh(root, remote, sshd, other if fault.endswith("key") else sshd.key, host_key)
    hosts = (tmp_path / "hosts").read_text()
    found = refusal(root)
    assert (found.code, cause in found.message) == ("remote_unreachable", True), found.message
    assert (served_text(root), (tmp_path / "hosts").read_text()) == ("first", hosts)
    assert not re.search("Failed (password|none)", (sshd.folder / "log").read_text())


@pytest.mark.parametrize("kept_in", ["helper", "url"])
def test_commits_go_both_ways_over_http(root, remote, http, tmp_path, kept_in):
    credentials = f"writer:{http.password}@"
    use_http(root, http, credentials if kept_in == "url" else "")
    if kept_in == "helper":
        write(tmp_path, {"credentials": f"http://{credentials}127.0.0.1:{http.server_port}\n"})
        git(root, "config", "--global", "credential.helper", f"store --file='{tmp_path}/credentials'")
    assert_both_ways(root, remote)
    assert_stored_nowhere(root, http.password)


@pytest.mark.parametrize(
    ("credentials", "cause"),
    [("", "wants a password"), ("hunter2@", "wants a password"), ("writer:hunter2@", "refused the password")],
)
def test_a_refusal_over_http_names_its_cause_and_no_secret(root, http, credentials, cause):
    use_http(root, http, credentials)
    found = refusal(root)
    assert (found.code, cause in found.message) == ("remote_unreachable", True), found.message
    assert "hunter2" not in found.message
    assert_stored_nowhere(root, "hunter2")


def test_an_account_that_may_only_read_is_told_so(root, http):
    use_http(root, http, f"reader:{http.password}@")
    synced(root)
    commit(root / COPY, {"content/a.md": "own"})
    found = refusal(root)
    assert (found.code, "Give it access" in found.message, served_text(root)) == ("push_refused", True, "own")
    assert http.password not in found.message

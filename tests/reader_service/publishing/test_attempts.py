"""Work that gets the server killed is tried three times, and never keeps readers out."""

import signal
import threading
from contextlib import ExitStack, contextmanager, nullcontext, suppress

import httpx
import pytest

from reader_service.operations import answers
from reader_service.operations.attempts import GaveUp
from reader_service.operations.background import Background
from reader_service.publishing.deploy import deploying, due
from reader_service.publishing.publish import warm_cache
from reader_service.sync.schedule import sync_if_due
from reader_service.sync.status import read_status
from reader_service.working_copy.clone import find_copy
from site_builder.workspace import Workspace
from tests.reader_service.publishing.authors import GRANTS, draft, ended, publish, refused, request, save
from tests.reader_service.publishing.faults import after, server
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import served_text, synced
from tests.workspaces import commit, files_in, pressmark, write

pytestmark = pytest.mark.one_database


@contextmanager
def as_if_killed(root, step):
    """A stand-in for a kill at this step, in this process: the counts stay as they are on disk at that moment."""
    folder, counts = root / ".pressmark/attempts", {}

    def stop():
        counts.update(files_in(folder))
        raise OSError

    with pytest.MonkeyPatch.context() as patch, suppress(OSError):
        after(step, stop, patch.setattr)
        yield counts
    write(folder, counts)


@pytest.mark.slow
def test_a_publish_that_kills_the_server_three_times_fails_and_keeps_the_draft(root, tmp_path, signed_in):
    ann, trigger = signed_in, tmp_path / "trigger"
    for number in range(3):
        trigger.write_text("publishing.publish._build")
        with server(root, trigger) as (process, ann.base_url):
            if number == 0:
                body = request(save(ann, "a.md", "second", "first"))
                with pytest.raises(httpx.TransportError):
                    ann.post(f"{API}/publish", json=body)
            assert process.wait(60) == -signal.SIGKILL
    with serving(root, publish=False) as service:
        ann.base_url = service.url
        error = ended(ann, body)["error"]
        assert (error["code"], "3 attempts" in error["message"]) == ("unavailable", True)
        assert (served_text(root), draft(ann, "a.md")["markdown"]) == ("first", "second")
        assert publish(ann, *body["drafts"]).status_code == 200


@pytest.mark.slow
def test_a_commit_that_cannot_be_completed_waits_for_the_operators_sync(root, tmp_path, signed_in):
    ann, trigger = signed_in, tmp_path / "trigger"
    with server(root, trigger) as (process, ann.base_url):
        body = request(save(ann, "a.md", "second", "first"))
        trigger.write_text("working_copy.files._update_index")
        with pytest.raises(httpx.TransportError):
            ann.post(f"{API}/publish", json=body)
    for _ in range(2):
        trigger.write_text("working_copy.files._update_index")
        with server(root, trigger) as (process, _):
            assert process.wait(60) == -signal.SIGKILL
    with serving(root, publish=False) as service:
        ann.base_url = service.url
        assert "`pressmark sync`" in ended(ann, body)["error"]["message"]
        assert (served_text(root), draft(ann, "a.md")["markdown"]) == ("first", "second")
        other = save(ann, "old/b.md", "C", "B")
        refused(publish(ann, other), 503, "unavailable")
        assert "`pressmark sync`" in ann.post(f"{API}/publish/plan", json={"drafts": [other]}).text
        assert pressmark(root, "backup", tmp_path / "backup.zip").returncode == 0
        assert pressmark(root, "sync").returncode == 0
        assert (publish(ann, other).status_code, served_text(root)) == (200, "second")


def test_readers_are_served_while_a_publish_is_taken_up(root, monkeypatch):
    monkeypatch.setattr(answers, "PATIENCE_SECONDS", 0)
    with ExitStack() as stack, serving(root) as service:
        stack.enter_context(service.workspace.locked())
        ann = service.user("ann", *GRANTS)
        body = request(save(ann, "a.md", "second", "first"))
        assert ann.post(f"{API}/publish", json=body).status_code == 202
    has_read = threading.Event()
    after("publishing.publish._build", lambda: has_read.wait(30), monkeypatch.setattr)
    with serving(root, publish=False) as service:
        ann = service.sign_in("ann")
        assert ann.get(f"{API}/raw", params={"path": "a.md"}).text == "first"
        has_read.set()
        assert ended(ann, body)["state"] == "succeeded"


def test_syncs_at_the_interval_pause_until_one_by_hand_succeeds(root):
    workspace = Workspace.at(root)
    synced(root)
    commit(root, {"content/a.md": "second"})
    for _ in range(3):
        with as_if_killed(root, "publishing.publish._build"):
            sync_if_due(workspace, 0)
    with pytest.raises(GaveUp):
        sync_if_due(workspace, 0)
    assert ([found.code for found in read_status(workspace).diagnostics], served_text(root)) == (["gave_up"], "first")
    synced(root)
    commit(root, {"content/a.md": "third"})
    sync_if_due(workspace, 0)
    assert served_text(root) == "third"


def test_a_start_stops_warming_the_cache_from_a_commit_that_kills_it(root):
    workspace, built = Workspace.at(root), []
    synced(root)
    for _ in range(4):
        with as_if_killed(root, "publishing.publish.make_snapshots") as counts:
            warm_cache(workspace, find_copy(workspace))
        built.append(bool(counts))
    assert built == [True, True, True, False]


def test_a_start_stops_writing_a_site_that_kills_it_until_a_sync(root, monkeypatch):
    # Each start's chore runs once, in this thread.
    monkeypatch.setattr(Background, "running", lambda background: nullcontext(background._chore()))
    write(root, {"pressmark.toml": '[site]\ndeploy_dir = "../deployed"\n'})
    synced(root)
    workspace = Workspace.at(root)
    for _ in range(3):
        with as_if_killed(root, "publishing.deploy.replace_site"), deploying(workspace):
            pass
    with pytest.raises(GaveUp), deploying(workspace):
        pass
    assert due(workspace) is not None
    assert (pressmark(root, "sync").returncode, due(workspace)) == (0, None)

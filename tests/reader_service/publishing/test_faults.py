"""A publish that fails or is killed at any step ends exactly once, with the draft or the commit in hand."""

import errno
import signal
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from reader_service.operations import answers
from reader_service.publishing import worker
from site_builder.snapshot.rollback import release_hold, roll_back
from site_builder.workspace import Workspace
from tests.reader_service.publishing.authors import (
    GRANTS,
    assert_in_agreement,
    checkout,
    draft,
    ended,
    eventually,
    publish,
    refused,
    request,
    save,
)
from tests.reader_service.publishing.faults import AFTER_THE_REF, BEFORE_THE_REF, after, locate, server
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY, published, served_text, synced
from tests.workspaces import git, write

pytestmark = pytest.mark.slow


@contextmanager
def failing(step, problem, times=1):
    owner, name = locate(step)
    original, left = getattr(owner, name), [problem] * times

    def fail(*arguments, **options):
        if left:
            raise left.pop()
        return original(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, fail)
        yield left


def disk_full(root):
    return OSError(errno.ENOSPC, "No space left on device", str(root))


def test_a_failure_before_the_ref_moves_keeps_the_draft_and_changes_nothing(root):
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        entry, before = save(ann, "a.md", "second", "first"), published(root)
        for step in BEFORE_THE_REF:
            for problem, status, code in ((disk_full(root), 503, "unavailable"), (ValueError(), 500, "internal_error")):
                body = request(entry)
                with failing(step, problem):
                    answer = ann.post(f"{API}/publish", json=body)
                refused(answer, status, code)
                assert str(root) not in answer.text
                refused(ann.post(f"{API}/publish", json=body), status, code)
                assert ended(ann, body)["error"]["code"] == code
                assert (draft(ann, "a.md")["markdown"], published(root)) == ("second", before)
            assert_in_agreement(root)
        assert publish(ann, entry).status_code == 200


def test_a_failure_once_the_move_is_noted_only_delays_the_publish(root, monkeypatch):
    monkeypatch.setattr(worker, "_IDLE_SECONDS", 0.05)
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        for number, step in enumerate(AFTER_THE_REF, 1):
            entry = save(ann, "a.md", step, served_text(root))
            with failing(step, disk_full(root), times=2) as left:
                answer = publish(ann, entry)
            assert (answer.status_code, left, served_text(root), draft(ann, "a.md")) == (200, [], step, {})
            assert published(root).newest.number == len(ann.get(f"{API}/audit").json()["entries"]) == number + 1
            assert_in_agreement(root)


def test_the_next_start_completes_a_publish_that_was_killed_at_any_step(root, tmp_path, signed_in):
    ann, trigger, before = signed_in, tmp_path / "trigger", checkout(root)
    with ExitStack() as servers:
        process, ann.base_url = servers.enter_context(server(root, trigger))
        for number, step in enumerate((*BEFORE_THE_REF, *AFTER_THE_REF), 2):
            body = request(save(ann, "a.md", step, served_text(root)))
            trigger.write_text(step)
            with pytest.raises(httpx.TransportError):
                ann.post(f"{API}/publish", json=body)
            assert process.wait() == -signal.SIGKILL
            process, ann.base_url = servers.enter_context(server(root, trigger))
            record = ended(ann, body)
            assert (record["state"], served_text(root), draft(ann, "a.md")) == ("succeeded", step, {})
            assert (record["revision"], record["snapshot_id"]) == (
                published(root).newest.commit,
                published(root).internal,
            )
            assert int(git(root / COPY, "rev-list", "--count", "HEAD")) == number
            assert published(root).newest.number == len(ann.get(f"{API}/audit").json()["entries"]) == number
            assert_in_agreement(root)
    assert checkout(root) == before


@pytest.fixture
def cut_short(root, tmp_path, signed_in):
    """Saves a draft, and kills the server after this step of its publish. Gives the request."""

    def run(step):
        with server(root, tmp_path / "trigger") as (process, signed_in.base_url):
            body = request(save(signed_in, "a.md", "second", "first"))
            (tmp_path / "trigger").write_text(step)
            with pytest.raises(httpx.TransportError):
                signed_in.post(f"{API}/publish", json=body)
            process.wait()
        return body

    return run


def test_a_command_completes_the_operation_of_a_killed_server(root, cut_short, signed_in):
    body = cut_short("working_copy.journal.move_ref")
    write(root / COPY, {"content/a.md": "typed since"})
    synced(root)
    assert (served_text(root), (root / COPY / "content/a.md").read_text()) == ("second", "typed since")
    with serving(root, publish=False) as service:
        signed_in.base_url = service.url
        assert (ended(signed_in, body)["state"], draft(signed_in, "a.md")) == ("succeeded", {})


def test_a_rollback_after_the_kill_holds_until_it_is_released(root, cut_short, signed_in):
    body = cut_short("working_copy.journal.move_ref")
    workspace = Workspace.at(root)
    roll_back(workspace.store(), workspace.publications(), published(root).internal)
    with serving(root, publish=False) as service:
        signed_in.base_url = service.url
        assert (ended(signed_in, body)["state"], served_text(root)) == ("succeeded", "first")
        refused(publish(signed_in, save(signed_in, "old/b.md", "C", "B")), 409, "publishing_held")
        with workspace.locked():
            release_hold(workspace.publications())
        eventually(lambda: served_text(root) == "second")


def test_a_slow_publish_answers_pending_and_a_draft_saved_meanwhile_stays(root, monkeypatch):
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        body = request(save(ann, "a.md", "second", "first"))
        with service.workspace.locked(), monkeypatch.context() as patch:
            patch.setattr(answers, "PATIENCE_SECONDS", 0)
            answer = ann.post(f"{API}/publish", json=body)
            assert (answer.status_code, answer.json()["state"]) == (202, "pending")
            refused(publish(ann, *body["drafts"]), 409, "draft_conflict")
            later = save(ann, "a.md", "third", "first")
        assert (ended(ann, body)["state"], served_text(root)) == ("succeeded", "second")
        assert (publish(ann, later).status_code, served_text(root)) == (200, "third")


def test_a_grant_that_is_lost_while_it_waits_fails_the_publish(root, monkeypatch):
    monkeypatch.setattr(answers, "PATIENCE_SECONDS", 0)
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        body = request(save(ann, "a.md", "second", "first"))
        with service.workspace.locked():
            ann.post(f"{API}/publish", json=body)
            service.accounts.set_grants("ann", ["publish"], held=False)
        assert (ended(ann, body)["error"]["code"], served_text(root)) == ("forbidden", "first")


def test_a_commit_in_the_working_copy_during_a_publish_is_built_upon(root, monkeypatch):
    with serving(root) as service:
        ann, edits = service.user("ann", *GRANTS), ["by hand"]

        def commit_once():
            if edits:
                write(root / COPY, {"content/old/b.md": edits.pop()})
                git(root / COPY, "commit", "-qam", "By hand")

        after("publishing.publish._store", commit_once, monkeypatch.setattr)
        assert publish(ann, save(ann, "a.md", "second", "first")).status_code == 200
        assert (served_text(root), served_text(root, "old/b.md")) == ("second", "by hand")
        assert_in_agreement(root)

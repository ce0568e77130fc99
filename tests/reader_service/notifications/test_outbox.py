"""Messages wait in the outbox while the mail server is down, and across a kill."""

import json
import select
import signal
import time
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import update

from reader_service.database.migrate import open_database
from reader_service.database.tables import outbox
from reader_service.doctor.notifications import notifications
from reader_service.identity.accounts import add_user
from reader_service.identity.people import People
from reader_service.notifications.sending import GIVE_UP_SECONDS
from site_builder.workspace import Workspace
from tests.reader_service.hosts import host
from tests.reader_service.notifications.office import CONFIG, approve, count, person, settle, watch
from tests.reader_service.notifications.servers import MailServer, eventually, webhook
from tests.reader_service.services import Service, serving
from tests.reader_service.sync.remotes import add_remote
from tests.reader_service.sync.syncing import COPY, synced
from tests.reader_service.web.dashboard.team import submit
from tests.workspaces import access_file, commit, git, make_workspace, pressmark, set_environment

NOTES = {"Plan.md": "# Plan\n", "HR/Pay.md": "# Pay\n", "../manifests/access.json": access_file(("HR/**", ["hr"]))}


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def root(tmp_path, mail):
    root = make_workspace(tmp_path / "ws", NOTES, public={"documents": []}, config=CONFIG)
    return set_environment(root, PRESSMARK_MAIL_URL=mail.url, PRESSMARK_METRICS_TOKEN="scrape")


@pytest.mark.slow
def test_messages_outlive_a_kill_and_a_server_that_hangs_delays_no_publish(root, mail):
    workspace = Workspace.at(root)
    with ExitStack() as stack, MailServer() as silent:
        silent.socket.listen()
        silent.socket.settimeout(60)
        # It would wait an hour for a greeting, so whatever ends meanwhile did not wait for it.
        set_environment(root, PRESSMARK_MAIL_URL=f"{silent.url}&cto=3600")
        first = stack.enter_context(host(root))
        database = stack.enter_context(closing(open_database(workspace)))
        service = Service(workspace, database, first.url, stack)
        ann, bob = person(service, "ann", "read", "write"), person(service, "bob", "read", "publish")
        watch(person(service, "cat", "read"), "Plan.md")
        submit(ann, "Plan.md", "# Plan\n\nJune.\n")
        connection = stack.enter_context(silent.socket.accept()[0])
        approve(bob, ann, "Plan.md")
        submit(ann, "New.md", "New")
        assert select.select([connection], [], [], 0)[0] == []
        first.process.send_signal(signal.SIGKILL)
        first.process.wait()

        with host(root) as second:
            stack.enter_context(silent.socket.accept()[0])
        assert second.process.returncode in (0, -signal.SIGTERM)

        set_environment(root, PRESSMARK_MAIL_URL=mail.start().url)
        with serving(root, publish=False):
            settle(database)
    assert sorted((each.recipients[0], each.subject) for each in mail.mails) == [
        ("ann@example.org", "[Handbook] bob published your draft of “Plan”"),
        ("bob@example.org", "[Handbook] ann asks for a review of “New”"),
        ("cat@example.org", "[Handbook] “Plan” has changed"),
    ]


@pytest.mark.slow
def test_a_sync_while_no_service_runs_is_told_to_all_but_its_author_and_so_is_a_rollback(root, mail):
    with serving(root) as service:
        first = service.workspace.publications().current()
        for name in ("cat", "dan"):
            watch(person(service, name, "read"), "Plan.md")
    commit(root, {"content/Plan.md": None, "content/Later/Plan.md": "# Plan\n"})
    git(root, "commit", "--amend", "--no-edit", "--author", "Dan <dan@example.org>")
    mail.start()
    with serving(root) as service:  # It syncs before it starts.
        settle(service.database)
        (sent,) = mail.mails
        assert sent.recipients == ["cat@example.org"]
        assert "http://docs.example.org/workspace/docs/Later/Plan.md" in sent.body
        assert pressmark(root, "snapshot", "rollback", first.internal).returncode == 0
        assert "/workspace/docs/Plan.md" in eventually(lambda: mail.to("dan"))[0].body


@pytest.mark.both_databases
@pytest.mark.slow
def test_access_is_checked_when_a_server_is_back_and_a_refused_message_is_given_up(root, mail):
    with serving(root) as service:
        database = service.database
        ann = person(service, "ann", "read", "write", groups=["hr"])
        for name in ("unknown", "stays", "leaves", "disabled", "demoted"):
            service.accounts.add(name, "a long phrase", ["read", "publish"], f"{name}@example.org", ["hr"])
        with database.write() as connection:
            invited = add_user(connection, "invited", None, ["read", "publish"], "invited@example.org", ["hr"])
        submit(ann, "HR/Pay.md", "# Pay\n\nMore.\n")
        settle(database)
        metrics = service.client(headers={"Authorization": "Bearer scrape"})
        assert "pressmark_notifications_waiting 6.0" in metrics.get("/metrics").text
        assert "The connection was refused" in str(list(notifications(service.workspace)))

        service.accounts.change_groups("leaves", only=[])
        service.accounts.set_disabled("disabled", disabled=True)
        service.accounts.set_grants("demoted", ["publish"], held=False)
        People(database).withdraw_invitation(invited)
        mail.start()
        with database.write() as connection:
            connection.execute(update(outbox).values(due_at=0))
        eventually(lambda: count(database, outbox.c.number > 0) == 1)
        assert [each.recipients for each in mail.mails] == [["stays@example.org"]]

        with database.write() as connection:
            connection.execute(update(outbox).values(due_at=0, created_at=time.time() - GIVE_UP_SECONDS - 1))
        eventually(lambda: "pressmark_notifications_given_up 1.0" in metrics.get("/metrics").text)
        assert "refused the recipient (SMTP 550)" in str(list(notifications(service.workspace)))


@pytest.mark.slow
def test_several_workers_send_each_message_once_also_that_of_a_withheld_push(root, mail):
    add_remote(root, 'remote = "origin"\npush_branch = "main"')
    set_environment(root, PRESSMARK_MAIL_URL=mail.start().url)
    workspace = Workspace.at(root)
    with ExitStack() as stack:
        running = stack.enter_context(host(root, "--workers", 2))
        database = stack.enter_context(closing(open_database(workspace)))
        service = Service(workspace, database, running.url, stack)
        person(service, "bob", "read", "publish")
        submit(person(service, "ann", "read", "write"), "Plan.md", "# Plan\n\nJune.\n")
        commit(root / COPY, {"content/Internal.md": "Not for the remote"})
        synced(root)
        eventually(lambda: len(mail.mails) > 1)
        settle(database)
    assert sorted(each.subject.partition("] ")[2] for each in mail.mails) == [
        "A sync withheld its push, so the remote is missing changes",
        "ann asks for a review of “Plan”",
    ]


def test_without_a_channel_nothing_is_kept_for_later(serve):
    service = serve({"Plan.md": "# Plan\n"})
    person(service, "bob", "read", "publish")
    submit(person(service, "ann", "read", "write"), "Plan.md", "New")
    eventually(lambda: not count(service.database, outbox.c.number > 0))
    assert list(notifications(service.workspace)) == ["off"]


@pytest.mark.slow
def test_a_test_message_tells_why_it_failed_and_shows_no_secret(root, mail):
    with webhook() as hook, MailServer() as down, serving(root) as service:
        service.accounts.add("ann", "a long phrase", ["read"], "ann@example.org")
        set_environment(
            root,
            PRESSMARK_CHANNEL_URL=f"json://{hook.address}/hunter2",
            PRESSMARK_CHANNEL_DOWN_URL=f"json://me:hunter2@127.0.0.1:{down.socket.getsockname()[1]}/hunter2",
            PRESSMARK_CHANNEL_GONE_URL=f"json://{hook.address}/gone/hunter2",
            PRESSMARK_CHANNEL_TYPO_URL="slak://hunter2",
        )
        shared = pressmark(root, "notify", "test", "--json")
        mail.start()
        assert pressmark(root, "notify", "test", "ann").returncode == 0
    assert (shared.returncode, json.loads(shared.stdout)["sent"]) == (1, ["PRESSMARK_CHANNEL_URL"])
    for reason in ("DOWN_URL: The connection was refused", "GONE_URL: The server answered HTTP 404", "TYPO_URL: Appr"):
        assert reason in shared.stdout
    findings = str(list(notifications(Workspace.at(root))))
    assert "TYPO_URL: Apprise does not accept" in findings
    assert "hunter2" not in shared.stdout + shared.stderr + findings
    assert (len(hook.posts), len(mail.to("ann"))) == (1, 1)
    assert "http://docs.example.org/workspace/notifications" in mail.to("ann")[0].body

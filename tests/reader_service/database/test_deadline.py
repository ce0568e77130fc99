"""A real PostgreSQL that goes silent with its sockets open, behind a relay that stops passing bytes."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from multiprocessing.connection import wait
from socketserver import ThreadingTCPServer

import pytest
from sqlalchemy import func, select

from reader_service.database import deadline
from reader_service.database.connection import Database
from reader_service.database.long_work import long_work
from reader_service.errors import ServiceError
from tests.reader_service.publishing.authors import GRANTS, draft, publish, save
from tests.reader_service.services import API, serving
from tests.servers import eventually
from tests.workspaces import make_workspace, pressmark, set_environment

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


class Relay(ThreadingTCPServer):
    daemon_threads, request_queue_size = True, 64

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self._port, self.port, self.accepted, self._lost = port, self.server_address[1], [], []
        self.passing = threading.Event()
        self.passing.set()

    def lose_open_connections(self):
        """As a firewall that has forgotten them does."""
        self._lost = list(self.accepted)

    def finish_request(self, near, _):
        self.accepted.append(near)
        with socket.create_connection(("127.0.0.1", self._port)) as far, suppress(OSError):
            while data := (source := wait([near, far])[0]).recv(65536):
                self.passing.wait()
                if near not in self._lost:
                    (far if source is near else near).sendall(data)


@pytest.fixture
def relay(postgresql, monkeypatch):
    monkeypatch.setattr(deadline, "_QUIET_SECONDS", 0.5)
    with ExitStack() as stack:
        relay = stack.enter_context(Relay(postgresql.port))
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        stack.callback(relay.shutdown)
        stack.callback(relay.passing.set)
        url = postgresql.new_database()["PRESSMARK_DATABASE_URL"]
        relay.url = url.replace(f":{postgresql.port}/", f":{relay.port}/") + "&connect_timeout=2"
        yield relay


@pytest.fixture
def database(relay, tmp_path):
    with closing(Database(tmp_path, relay.url)) as database:
        yield database


def test_requests_and_commands_end_while_it_is_frozen_and_all_works_once_it_thaws(relay, tmp_path):
    root = set_environment(make_workspace(tmp_path, {"a.md": "first"}), PRESSMARK_DATABASE_URL=relay.url)
    with serving(root) as service, ThreadPoolExecutor(61) as threads:
        client = service.user("editor", *GRANTS)
        saved = save(client, "a.md", "second", "first")
        relay.passing.clear()
        before = len(relay.accepted)
        try:
            command = threads.submit(pressmark, root, "user", "list")
            # More requests than the service has threads or connections.
            answers = threads.map(lambda url: client.get(url, timeout=20), [API, "/readyz"] * 30)
            assert {answer.status_code for answer in answers} == {503}
            assert len(relay.accepted) - before < 20, "most requests must be refused without a try of their own"
            assert client.get("/healthz").status_code == 200
            assert "the server does not answer" in command.result(60).stderr
        finally:
            relay.passing.set()
        eventually(lambda: client.get("/readyz").status_code == 200)
        assert draft(client, "a.md")["markdown"] == "second"
        assert publish(client, saved).json()["state"] == "succeeded"


def test_a_commit_and_a_wait_for_the_lock_end_too_and_the_lock_is_free_afterwards(relay, database):
    def write():
        with database.write():
            return True

    with ThreadPoolExecutor() as threads:
        with pytest.raises(ServiceError, match="cannot be reached"), database.write() as connection:
            waiting = threads.submit(write)
            eventually(lambda: connection.exec_driver_sql("SELECT 1 FROM pg_locks WHERE NOT granted").first())
            relay.passing.clear()
        assert waiting.exception(60).code == "unavailable"
        relay.passing.set()
        eventually(lambda: threads.submit(write).exception(60) is None)


def test_a_pooled_connection_that_was_lost_is_replaced_within_the_request(relay, database):
    def session():
        with database.read() as connection:
            return connection.scalar(select(func.pg_backend_pid()))

    first = session()
    assert session() == first
    relay.lose_open_connections()
    assert session() != first


def test_a_long_statement_and_a_wait_for_the_lock_are_not_cut(database):
    def write(_):
        with database.write() as connection:
            return connection.scalar(select(1).select_from(func.pg_sleep(1)))

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(write, range(2))) == [1, 1]


def test_only_long_work_may_stay_in_one_statement_without_limit(database, monkeypatch):
    def sleep(transaction):
        with transaction() as connection:
            return connection.scalar(select(1).select_from(func.pg_sleep(1)))

    monkeypatch.setattr(deadline, "_LONGEST_SECONDS", 0)
    assert sleep(database.frozen) == 1
    with long_work():
        assert sleep(database.write) == 1
    with pytest.raises(ServiceError, match="cannot be reached"):
        sleep(database.read)

import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.reader_service.sync.remotes import configure
from tests.reader_service.sync.syncing import published, served_text, synced
from tests.workspaces import command, commit, pressmark

pytestmark = pytest.mark.slow


@contextmanager
def running(root):
    arguments = command(root, "serve", "--port", 0)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            assert url, process.stderr.read()
            with httpx.Client(base_url=url[0], timeout=60, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_first_start_publishes_logs_no_query_and_stops_cleanly(root, stop):
    with running(root) as (process, client):
        assert client.get("/readyz").status_code == 200
        assert "server" not in client.get("/api/workspace/documents/search?q=walrus").headers
        process.send_signal(stop)
        _, log = process.communicate(timeout=60)
    assert (process.returncode, served_text(root)) == (0, "first")
    assert "pressmark user add" in log
    assert "GET /api/workspace/documents/search 401" in log
    assert not re.search("walrus|Traceback", log)


@pytest.mark.parametrize("damaged", ["manifests/{}.json", "pointers/published.json"])
def test_a_later_start_does_not_sync_and_answers_503_for_damage(root, damaged):
    synced(root)
    file = root / "snapshots" / damaged.format(published(root).internal)
    file.write_text("{")
    commit(root, {"content/a.md": "second"})
    with running(root) as (_, client):
        assert [client.get(route).status_code for route in ("/healthz", "/readyz")] == [200, 503]
    assert file.read_text() == "{"


def test_a_busy_port_is_refused_before_anything_is_published(root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = pressmark(root, "serve", "--port", taken.getsockname()[1])
    assert (done.returncode, published(root)) == (1, None)
    assert "is in use. Choose another with --port" in done.stderr


def test_a_first_start_that_cannot_reach_the_remote_says_so_and_serves(root):
    configure(root, 'remote = "../missing.git"')
    commit(root)
    with running(root) as (process, client):
        assert client.get("/readyz").status_code == 200
        process.terminate()
        assert "remote_unreachable" in process.communicate(timeout=60)[1]

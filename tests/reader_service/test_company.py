"""PostgreSQL, a bucket, replicas and workers, and each of them failing."""

import json
import shutil
import signal
from contextlib import ExitStack

import httpx
import pytest

from site_builder.workspace import Workspace
from tests.reader_service.examples import the_manuals_nginx
from tests.reader_service.hosts import host
from tests.reader_service.publishing.authors import GRANTS, draft, ended, publish, request, save
from tests.reader_service.services import API, PASSWORD, serving
from tests.servers import eventually
from tests.workspaces import git, make_workspace, pressmark, set_environment

pytestmark = [pytest.mark.slow, pytest.mark.one_database]
NOTES = {"a.md": "first", "b.md": "---\ntype: pointer\nsource: ../PLAN.md\n---", "../PLAN.md": "## Plan\nwords"}
MANIFESTS = {"public": {"documents": []}, "internal": {"documents": ["**/*.md"], "sources": ["PLAN.md"]}}


@pytest.fixture
def shared(postgresql, s3):
    return postgresql.new_database() | s3.new_store()


@pytest.fixture
def root(tmp_path, shared):
    return set_environment(make_workspace(tmp_path / "publisher", NOTES, **MANIFESTS), **shared)


def text_at(client, url=""):
    return client.get(f"{url}{API}/raw", params={"path": "a.md"}).text


def test_two_replicas_and_a_publisher_behind_nginx(root, shared, tmp_path):
    pressmark(root, "user", "add", "editor", "--grant", ",".join(GRANTS), "--password-stdin", input=PASSWORD)
    with ExitStack() as stack:
        publisher = stack.enter_context(host(root))
        replicas = [stack.enter_context(host(set_environment(tmp_path / n, **shared), "--replica")) for n in "xy"]
        nginx = stack.enter_context(the_manuals_nginx(*(running.port for running in (publisher, *replicas))))
        proxy = f"http://127.0.0.1:{nginx.port}"
        front = stack.enter_context(
            httpx.Client(base_url=proxy, headers={"Origin": proxy}, timeout=60, trust_env=False)
        )
        session = front.post("/api/identity/login", json={"username": "editor", "password": PASSWORD}).json()
        front.headers["X-CSRF-Token"] = session["csrf_token"]
        first, second = (
            stack.enter_context(
                httpx.Client(
                    base_url=replica.url,
                    cookies=dict(front.cookies),
                    headers={"X-CSRF-Token": session["csrf_token"]},
                    timeout=60,
                    trust_env=False,
                )
            )
            for replica in replicas
        )

        assert publish(second, save(first, "a.md", "second", "first")).json()["state"] == "succeeded"
        assert [text_at(client) for client in (first, second, front)] == ["second"] * 3
        assert (front.get(f"{API}/sync").status_code, first.get(f"{API}/sync").status_code) == (200, 503)

        publisher.process.kill()
        saved = save(front, "a.md", "third [[b#Plan]]", "second")
        preview = front.post(f"{API}/preview", json={"path": "a.md", "markdown": "![[b#Plan]] [[Lost]]"}).json()
        assert ("words" in preview["html"], len(preview["diagnostics"])) == (True, 1)
        assert front.post(f"{API}/publish/plan", json={"drafts": [saved]}).json()["partial"] is True
        body = request(saved)
        with pytest.raises(httpx.ReadTimeout):
            front.post(f"{API}/publish", json=body, timeout=2)
        eventually(lambda: front.get(f"{API}/operations/{body['operation_id']}").json().get("state") == "pending")
        assert [hit["path"] for hit in front.get(f"{API}/search", params={"q": "second"}).json()["items"]] == ["a.md"]

        stack.enter_context(host(root))
        assert ended(front, body)["state"] == front.post(f"{API}/publish", json=body).json()["state"] == "succeeded"
        assert [text_at(client) for client in (first, second)] == ["third [[b#Plan]]"] * 2
    assert git(root / ".pressmark/source", "rev-list", "--count", "HEAD") == "3"
    assert not (root / "snapshots").exists()


@pytest.mark.parametrize("part", ["PRESSMARK_DATABASE_URL", "PRESSMARK_STORE_URL"])
def test_a_second_publishing_host_is_refused_until_it_takes_over(tmp_path, shared, part):
    one = {name: value for name, value in shared.items() if name == part or name.startswith("AWS")}
    first = set_environment(make_workspace(tmp_path / "first", NOTES, **MANIFESTS), **one)
    git(tmp_path, "clone", "-q", str(first), "second")
    second = set_environment(tmp_path / "second", **one)
    assert pressmark(first, "sync").returncode == 0
    for words in (["sync"], ["serve", "--port", "0"]):
        assert "error[another_publisher]" in pressmark(second, *words).stderr
    assert [pressmark(second, word).returncode for word in ("take-over", "sync")] == [0, 0]
    assert "error[another_publisher]" in pressmark(first, "sync").stderr


@pytest.mark.parametrize("server", ["postgresql", "s3"])
def test_an_outage_is_503_and_ends_without_a_restart(root, request, server):
    with serving(root) as service:
        client = service.user("editor", *GRANTS)
        saved = save(client, "a.md", "second", "first")
        assert client.get("/workspace/docs/a.md").status_code == 200
        with request.getfixturevalue(server).down():
            during = [client.get(url) for url in (API, "/workspace/docs/a.md", "/readyz", "/healthz")]
            assert [answer.status_code for answer in during] == [503, 503, 503, 200]
            assert "127.0.0.1" not in during[0].text
        eventually(lambda: client.get(API).status_code == 200)
        assert draft(client, "a.md")["markdown"] == "second"
        assert (publish(client, saved).status_code, text_at(client)) == (200, "second")


def test_a_damaged_cache_is_not_believed_and_verify_reads_the_bucket(root):
    with serving(root) as service:
        client = service.user("editor", "read")
        assert text_at(client) == "first"
        (kept,) = (file for file in root.glob(".pressmark/cache/objects/*/*") if file.read_bytes() == b"first")
        kept.write_bytes(b"forged")
        assert text_at(client) == "first"
    Workspace.at(root).blobs().delete(f"objects/{kept.parent.name}/{kept.name}")
    assert "error[damaged_store]" in pressmark(root, "snapshot", "verify").stderr


def test_one_machine_moves_to_postgresql_and_a_bucket_with_everything(tmp_path, shared):
    root = make_workspace(tmp_path / "ws", NOTES, **MANIFESTS)
    with serving(root) as service:
        client, old = service.user("editor", *GRANTS), service.snapshot_id
        publish(client, save(client, "a.md", "second", "first"))
        saved = save(client, "a.md", "third", "second")
    set_environment(root, **shared)
    for part in ("database", "store"):
        for command in (["serve", "--port", "0"], ["sync"]):
            assert f"pressmark move {part}" in pressmark(root, *command).stderr
        assert [pressmark(root, "move", part).returncode for _ in range(2)] == [0, 1]
    shutil.rmtree(root / "snapshots")
    with serving(root, publish=False) as service:
        client = service.sign_in("editor")
        assert client.get(f"{API}/raw", params={"path": "a.md", "snapshot": old}).text == "first"
        assert (publish(client, saved).status_code, text_at(client)) == (200, "third")
        assert len(client.get(f"{API}/audit").json()["entries"]) == 3


def test_workers_share_their_metrics_log_as_json_and_end_cleanly(tmp_path):
    root = set_environment(make_workspace(tmp_path, NOTES, **MANIFESTS), PRESSMARK_METRICS_TOKEN="scraper")
    with host(root, "--workers", 2) as running:

        def get(path, token=""):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return httpx.get(running.url + path, headers=headers, timeout=120, trust_env=False)

        ids = [get("/healthz").headers["X-Request-Id"] for _ in range(20)]
        assert [get("/metrics", token).status_code for token in ("", "wrong")] == [401, 401]
        counted = 'pressmark_request_seconds_count{method="GET",route="/healthz",status="200"} 20.0'
        eventually(lambda: counted in get("/metrics", "scraper").text)
        assert {"pressmark_ready 1.0", "pressmark_documents 2.0"} <= set(get("/metrics", "scraper").text.splitlines())
        assert "error[service_running]" in pressmark(root, "move", "database").stderr
        running.process.send_signal(signal.SIGTERM)
        assert running.process.wait(60) == 0
        lines = [json.loads(line) for line in running.log.read_text().splitlines() if line.startswith("{")]
    assert {line["request_id"] for line in lines if line.get("route") == "/healthz"} == set(ids)

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.reader_service.services import API

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

SWITCHES = 25


def notes(version):
    return dict.fromkeys(("a.md", "b.md"), f"---\nsummary: v{version}v\n---\nThe walrus says v{version}v.\n")


def read_everything(client, snapshot=None):
    """Gives (snapshot id, text that must name that snapshot's version) for each answer."""

    def get(route, **query):
        answer = client.get(API + route, params=query | ({"snapshot": snapshot} if snapshot else {}))
        assert answer.status_code == 200, answer.text
        return answer

    listed, found = get("").json(), get("/search", q="walrus").json()
    document, raw = get("/document", path="a.md").json(), get("/raw", path="b.md")
    assert len(listed["items"]) == len(found["items"]) == 2
    return [
        *((listed["snapshot_id"], item["summary"]) for item in listed["items"]),
        *((found["snapshot_id"], item["snippet"]) for item in found["items"]),
        *((document["snapshot_id"], document[field]) for field in ("summary", "html")),
        (raw.headers["X-Snapshot-Id"], raw.text),
    ]


def test_readers_in_a_loop_never_get_an_error_or_a_mixed_version(serve):
    service = serve(notes(0), config='[links]\nbroken = "warn"\n[service]\ntoken_requests_per_minute = 1_000_000')
    versions, done = {service.snapshot_id: 0}, threading.Event()
    clients = [service.user("reader", "read"), service.agent("reader")]

    def keep_reading(client):
        seen = set()
        while not done.is_set():
            answers = read_everything(client)
            pinned = read_everything(client, answers[0][0])
            assert {snapshot_id for snapshot_id, _ in pinned} == {answers[0][0]}
            seen.update(answers, pinned)
        return seen

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(keep_reading, client) for client in clients]
        try:
            for version in range(1, SWITCHES + 1):
                files = {f"content/{name}": text for name, text in notes(version).items()}
                versions[service.publish(files)] = version
        finally:
            done.set()
    seen = set().union(*(reader.result() for reader in readers))
    assert [text for snapshot_id, text in seen if f"v{versions[snapshot_id]}v" not in text] == []
    assert len({snapshot_id for snapshot_id, _ in seen}) > 1
    assert {versions[snapshot_id] for snapshot_id, _ in read_everything(clients[0])} == {SWITCHES}

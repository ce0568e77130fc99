from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.reader_service.publishing.authors import GRANTS, assert_in_agreement, checkout, draft, publish, save
from tests.reader_service.publishing.faults import server
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import served_text

pytestmark = pytest.mark.slow

NAMES = [f"user{number}" for number in range(8)]


def race(clients, entries):
    with ThreadPoolExecutor(len(clients)) as pool:
        return list(pool.map(publish, clients, entries))


@pytest.mark.parametrize("processes", [1, 2])
def test_one_racer_wins_a_shared_note_and_all_win_their_own(serve, tmp_path, processes):
    service = serve({"a.md": "first"} | {f"{name}.md": "first" for name in NAMES})
    root, clients = service.root, [service.user(name, *GRANTS) for name in NAMES]
    before = checkout(root)
    with ExitStack() as stack:
        if processes == 2:
            _, url = stack.enter_context(server(root, tmp_path / "trigger"))
            for client in clients[::2]:
                client.cookies, client.base_url = dict(client.cookies), url
        racers = dict(zip(NAMES, clients, strict=True))

        answers = race(clients, [save(client, "a.md", name, "first") for name, client in racers.items()])
        assert sorted(answer.json().get("code", "") for answer in answers) == ["", *["source_conflict"] * 7]
        kept = {draft(client, "a.md").get("markdown") for client in clients}
        assert kept == {*NAMES, None} - {served_text(root)}

        answers = race(clients, [save(client, f"{name}.md", name, "first") for name, client in racers.items()])
        assert [answer.status_code for answer in answers] == [200] * 8
        assert [served_text(root, f"{name}.md") for name in NAMES] == NAMES
    assert_in_agreement(root)
    assert checkout(root) == before


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="It counts in /proc.")
def test_publishes_leave_no_process_or_descriptor_and_readers_go_on(root, tmp_path, signed_in):
    with server(root, tmp_path / "trigger") as (process, signed_in.base_url), ThreadPoolExecutor(1) as pool:
        facts = Path(f"/proc/{process.pid}")

        def publish_while_reading(text):
            publishing = pool.submit(publish, signed_in, save(signed_in, "a.md", text, served_text(root)))
            while not publishing.done():
                assert signed_in.get(f"{API}/document", params={"path": "a.md"}).status_code == 200
            assert publishing.result().status_code == 200
            return len(list((facts / "fd").iterdir()))

        descriptors = [publish_while_reading(f"edit {number}") for number in range(10)]
        assert min(descriptors[-3:]) <= max(descriptors[:3]) + 4
        assert not "".join(children.read_text() for children in facts.glob("task/*/children"))

"""Large attachments pass through the service in chunks, and each is checked."""

import os
import tracemalloc
from contextlib import ExitStack
from hashlib import sha256

import httpx
import pytest

from site_builder.chunks import CHUNK_BYTES, chunks_of
from site_builder.snapshot.store import object_key
from tests.reader_service.services import API, serving
from tests.workspaces import make_workspace, set_environment

pytestmark = pytest.mark.slow
FILM = os.urandom(24 * 1024 * 1024 + 5)
ID = sha256(FILM).hexdigest()
ATTACHMENT, UPLOAD = f"{API}/attachment?id={ID}", f"{API}/upload?id={ID}"


@pytest.fixture(scope="module", params=["folder", "bucket"])
def service(request, tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("large"), {"a.md": "![[film.mp4]]", "film.mp4": FILM})
    if request.param == "bucket":
        set_environment(root, **request.getfixturevalue("s3").new_store())
    with serving(root) as running:
        running.ann = running.user("ann", "read", "write")
        yield running


@pytest.fixture
def peak():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def test_an_upload_and_paused_downloads_hold_no_whole_file(service, peak):
    with (service.root / "content/film.mp4").open("rb") as file:
        assert service.ann.post(f"{API}/upload?name=film.mp4", content=chunks_of(file)).json()["id"] == ID
    with ExitStack() as stack:
        answers = [
            stack.enter_context(service.ann.stream("GET", url, headers=headers))
            for url in (ATTACHMENT, UPLOAD)
            for headers in ({}, {"Range": "bytes=0-"})
        ]
        for answer in answers:
            received = sha256()
            for chunk in answer.iter_raw():
                received.update(chunk)
            assert (received.hexdigest(), answer.headers["content-length"]) == (ID, str(len(FILM)))
    assert peak() < len(FILM) / 2
    for first, last in [(0, 0), (CHUNK_BYTES - 1, CHUNK_BYTES), (5, 3 * CHUNK_BYTES + 7), (len(FILM) - 9, len(FILM))]:
        for url in (ATTACHMENT, UPLOAD):
            assert service.ann.get(url, headers={"Range": f"bytes={first}-{last}"}).content == FILM[first : last + 1]


def test_damage_is_refused_or_cuts_the_answer_short(service, caplog):
    def get(wanted=""):
        return service.ann.get(ATTACHMENT, headers={"Range": f"bytes={wanted}"})

    blobs, key, damaged = service.workspace.blobs(), object_key(ID), FILM[:-1] + bytes([FILM[-1] ^ 1])
    cached = service.root / ".pressmark/cache" / key
    assert get("-1").content == FILM[-1:]
    if cached.exists():
        cached.write_bytes(damaged)
        assert get("-1").content == FILM[-1:]
        cached.unlink()
    blobs.put([(key, damaged)])
    try:
        assert [get(wanted).status_code for wanted in ("", "-1")] == [503, 503]
        caplog.clear()
        with pytest.raises(httpx.RemoteProtocolError):
            get(f"-{8 * CHUNK_BYTES}")
        assert any(key in message for message in caplog.messages)
    finally:
        blobs.put([(key, FILM)])
    assert get("-1").content == FILM[-1:]

import re

import pytest
from sqlalchemy import update

from reader_service.database.tables import uploads
from tests.reader_service.drafts.writing import act, digest, refusal, save
from tests.reader_service.services import API

pytestmark = pytest.mark.slow

PNG = b"\x89PNG\r\n\x1a\n pixels"


@pytest.fixture
def service(serve):
    notes = {"guide/a.md": "![[old.png]]", "guide/Attachments/old.png": PNG}
    return serve(notes, config="[limits]\nattachment_bytes = 200\n")


@pytest.fixture
def ann(service):
    return service.user("ann", "read", "write")


def upload(client, name, data=PNG, **query):
    return client.post(f"{API}/upload", params={"name": name, **query}, content=data)


def fetch(client, data=PNG, **headers):
    return client.get(f"{API}/upload", params={"id": digest(data)}, headers=headers)


def test_an_upload_gets_a_clean_name_of_its_own_beside_its_note(ann):
    first = upload(ann, "..\\x/截图 [1]#|.PNG").json()
    assert re.fullmatch(r"attachments/截图-1-[0-9a-f]{10}\.png", first["path"])
    assert first["embed"] == f"![[{first['path'].removeprefix('attachments/')}]]"
    assert upload(ann, "..\\x/截图 [1]#|.PNG").json() == first
    beside, other = upload(ann, "截图 1.png", path="guide/a.md").json(), upload(ann, "截图 1.png", PNG + b"!").json()
    assert beside["path"].startswith("guide/Attachments/")
    assert len({answer["embed"] for answer in (first, beside, other)}) == 3


def test_a_wrong_type_or_size_is_refused(ann):
    for name, data in {
        "a.exe": PNG,
        "a.md": b"x",
        "a.jpg": PNG,
        "a.pdf": b"<html>",
        "a.svg": PNG,
        "a.mp3": b"",
    }.items():
        answer = upload(ann, name, data)
        assert refusal(answer) == (422, "invalid")
        assert name in answer.json()["message"]
    assert refusal(upload(ann, "a.png", path="../a.md")) == (422, "invalid")
    for data in PNG * 20, iter([PNG] * 20):
        assert refusal(upload(ann, "a.png", data)) == (413, "too_large")


def test_an_upload_is_served_inert_to_its_owner_and_to_publishers_during_review(service, ann):
    bo, cy = service.user("bo", "read", "write", "publish"), service.user("cy", "read", "write")
    svg = b'<?xml version="1.0"?>\n<svg><script>alert(1)</script></svg>'
    upload(ann, "unnamed.png")
    save(ann, "new.md", upload(ann, "a.svg", svg).json()["embed"])
    answer = fetch(ann, svg)
    assert answer.content == svg
    assert answer.headers["content-security-policy"].startswith("sandbox;")
    assert fetch(ann, range="bytes=1-3").content == b"PNG"
    assert fetch(bo, svg).status_code == 404
    act(ann, "draft/submit", "new.md", 1)
    assert [answer.status_code for answer in (fetch(bo, svg), fetch(bo), fetch(cy, svg))] == [200, 404, 404]


def test_an_old_upload_is_removed_unless_a_draft_names_it(service, ann):
    embed, unused = upload(ann, "used.png").json()["embed"], PNG + b"!"
    upload(ann, "unused.png", unused)
    save(ann, "new.md", embed)
    assert fetch(ann, unused).status_code == 200
    with service.database.write() as connection:
        connection.execute(update(uploads).values(created_at=0))
    save(ann, "other.md", "any write")
    assert (fetch(ann).status_code, fetch(ann, unused).status_code) == (200, 404)

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.reader_service.drafts.writing import act, get, id_of, refusal, save
from tests.reader_service.services import API


@pytest.fixture
def service(serve):
    return serve({"a.md": "old"})


@pytest.fixture
def ann(service):
    """She has submitted revision 1."""
    client = service.user("ann", "read", "write")
    save(client, "a.md", "new")
    act(client, "draft/submit", "a.md", 1, note="请看")
    return client


def queue(client):
    items = client.get(f"{API}/reviews").json()["items"]
    return [(item["author"]["name"], item["path"], item["review_note"]) for item in items]


def test_only_publishers_see_a_draft_and_only_while_it_is_submitted(service, ann):
    bo, cy = service.user("bo", "read", "write", "publish"), service.user("cy", "read", "write")
    author = id_of(ann)
    assert queue(bo) == [("ann", "a.md", "请看")]
    assert get(bo, "draft", "a.md", user=author).json()["markdown"] == "new"
    assert get(cy, "draft", "a.md", user=author).status_code == cy.get(f"{API}/reviews").status_code == 403

    act(ann, "draft/submit", "a.md", 1, withdraw=True)
    assert queue(bo) == []
    for route in "draft", "draft/differences":
        assert get(bo, route, "a.md", user=author).status_code == 404


def test_a_publisher_cannot_return_what_has_changed_since_they_looked(service, ann):
    bo, author = service.user("bo", "read", "publish"), id_of(ann)
    assert get(bo, "draft/differences", "a.md", user=author).json()["hunks"]
    save(ann, "a.md", "newer")
    assert queue(bo) == []
    assert act(bo, "reviews/return", "a.md", 1, user=author).json()["details"]["state"] == "gone"
    act(ann, "draft/submit", "a.md", 2)
    assert act(bo, "reviews/return", "a.md", 1, user=author).json()["details"]["state"] == "changed"


def test_of_two_who_return_a_draft_one_wins_and_the_author_keeps_that_note(service, ann):
    publishers, author = {name: service.user(name, "read", "publish") for name in ("bo", "cy")}, id_of(ann)
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(
            lambda name: act(publishers[name], "reviews/return", "a.md", 1, user=author, note=name), publishers
        )
    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (*refusal(lost), lost.json()["details"]["state"]) == (409, "draft_conflict", "returned")
    saved = save(ann, "a.md", "mended").json()
    assert (saved["review"], saved["review_note"]) == ("returned", won.json()["review_note"])

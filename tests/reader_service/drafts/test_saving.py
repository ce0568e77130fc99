import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from reader_service.drafts import rows
from tests.reader_service.drafts.writing import act, digest, discard, get, id_of, refusal, save
from tests.reader_service.services import API

CONFLICT = (409, "draft_conflict")


def stored(service, client, path):
    with service.database.read() as connection:
        return rows.find(connection, id_of(client), path)


def test_a_draft_is_saved_read_listed_and_discarded_by_its_user_alone(serve):
    service = serve({"a.md": "old\n"})
    ann, bo = service.user("ann", "read", "write"), service.user("bo", "read", "write", "publish")
    start = get(ann, "draft/start", "a.md").json()
    assert (start["markdown"], start["draft_revision"], start["source_path"]) == ("old\n", 0, "content/a.md")
    assert refusal(get(ann, "draft", "a.md")) == (404, "not_found")

    assert save(ann, "a.md", "新\n").json()["draft_revision"] == 1
    draft = get(ann, "draft", "a.md").json()
    assert (draft["markdown"], draft["source_sha256"], draft["action"]) == ("新\n", digest("old\n"), "edit")
    assert [item["path"] for item in ann.get(f"{API}/drafts").json()["items"]] == ["a.md"]
    assert bo.get(f"{API}/drafts").json()["items"] == []
    assert get(bo, "draft", "a.md", user=id_of(ann)).status_code == discard(bo, "a.md").status_code == 404

    assert refusal(discard(ann, "a.md", draft_revision=7)) == CONFLICT
    assert discard(ann, "a.md").json() == draft
    assert get(ann, "draft", "a.md").status_code == 404


def test_a_stale_tab_never_overwrites_a_draft(serve):
    ann = serve({"a.md": "old"}).user("ann", "read", "write")
    with ThreadPoolExecutor(4) as tabs:
        answers = list(tabs.map(lambda text: save(ann, "a.md", text, draft_revision=0), "wxyz"))
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    kept = get(ann, "draft", "a.md").json()
    assert [answer.json()["details"] for answer in answers if answer.is_error] == [kept] * 3

    discard(ann, "a.md")
    assert refusal(save(ann, "a.md", "forgotten", draft_revision=1)) == CONFLICT
    assert save(ann, "a.md", "later").json()["draft_revision"] == 2
    assert refusal(save(ann, "a.md", "forgotten", draft_revision=1)) == CONFLICT


def test_an_operation_sent_again_gives_its_first_result_and_does_nothing(serve):
    service = serve({"a.md": "old"})
    ann, bo = service.user("ann", "read", "write"), service.user("bo", "read", "write")
    same = {"operation_id": str(uuid4()), "draft_revision": 0}
    first = save(ann, "a.md", "one", **same).json()
    save(ann, "a.md", "two")
    assert save(ann, "a.md", "one", **same).json() == first
    assert get(ann, "draft", "a.md").json()["markdown"] == "two"
    for answer in (
        save(ann, "a.md", "3", **same),
        save(bo, "a.md", "one", **same),
        act(ann, "draft/delete", "a.md", **same),
    ):
        assert refusal(answer) == (409, "operation_reused")
    assert refusal(save(ann, "a.md", "one", operation_id="1")) == (422, "invalid")


@pytest.mark.slow
def test_saving_keeps_the_encoding_and_line_ends_of_the_source(serve):
    forms = {f"{encoding}.md": encoding for encoding in ("utf-8", "utf-16-le", "utf-16-be")}
    service = serve({path: "\ufeff旧\r\n".encode(encoding) for path, encoding in forms.items()})
    ann = service.user("ann", "read", "write")
    for path, encoding in forms.items():
        save(ann, path, "新\nline\r\n")
        assert stored(service, ann, path).data == "\ufeff新\r\nline\r\n".encode(encoding)
        assert get(ann, "draft", path).json()["markdown"] == "新\nline\n"


@pytest.mark.slow
def test_a_save_over_a_moved_source_is_kept_with_a_base_from_its_own_past_only(serve):
    service = serve({"a.md": "first", "b.md": "other"})
    ann = service.user("ann", "read", "write")
    service.publish({"content/a.md": "second"})
    for began_from, base in ("first", b"first"), ("other", None):
        answer = save(ann, "a.md", "mine", source_sha256=digest(began_from)).json()
        assert (answer["source_moved"], answer["current_sha256"]) == (True, digest("second"))
        assert stored(service, ann, "a.md").base == base
    assert not save(ann, "a.md", "merged", source_sha256=digest("second")).json()["source_moved"]


@pytest.mark.slow
def test_a_rollback_does_not_change_what_a_draft_begins_from(serve):
    service = serve({"a.md": "first"})
    publications = service.workspace.publications()
    first = publications.current()
    service.publish({"content/a.md": "second"})
    publications.serve(publications.current(), first.newest, held=True)
    assert get(service.user("ann", "read", "write"), "draft/start", "a.md").json()["markdown"] == "second"


@pytest.mark.slow
def test_a_bad_path_is_refused_by_name(serve):
    internal = {"documents": ["**/*.md"], "exclude": ["secret"]}
    ann = serve({"Guide/Café.md": "x"}, internal=internal).user("ann", "read", "write")
    outside = ["../a.md", "/a.md", ".obsidian/a.md", "a.png", "secret/a.md"]
    for path in *outside, "guide/new.md", "Guide/café.md", "Guide/Cafe\u0301.md":
        answer = save(ann, path, "text")
        assert refusal(answer) == (422, "invalid"), path
        assert path in answer.json()["message"]
    assert ann.get(f"{API}/drafts").json()["items"] == []


@pytest.mark.slow
def test_a_draft_can_be_saved_after_its_path_has_been_taken(serve):
    service = serve({"a.md": "x"})
    ann = service.user("ann", "read", "write")
    save(ann, "new.md", "one")
    service.publish({"content/New.md": "theirs"})
    assert save(ann, "new.md", "two").status_code == 200


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [("字" * 34, 413, "100 bytes"), ("\0a", 422, "NUL"), ("a\ud800 and so on", 422, "surrogate")],
)
@pytest.mark.slow
def test_text_that_cannot_be_a_note_is_refused_and_the_draft_stays(serve, text, status, cause):
    ann = serve({"a.md": "old"}, config="[limits]\nnote_bytes = 100\n").user("ann", "read", "write")
    assert save(ann, "a.md", "x" * 100).status_code == 200
    body = {"operation_id": str(uuid4()), "path": "a.md", "markdown": text, "source_sha256": None, "draft_revision": 1}
    answer = ann.put(f"{API}/draft", content=json.dumps(body))
    assert answer.status_code == status
    assert cause in answer.json()["message"]
    assert get(ann, "draft", "a.md").json()["markdown"] == "x" * 100


@pytest.mark.slow
def test_a_change_to_a_decision_in_force_is_saved_and_flagged(serve):
    ann = serve({"d.md": "---\ntype: decision\nstatus: 生效\n---\nold"}).user("ann", "read", "write")
    assert save(ann, "d.md", "new").json()["decision_in_force"]


@pytest.mark.slow
def test_a_draft_that_a_publish_has_taken_can_be_typed_in_and_nothing_else(serve):
    service = serve({"a.md": "old"})
    ann = service.user("ann", "read", "write")
    save(ann, "a.md", "one")
    draft = stored(service, ann, "a.md")
    with service.database.write() as connection:
        rows.annotate(connection, draft, publishing=str(uuid4()))
    assert refusal(discard(ann, "a.md")) == refusal(act(ann, "draft/delete", "a.md", 1)) == CONFLICT
    assert save(ann, "a.md", "two").json()["publishing"]

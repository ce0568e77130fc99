"""Drafts, uploads, reviews and previews, for people inside and outside an area."""

import shutil

import pytest

from tests.reader_service.drafts.company import (
    NOTES,
    PAY,
    SECRET,
    company,
    plan,
    published,
    renamed,
    saved,
    set_groups,
    told,
)
from tests.reader_service.drafts.writing import act, discard, get, id_of, refusal, save
from tests.reader_service.publishing.authors import GRANTS, publish
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with company(tmp_path_factory.mktemp("areas")) as service:
        yield service


def upload(client, path):
    return client.post(f"{API}/upload", params={"name": "a.png", "path": path}, content=PNG)


def preview(client, path, markdown):
    return client.post(f"{API}/preview", json={"path": path, "markdown": markdown})


def writes(service, path):
    client = service.outside
    return [
        get(client, "draft/start", path),
        save(client, path, "New"),
        act(client, "draft/delete", path),
        act(client, "draft/rename", path, new_path="taken.md"),
        act(client, "draft/rename", "team/plain.md", new_path=path),
        act(client, "draft/supersede", path, new_path="taken.md"),
        act(client, "draft/supersede", "team/plain.md", new_path=path),
        act(client, "draft/restore", path, snapshot=service.snapshot_id),
        act(client, "draft/submit", path),
        act(client, "reviews/return", path, user=id_of(service.inside)),
        upload(client, path),
        plan(client, {"path": path, "draft_revision": 1}),
        publish(client, {"path": path, "draft_revision": 1}),
    ]


def test_a_hidden_path_is_refused_as_a_missing_note_is(service):
    missing = told(act(service.outside, "draft/delete", "nowhere.md"))
    assert missing[:2] == (404, "not_found")
    for path in ("HR/pay.md", "HR/none.md", "hr/PAY.md", "Named.md"):
        answers = [*writes(service, path), preview(service.outside, path, "x")]
        assert [told(answer) for answer in answers] == [missing] * len(answers)
    assert service.outside.get("/workspace/edit/HR/pay.md").status_code == 404


def test_a_path_that_may_only_be_read_is_refused_by_its_areas_name(service):
    for answer in writes(service, "Policies/travel.md"):
        assert refusal(answer) == (403, "forbidden")
        assert 'the area "Policies"' in answer.json()["message"]
    assert service.outside.get("/workspace/folders").json() == ["team"]
    assert service.inside.get("/workspace/folders").json() == ["HR", "Policies", "team"]


def test_a_draft_and_its_upload_are_hidden_with_their_note_and_come_back(service):
    ann = service.user("ann", *GRANTS, groups=["hr"])
    picture = upload(ann, "HR/pay.md").json()
    draft = saved(ann, "HR/pay.md", PAY + picture["embed"])
    act(ann, "draft/supersede", "HR/leaving.md", new_path="successor.md")
    set_groups(service, "ann")
    assert ann.get(f"{API}/drafts").json() == {"items": []}
    assert ann.get("/workspace/attention").json()["drafts"] == 0
    for path in ("HR/pay.md", "successor.md"):
        answers = [get(ann, route, path) for route in ("draft", "draft/start", "draft/differences")]
        answers += [discard(ann, path), save(ann, path, "Over it"), plan(ann, draft | {"path": path})]
        assert {refusal(answer) for answer in answers} == {(404, "not_found")}
    assert ann.get(f"{API}/upload", params={"id": picture["id"]}).status_code == 404
    set_groups(service, "ann", "hr")
    assert get(ann, "draft", "HR/pay.md").json()["markdown"] == PAY + picture["embed"]
    assert get(ann, "draft", "successor.md").json()["markdown"] == NOTES["HR/leaving.md"]
    assert ann.get(f"{API}/upload", params={"id": picture["id"]}).content == PNG


def test_a_reviewer_gets_only_what_they_may_write_and_its_author_still_may(service):
    bob = service.user("bob", "read", "write", groups=["hr", "legal"])
    drafts = [saved(bob, path, "Changed") for path in ("HR/leaving.md", "Policies/travel.md", "team/plain.md")]
    drafts.append(renamed(bob, "old name.md", f"HR/{SECRET}.md"))
    for draft in drafts:
        assert act(bob, "draft/submit", **draft).status_code == 200
    assert [item["path"] for item in service.outside.get(f"{API}/reviews").json()["items"]] == ["team/plain.md"]
    counts = [client.get("/workspace/attention").json()["reviews"] for client in (service.outside, service.inside)]
    assert counts == [1, 4]
    assert get(service.outside, "draft", "old name.md", user=id_of(bob)).status_code == 404
    assert plan(service.outside, drafts[3] | {"user": id_of(bob)}).json()["details"]["state"] == "gone"
    set_groups(service, "bob")
    answer = publish(service.inside, drafts[0] | {"user": id_of(bob)})
    assert refusal(answer) == (403, "forbidden")
    assert 'bob may no longer write in the area "People"' in answer.json()["message"]


def assert_hidden_is_missing_in_a_preview(outside, inside):
    text = "[[{0}]] ![[{0}]] [[{0}#No such heading]] ![[{1}.png]] [[{2}]]"
    hidden = preview(outside, "team/plain.md", text.format("leaving", "chart", "Wages")).text
    missing = preview(outside, "team/plain.md", text.format("nowhere", "blank", "Other")).text
    assert hidden == missing.replace("nowhere", "leaving").replace("blank", "chart").replace("Other", "Wages")
    assert preview(outside, "open.md", NOTES["open.md"] + "More").json()["diagnostics"] == []
    assert SECRET in preview(inside, "HR/new.md", "![[leaving]]").text
    assert SECRET not in preview(inside, "team/plain.md", "![[leaving]]").text


def test_the_editors_help_knows_nothing_of_hidden_notes(service):
    assert_hidden_is_missing_in_a_preview(service.outside, service.inside)

    def completions(client, query):
        found = client.post(f"{API}/completions", json={"path": "open.md", "query": query}).json()["completions"]
        return [each["link"] for each in found]

    assert [completions(service.outside, query) for query in ("pay", "Wages", "pay#")] == [[], [], []]
    assert completions(service.inside, "pay#B") == ["pay#Bands"]


def test_a_replica_previews_and_plans_by_the_areas(tmp_path):
    with company(tmp_path):
        pass
    shutil.rmtree(tmp_path / COPY)
    with serving(tmp_path, publish=False) as replica:
        inside = replica.sign_in("inside")
        assert_hidden_is_missing_in_a_preview(replica.sign_in("outside"), inside)
        found = plan(inside, renamed(inside, "HR/leaving.md", "leaving.md")).json()
        assert (found["partial"], found["crossings"][0]["gains"]["members"]) == (True, ["everyone"])


def test_a_note_that_moves_into_an_area_takes_drafts_and_stored_refusals_with_it(tmp_path):
    with company(tmp_path) as service:
        outside, inside = service.outside, service.inside
        mine = saved(outside, "team/plain.md", "Mine")
        published(inside, saved(inside, "team/plain.md", SECRET))
        body = {"operation_id": "11111111-1111-4111-8111-111111111111", "drafts": [mine]}
        assert SECRET in outside.post(f"{API}/publish", json=body).text
        published(inside, renamed(inside, "team/plain.md", "HR/plain.md"))
        assert outside.get(f"{API}/drafts").json() == {"items": []}
        again = [outside.post(f"{API}/publish", json=body), outside.get(f"{API}/operations/{body['operation_id']}")]
        assert [SECRET in answer.text for answer in again] == [False, False]
        assert again[1].json()["state"] == "failed"

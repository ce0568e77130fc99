import gc
from hashlib import sha256

import pytest

from reader_service.documents.sources import Sources
from site_builder.snapshot.model import Snapshot
from tests.reader_service.documents.reading import NOTHING, ask, found, paths, read, refusal, stored_object
from tests.reader_service.services import serving
from tests.workspaces import commit, make_workspace, pressmark

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

PICTURE, CHART = b"a picture", b"a chart"
NOTES = {
    "hr/pay.md": "walrus [[index]] ![[picture.png]]",
    "outer.md": "![[inner]] [[index]]",
    "inner.md": "![[pay]]",
    "index.md": "---\nrelated: '[[pay]]'\n---\nfirst ![[chart.png]]",
    "picture.png": PICTURE,
    "hr/chart.png": CHART,
}


def versions(reader, path, **parameters):
    return [item["snapshot_id"] for item in read(reader, "versions", path=path, **parameters)["items"]]


def test_a_named_snapshot_keeps_its_text_and_its_links(serve):
    service = serve({"a.md": "walrus [[b]]", "b.md": "b"})
    reader, old = service.user("reader", "read"), service.snapshot_id
    service.publish({"content/a.md": None})
    assert refusal(ask(reader, "document", path="a.md")) == (404, "not_found")
    assert f"/workspace/docs/b.md?snapshot={old}" in read(reader, "document", path="a.md", snapshot=old)["html"]
    assert found(reader, "search", q="walrus", snapshot=old) == ["a.md"]
    assert found(reader, "search", q="walrus") == []


def test_only_an_internal_snapshot_that_was_published_can_be_named(serve):
    service = serve({"a.md": "a"})
    reader, public = service.user("reader", "read"), service.workspace.publications().current().public
    commit(service.root, {"content/a.md": "not published"})
    assert pressmark(service.root, "build").returncode == 0
    built = service.workspace.store().pointer("built").internal
    for snapshot in (built, public, "0" * 64, "../store", "", "中"):
        assert refusal(ask(reader, "raw", path="a.md", snapshot=snapshot)) == (404, "not_found")
    assert ask(reader, "raw", path="a.md").text == "a"


def test_an_exclusion_withdraws_a_note_from_older_snapshots(serve):
    service = serve(NOTES, public=NOTHING)
    reader, old = service.user("reader", "read"), service.snapshot_id
    assert len(found(reader, "search", q="walrus", snapshot=old)) > 0
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["hr/**"]}
    new = service.publish({"manifests/internal-documents.json": manifest})
    past = {"snapshot": old, "history": True}
    assert found(reader, **past) == ["index.md"]
    assert found(reader, "search", q="walrus", **past) == []
    for path in ("hr/pay.md", "inner.md", "outer.md"):
        for route in ("document", "raw", "versions"):
            assert refusal(ask(reader, route, path=path, **past)) == (404, "not_found")
        assert refusal(ask(reader, "differences", path=path, since=old)) == (404, "not_found")
    for data in (PICTURE, CHART):
        assert refusal(ask(reader, "attachment", id=sha256(data).hexdigest(), **past)) == (404, "not_found")
    index = read(reader, "document", path="index.md", **past)
    assert paths(index["related"] + index["backlinks"] + index["attachments"]) == []
    assert versions(reader, "outer.md") == [new]
    assert refusal(ask(reader, "versions", path="hr/pay.md")) == (404, "not_found")


@pytest.mark.parametrize("others", [1, 150])
def test_an_exclusion_withdraws_the_older_results_that_read_the_note(serve, others):
    notes = {f"shop/{number}.md": "- [ ] Sweep" for number in range(others)} | {
        "hr/pay.md": "- [ ] Raise the walrus",
        "tasks.md": "```dataview\nTASK\n```",
        "own.md": "I am `= this.file.name`.",
    }
    service = serve(notes, public=NOTHING)
    reader, past = service.user("reader", "read"), {"snapshot": service.snapshot_id}
    assert "walrus" in read(reader, "read", path="tasks.md", **past)["markdown"]
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["hr/**"]}
    new = service.publish({"manifests/internal-documents.json": manifest})
    assert refusal(ask(reader, "read", path="tasks.md", **past)) == (404, "not_found")
    assert "walrus" not in read(reader, "read", path="tasks.md")["markdown"]
    assert versions(reader, "tasks.md") == [new]
    assert read(reader, "read", path="own.md", **past)["markdown"] == "I am own."


def test_versions_are_the_changes_of_a_source_and_outlast_it(serve):
    service = serve({"a.md": "one", "b.md": "b"})
    reader, first = service.user("reader", "read"), service.snapshot_id
    service.publish({"content/b.md": "other"})
    second, third = (service.publish({"content/a.md": text}) for text in ("two", "one"))
    service.publish({"content/a.md": None})
    assert versions(reader, "a.md") == [third, second, first]
    assert versions(reader, "a.md", snapshot=second) == [second, first]
    (hunk,) = read(reader, "differences", path="a.md", since=first, snapshot=second)["hunks"]
    assert [(line["kind"], line["spans"][0]["text"]) for line in hunk["lines"]] == [
        ("removed", "one"),
        ("added", "two"),
    ]


def test_sources_are_found_wherever_a_manifest_is_cut(serve):
    notes = {f"{n}.md": f"![[{n}.png]]" for n in range(40)} | {f"{n}.png": str(n) for n in range(40)}
    service = serve(notes)
    store = service.workspace.store()
    sources = Sources(store).of(service.snapshot_id)
    assert len(sources.parts) > 4
    assert {path: source.source_sha256 for part in sources.parts for path, source in part.items()} == {
        path: document.source_sha256 for path, document in store.open(service.snapshot_id).documents.items()
    }


def test_damage_is_unavailable_and_never_other_content(serve):
    service = serve(NOTES)
    reader, old = service.user("reader", "read"), service.snapshot_id
    document = service.workspace.store().open(old).documents["index.md"]
    chart = sha256(CHART).hexdigest()
    stored_object(service, document.body_sha256).unlink()
    for digest in (document.source_sha256, chart):
        stored_object(service, digest).write_bytes(b"altered")
    for answer in (
        ask(reader, "document", path="index.md"),
        ask(reader, "raw", path="index.md"),
        ask(reader, "attachment", id=chart),
        ask(reader, "attachment", {"Range": "bytes=0-3"}, id=chart),
    ):
        assert refusal(answer) == (503, "unavailable")
        assert str(service.root) not in answer.text


def test_a_published_snapshot_that_is_lost_is_unavailable(serve):
    service = serve({"a.md": "one"})
    old = service.snapshot_id
    service.publish({"content/a.md": "two"})
    (service.root / f"snapshots/manifests/{old}.json").unlink()
    reader = service.user("reader", "read")
    assert refusal(ask(reader, snapshot=old)) == (503, "unavailable")
    assert found(reader) == ["a.md"]


def test_a_snapshot_that_is_lost_after_it_was_read_is_unavailable_until_it_is_restored(serve):
    service = serve({"a.md": "one"})
    reader = service.user("reader", "read")
    record = service.root / f"snapshots/manifests/{service.snapshot_id}.json"
    assert found(reader) == ["a.md"]
    moved = record.rename(service.root / "moved")
    assert refusal(ask(reader)) == refusal(reader.get("/readyz")) == (503, "unavailable")
    moved.rename(record)
    assert found(reader) == ["a.md"]


def test_sign_in_grant_and_snapshot_are_checked_before_the_request(tmp_path):
    with serving(make_workspace(tmp_path, {"a.md": "a"}), publish=False) as service:
        visitors = (service.client(), service.user("nobody"), service.user("reader", "read"))
        assert [ask(client, limit="many", snapshot="unknown").status_code for client in visitors] == [401, 403, 503]


def test_an_invalid_request_is_refused_before_an_unknown_snapshot(serve):
    reader = serve({"a.md": "a"}).user("reader", "read")
    for route, parameters in [
        *(("", {"limit": limit}) for limit in (0, 1001, "many", "")),
        *(("", {"cursor": cursor}) for cursor in ("x", "中", "W10", "_w")),
        ("", {"history": "perhaps"}),
        ("search", {"q": "x" * 1001}),
        *((route, {}) for route in ("document", "raw", "attachment", "search", "versions", "differences")),
    ]:
        assert refusal(ask(reader, route, snapshot="unknown", **parameters)) == (422, "invalid"), (route, parameters)


def test_a_publish_frees_what_was_kept_of_the_snapshot_before(serve):
    def in_memory(snapshot_id):
        gc.collect()
        return [kept for kept in gc.get_objects() if type(kept) is Snapshot and kept.id == snapshot_id]

    service = serve({"a.md": "walrus, to be forgotten"})
    reader, old = service.user("reader", "read"), service.snapshot_id
    assert found(reader, "search", q="walrus") == ["a.md"]
    assert in_memory(old)
    service.publish({"content/a.md": "seal"})
    assert found(reader, "search", q="seal") == ["a.md"]
    assert not in_memory(old)

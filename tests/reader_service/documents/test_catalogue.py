import pytest

from tests.reader_service.documents.reading import ask, found, paths, read, refusal

pytestmark = pytest.mark.one_database

NOTES = {
    "a.md": "---\ntype: Guide\nstatus: Active\ntags: [Ops/Deploy]\nrelated: ['[[b]]', '[[old]]']\n---\n# A\n\nkettle",
    "b.md": "---\ntype: guide\ntags: [opsec]\nsupersedes: '[[old]]'\n---\n## 部署\n\n[[a]] kettle",
    "c.md": "#ops",
    "old.md": "---\nstatus: superseded\n---\n[[a]] kettle",
}


def test_filters_ignore_case_and_a_tag_includes_its_nested_tags(shared_service):
    reader = shared_service.reader
    assert found(reader) == ["a.md", "b.md", "c.md"]
    assert found(reader, type="GUIDE") == ["a.md", "b.md"]
    assert found(reader, type="guide", status="active") == ["a.md"]
    assert found(reader, tag="#OPS") == ["a.md", "c.md"]
    assert found(reader, "search", q="kettle", tag="ops") == ["a.md"]
    assert found(reader, "search", q=" ") == found(reader, "search", q="") == []


@pytest.mark.slow
def test_a_document_comes_with_its_outline_relations_and_citation(serve):
    service = serve(NOTES, public={"documents": ["c.md"]})
    reader = service.user("reader", "read")
    first, second = (read(reader, "document", path=path) for path in ("a.md", "B.md"))
    assert (first["title"], first["tags"], first["public"]) == ("A", ["Ops/Deploy"], False)
    assert paths(first["related"]) == paths(first["backlinks"]) == ["b.md"]
    assert first["citation"] == f"/workspace/docs/a.md?snapshot={service.snapshot_id}"
    assert second["toc"] == [{"anchor": "部署", "title": "部署", "level": 2}]
    assert 'href="/workspace/docs/a.md"' in second["html"]


def test_a_superseded_document_shows_only_in_history_mode(shared_service):
    reader = shared_service.reader
    for route in ("document", "raw", "versions"):
        assert refusal(ask(reader, route, path="old.md")) == (404, "not_found")
        assert ask(reader, route, path="old.md", history=True).status_code == 200
    assert "old.md" not in found(reader, "search", q="kettle")
    assert "old.md" in found(reader, "search", q="kettle", history=True)
    assert "old.md" in found(reader, history=True)
    assert read(reader, "document", path="old.md", history=True)["superseded_by"] == ["b.md"]


@pytest.mark.slow
def test_pages_stay_in_one_snapshot_and_skip_nothing_when_a_publish_withdraws_a_note(serve):
    service = serve(NOTES, public={"documents": []})
    reader = service.user("reader", "read")
    first = read(reader, limit=1)
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["a.md"]}
    newer = service.publish({"content/bb.md": "new", "manifests/internal-documents.json": manifest})
    cursor = first["next_cursor"]
    rest = read(reader, cursor=cursor, limit=2)
    assert paths(first["items"] + rest["items"]) == ["a.md", "b.md", "c.md"]
    assert (rest["snapshot_id"], rest["next_cursor"]) == (first["snapshot_id"], None)
    for other in ({"tag": "ops"}, {"history": True}, {"snapshot": newer}):
        assert refusal(ask(reader, cursor=cursor, **other)) == (422, "invalid")

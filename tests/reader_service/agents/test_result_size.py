import json

import pytest

from tests.reader_service.services import API, PASSWORD, serving
from tests.workspaces import make_workspace

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

MANY = {f"部门手册/发布流程与回滚 {n:03}.md": f"rollback 回滚的步骤 {n}" for n in range(120)}
LONG = {
    "chinese.md": "".join(f"第{n}段：发布之前先备份😀。\n\n" for n in range(1500)),
    "quotes.md": "```\n" + '"\\"\t' * 6000 + "\n```\n",
    "outline.md": "".join(f"## 第 {n} 个标题\nwords\n\n" for n in range(1500)),
    "fields.md": f"---\nmarkdown: {'长' * 9000}\n" + "".join(f"字段{n}: 值\n" for n in range(2000)) + "---\nwords",
    "summary.md": f"---\nsummary: {'摘要' * 9000}\n---\nwords",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("ws"), LONG, public={"documents": []})) as service:
        service.accounts.add("reader", PASSWORD, ["read"])
        service.first, service.http = service.snapshot_id, service.agent("reader")
        edited = {"chinese.md": LONG["chinese.md"].replace("备份", "检查")}
        service.publish({f"content/{path}": text for path, text in (MANY | edited).items()})
        yield service


def call(service, tool, **arguments):
    """Each way of counting a result stays under the limit."""
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    sent = service.http.post("/mcp", json=request, headers={"Accept": "application/json, text/event-stream"})
    result = sent.json()["result"]
    text, structure = result["content"][0]["text"], result["structuredContent"]
    assert max(len(sent.content), len(text.encode("utf-16-le")) // 2 + len(json.dumps(structure))) < 50_000
    assert json.loads(text) == structure
    return structure


def pages(service, tool, page, **arguments):
    yield page
    while page["next_cursor"]:
        yield (page := call(service, tool, cursor=page["next_cursor"], **arguments))


@pytest.mark.parametrize("tool", ["list", "search", "changes"])
def test_pages_end_by_size_and_together_are_the_whole_answer_of_one_snapshot(service, tool):
    question, route, parameters = {
        "list": ({}, "", {"limit": 1000}),
        "search": ({"query": "rollback"}, "/search", {"q": "rollback", "limit": 1000}),
        "changes": ({"since": service.first}, "/changes", {"since": service.first}),
    }[tool]
    whole = service.http.get(API + route, params=parameters).json()
    first = call(service, tool, **question, **({} if tool == "changes" else {"limit": 1000}))
    later = service.publish({f"content/{tool}.md": "rollback"})
    found = list(pages(service, tool, first, **question))
    assert len(found) > 1
    assert {page["snapshot_id"] for page in found} == {whole["snapshot_id"]}
    assert [item["path"] for page in found for item in page["items"]] == [item["path"] for item in whole["items"]]
    for other in ({"snapshot": later}, {"history": True}, {"cursor": "x"}):
        assert call(service, tool, **{"cursor": first["next_cursor"]} | question | other)["code"] == "invalid"


@pytest.mark.parametrize("path", LONG)
def test_the_parts_of_any_note_fit_and_lose_no_text(service, path):
    def text_by(read):
        parts = [read(path=path, snapshot=service.first)]
        while offset := parts[-1]["next_offset"]:
            parts.append(read(path=path, snapshot=service.first, offset=offset))
        return "".join(part["markdown"] for part in parts)

    by_route = text_by(lambda **asked: service.http.get(f"{API}/read", params=asked).json())
    assert text_by(lambda **asked: call(service, "read", **asked)) == by_route


def test_what_cannot_be_paged_is_shortened_and_says_so(service):
    outline = call(service, "read", path="outline.md")
    missing = call(service, "read", path="outline.md", anchor="none")
    verdict = call(service, "check_citation", url=f"/workspace/docs/chinese.md?snapshot={service.first}")
    assert all("shortened" in answer for answer in (outline, missing, verdict))
    assert outline["outline"] and missing["details"]["anchors"] and verdict["differences"]
    assert (missing["code"], verdict["state"]) == ("not_found", "changed")


def test_a_withdrawal_between_two_pages_skips_no_hit_unsaid(service):
    first = call(service, "search", query="回滚", limit=1000)
    manifest = json.loads((service.root / "manifests/internal-documents.json").read_text("utf-8"))
    service.publish(
        {"manifests/internal-documents.json": json.dumps(manifest | {"exclude": [first["items"][0]["path"]]})}
    )
    assert "Start again" in call(service, "search", query="回滚", cursor=first["next_cursor"])["message"]


def test_properties_are_cut_to_fit_whatever_their_names(service):
    answer = call(service, "read", path="fields.md")
    assert (answer["markdown"].strip(), answer["properties"]["字段0"]) == ("words", "值")
    assert answer["properties"]["markdown"].endswith("…")

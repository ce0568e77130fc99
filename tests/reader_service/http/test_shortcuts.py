"""A page in memory is sent without Litestar. Nobody can tell."""

import logging

import pytest
from litestar.routes import HTTPRoute

PAGE = "/workspace/docs/a.md"


@pytest.mark.one_database
def test_a_page_from_memory_has_the_same_body_headers_and_line_in_the_log(serve, caplog, monkeypatch):
    ann = serve({"a.md": "A"}).user("ann", "read")
    routed, call = [], HTTPRoute._call_handler_function
    monkeypatch.setattr(HTTPRoute, "_call_handler_function", lambda *a, **k: routed.append(1) or call(*a, **k))
    caplog.set_level(logging.INFO, "reader_service")
    answers = [ann.get(PAGE), ann.get(PAGE), ann.head(PAGE)]
    assert len(routed) == 1
    assert [answer.content for answer in answers[1:]] == [answers[0].content, b""]
    headers = [{**answer.headers, "date": "", "x-request-id": ""} for answer in answers]
    assert headers[0] == headers[1] == headers[2] and headers[0]["cache-control"] == "private, no-store"
    assert len({answer.headers["x-request-id"] for answer in answers}) == 3
    assert caplog.messages.count("GET /workspace/docs/{path} 200") == 2


def test_a_page_in_memory_is_refused_as_any_other(serve):
    service = serve({"a.md": "A"})
    ann = service.user("ann", "read")
    assert [ann.get(PAGE).status_code for _ in range(2)] == [200, 200]
    assert ann.post(PAGE).status_code == 405
    assert ann.request("GET", PAGE, content=b"x" * 70_000).status_code == 413
    assert ann.get(PAGE, headers={"Accept": "text/markdown"}).headers["content-type"].startswith("text/markdown")
    assert service.user("nobody").get(PAGE).status_code == 403
    cookie = "; ".join(f"{name}={value}" for name, value in ann.cookies.items())
    assert service.client().get(PAGE, headers={"Cookie": cookie}).status_code == 200
    ann.post("/api/identity/logout").raise_for_status()
    signed_out, stranger = (service.client().get(PAGE, headers=headers) for headers in ({"Cookie": cookie}, {}))
    assert signed_out.status_code == stranger.status_code != 200

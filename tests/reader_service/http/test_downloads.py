from hashlib import sha256

from tests.reader_service.documents.reading import ask, read, refusal
from tests.reader_service.services import API

DIGITS = b"0123456789"
DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">
<script>document.documentElement.setAttribute("data-ran", "yes")</script></svg>"""
FILES = {"片 段.mp4": DIGITS, "drawing.svg": DRAWING, "paper.pdf": b"%PDF-1.4\n"}
NOTES = {"a.md": "\n\n".join(f"![[{name}]]" for name in FILES), **FILES}


def id_of(data):
    return sha256(data).hexdigest()


def test_a_range_gives_those_bytes(shared_service):
    reader = shared_service.reader
    for asked, status, content_range, body in [
        ("bytes=2-4", 206, "bytes 2-4/10", b"234"),
        ("bytes=7-", 206, "bytes 7-9/10", b"789"),
        ("bytes=8-99", 206, "bytes 8-9/10", b"89"),
        ("bytes=-2", 206, "bytes 8-9/10", b"89"),
        ("bytes=-99", 206, "bytes 0-9/10", DIGITS),
        *((ignored, 200, None, DIGITS) for ignored in ("bytes=4-2", "bytes=0-1,4-5", "bytes=-", "lines=1-2")),
    ]:
        answer = ask(reader, "attachment", {"Range": asked}, id=id_of(DIGITS))
        assert (answer.status_code, answer.headers.get("content-range"), answer.content) == (
            status,
            content_range,
            body,
        )
    for outside in ("bytes=10-", "bytes=-0"):
        answer = ask(reader, "attachment", {"Range": outside}, id=id_of(DIGITS))
        assert (refusal(answer), answer.headers["content-range"]) == ((416, "invalid"), "bytes */10")
    etag = ask(reader, "attachment", id=id_of(DIGITS)).headers["etag"]
    for known, body in ((etag, b"0"), ('"other"', DIGITS)):
        assert ask(reader, "attachment", {"Range": "bytes=0-0", "If-Range": known}, id=id_of(DIGITS)).content == body


def test_an_attachment_has_its_type_and_name_and_only_a_pdf_is_out_of_the_sandbox(shared_service):
    reader = shared_service.reader
    listed = read(reader, "document", path="a.md")["attachments"]
    headers = {item["path"]: ask(reader, "attachment", id=item["id"]).headers for item in listed}
    assert headers["片 段.mp4"]["content-type"] == "video/mp4"
    assert headers["片 段.mp4"]["content-disposition"].endswith("filename*=UTF-8''%E7%89%87%20%E6%AE%B5.mp4")
    for name in FILES:
        policy = headers[name]["content-security-policy"]
        assert "script-src 'none'" in policy
        assert "frame-ancestors 'self'" in policy
        assert policy.startswith("sandbox") == (name != "paper.pdf")


def test_a_type_that_a_page_cannot_show_is_downloaded(serve):
    notes = {"a.md": "[[page.html]]", "page.html": b"<p>Hello</p>"}
    reader = serve(notes, config='[attachments]\ntypes = ["html"]\n').user("reader", "read")
    headers = ask(reader, "attachment", id=id_of(notes["page.html"])).headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment;")


def test_a_drawing_shows_in_a_page_and_its_script_never_runs(shared_service, browser):
    service, cookies = shared_service, shared_service.reader.cookies
    with browser.new_context(base_url=service.url) as context:
        context.add_cookies([{"name": name, "value": value, "url": service.url} for name, value in cookies.items()])
        page = context.new_page()
        page.goto(f"{API}/attachment?id={id_of(DRAWING)}")
        assert page.evaluate("document.documentElement.getAttributeNames()") == ["xmlns", "width", "height"]
        page.goto("/login")
        load = "async url => { const i = new Image(); i.src = url; await i.decode(); return i.naturalWidth }"
        assert page.evaluate(load, f"{API}/attachment?id={id_of(DRAWING)}") == 7

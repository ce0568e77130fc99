from hashlib import sha256

import pytest

from tests.reader_service.documents.reading import ask, refusal

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

LINES = ["---", "title: T", "---", "# One", "a\u2028b\x0cc %%aside%%", "## 二", "上文 ^mark", "# Three", "end"]
SAVED_AS = {
    "plain.md": ("", "\n", "utf-8"),
    "windows.md": ("\ufeff", "\r\n", "utf-8"),
    "mac.md": ("", "\r", "utf-8"),
    "little.md": ("\ufeff", "\r\n", "utf-16-le"),
    "big.md": ("\ufeff", "\n", "utf-16-be"),
}


def test_a_source_and_its_parts_keep_their_bytes_and_state_their_charset(serve):
    notes = {path: (bom + end.join(LINES)).encode(encoding) for path, (bom, end, encoding) in SAVED_AS.items()}
    service = serve(notes)
    reader = service.user("reader", "read")
    for path, (_, end, encoding) in SAVED_AS.items():
        whole = ask(reader, "raw", path=path)
        assert whole.content == notes[path]
        assert whole.text.lstrip("\ufeff") == end.join(LINES)
        assert whole.headers["x-snapshot-id"] == service.snapshot_id
        assert whole.headers["x-content-type-options"] == "nosniff"
        for anchor, lines in {"one": [*LINES[3:7], ""], "^MARK": [LINES[6], ""], "three": LINES[7:]}.items():
            part = ask(reader, "raw", path=path, anchor=anchor)
            assert (part.content, part.text) == (end.join(lines).encode(encoding), end.join(lines))
            assert part.headers["x-content-sha256"] == sha256(part.content).hexdigest()


def test_a_pointer_page_gives_the_file_that_it_shows(serve):
    notes = {"p.md": "---\ntype: pointer\nsource: ../SHOWN.md\n---\n# Own\n", "../SHOWN.md": "# Own\nx\n# Next\ny\n"}
    service = serve(notes, public={"documents": []}, internal={"documents": ["p.md"], "sources": ["SHOWN.md"]})
    reader = service.user("reader", "read")
    assert ask(reader, "raw", path="p.md").text == notes["../SHOWN.md"]
    assert ask(reader, "raw", path="p.md", anchor="own-1").text == "# Own\nx\n"
    for anchor in ("own", "unknown"):
        assert refusal(ask(reader, "raw", path="p.md", anchor=anchor)) == (404, "not_found")

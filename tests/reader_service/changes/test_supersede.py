import pytest

from reader_service.errors import ServiceError
from tests.reader_service.changes.plans import INTERNAL, NOTHING, STRICT, build, draft, plan
from tests.workspaces import make_workspace

pytestmark = pytest.mark.one_database

LINK = 'superseded_by: "[[walrus]]"'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("type:  decision\r\nstatus: active # Why\r\n", f"type:  decision\r\nstatus: superseded # Why\r\n{LINK}\r\n"),
        ("Status: '生效'\nsuperseded_by:\ndate: 2026-1-2\n", f"Status: 废弃\n{LINK}\ndate: 2026-1-2\n"),
        ("status:\n  - active\nsuperseded_by: []\n", f"status: superseded\n{LINK}\n"),
        ("  type: decision\n", f"  type: decision\n  status: superseded\n  {LINK}\n"),
    ],
)
def test_only_the_lines_concerned_change_and_the_public_is_not_told_the_successor(tmp_path, before, after):
    note = "\ufeff---\n{}---\nstatus: active\r\n" if "\r" not in before else "---\r\n{}---\r\n"
    root = make_workspace(tmp_path, {"old.md": note.format(before)}, {"documents": ["old.md"]}, NOTHING, STRICT)
    edits = plan(root, draft("walrus.md", "New", supersedes="old.md")).edits
    assert set(edits) == {"content/old.md", "content/walrus.md", INTERNAL}
    assert edits["content/old.md"].decode() == note.format(after)
    assert edits["content/walrus.md"] == b'---\nsupersedes: "[[old]]"\n---\nNew'
    made = build(root, edits)
    assert made.internal.documents["old.md"].superseded_by == ("walrus.md",)
    assert made.public.documents["old.md"].superseded
    assert "walrus" not in repr(made.public.manifest)


@pytest.mark.parametrize(("typed", "written"), [("old.md", "old.md"), ("older", '["older", "[[old]]"]')])
def test_what_the_new_note_says_already_is_kept(tmp_path, typed, written):
    root = make_workspace(tmp_path, {"old.md": "", "older.md": ""})
    edits = plan(root, draft("new.md", f"---\nsupersedes: {typed}\n---\n", supersedes="old.md")).edits
    assert edits["content/new.md"].decode() == f"---\nsupersedes: {written}\n---\n"


def test_a_note_is_superseded_only_once(tmp_path):
    root = make_workspace(tmp_path, {"old.md": "---\nstatus: 废弃\n---\n"})
    with pytest.raises(ServiceError, match="superseded already"):
        plan(root, draft("new.md", supersedes="old.md"))

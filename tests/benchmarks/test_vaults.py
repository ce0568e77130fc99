import pytest

from benchmarks.vaults import files_of, multiplied, retitle
from site_builder.source.frontmatter import read_note
from tests.workspaces import make_workspace, write


def test_a_workspace_gives_its_vault_without_hidden_files(tmp_path):
    make_workspace(tmp_path, {"a.md": "A", "b/c.png": b"C", ".obsidian/app.json": "{}"})
    assert dict(files_of(tmp_path)) == {"a.md": b"A", "b/c.png": b"C"}


def test_each_copy_of_a_note_has_its_own_permalink_and_text(tmp_path):
    write(tmp_path, {"a.md": '---\npermalink: "/home"\nsummary: Short.\n---\nSome text.\n\n中文。\n'})
    copies = dict(multiplied(tmp_path, 3))
    assert len(set(copies.values())) == 3
    assert copies["copy2/a.md"].decode() == (
        '---\npermalink: "copy2/home"\nsummary: Short.\n---\nSome text. copy2\n\n中文。 copy2\n\n\ncopy2\n'
    )


@pytest.mark.parametrize(
    "text", ["Body\n", "---\ntags: [a]\n---\nBody\n", "\ufeff---\r\nTitle: >\r\n  Old\r\ntags: [a]\r\n---\r\nBody\n"]
)
def test_a_new_title_replaces_any_other_and_keeps_the_rest(tmp_path, text):
    (note := tmp_path / "a.md").write_bytes(text.encode())
    retitle(note)
    word = retitle(note)
    file, properties = read_note(note.read_bytes())
    assert (properties.title, properties.tags, file.body) == (word, ("a",) if "tags" in text else (), "Body\n")

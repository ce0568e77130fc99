from benchmarks.vaults import files_of, multiplied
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

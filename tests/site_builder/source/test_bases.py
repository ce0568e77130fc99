import pytest

from site_builder.diagnostics import Refused
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import codes, paths, versions
from tests.workspaces import make_workspace, write

FILES = {"guide/a.md": "![[书.base]]", "guide/b.base": "", "guide/C.BASE": "", "views/书.base": "", "views/n.md": ""}


@pytest.mark.parametrize(
    ("manifest", "selected", "said"),
    [
        ({"documents": ["**", "guide/*", "guide/b.*"]}, ["guide/a.md"], ["glob_unmatched"]),
        ({"documents": ["**/*.base"]}, ["guide/b.base"], []),
        ({"documents": ["guide/C.BASE", "views/书.base"]}, ["guide/C.BASE", "views/书.base"], []),
        ({"documents": ["views/**/*.base"]}, ["views/书.base"], []),
        ({"documents": ["*/书.base"]}, [], ["glob_unmatched"]),
        ({"documents": ["views/*.base"], "exclude": ["views"]}, [], []),
        ({"documents": ["views/n.md"]}, [], ["entry_barred"]),
        ({"documents": ["gone.base"]}, [], ["entry_missing"]),
    ],
)
def test_only_an_entry_that_ends_in_base_selects_one(tmp_path, manifest, selected, said):
    vault = read_vault(make_workspace(tmp_path, FILES, public=manifest))
    assert (paths(vault.public), codes(vault)) == (selected, said)
    bases = [path for path in FILES if not path.endswith(".md")]
    assert set(filter(vault.public.rules.lists, bases)) == set(bases).intersection(selected)


def test_a_base_is_decoded_and_is_no_text_of_its_page(tmp_path):
    data = "\ufeff---\r\nviews: []\r\n".encode()
    vault = read_vault(make_workspace(tmp_path, {"views/a.base": data}, public={"documents": ["views/a.base"]}))
    (note,) = vault.public.notes
    assert (note.file.data, note.file.body, note.properties.nodes) == (data, "", {})
    assert vault.read_base("views/a.base") == "---\nviews: []\n"


def test_a_base_that_cannot_be_read_is_refused(tmp_path):
    files = {"big.base": "x" * 11, "latin.base": b"\xe9t\xe9", "n.md": "N", ".trash/h.base": "", "views/v.base": "V"}
    root = make_workspace(tmp_path, files, public={"documents": ["*.base"]}, config="limits.note_bytes = 10")
    write(root, {"outside.base": ""})
    links = {"note": "n.md", "hidden": ".trash/h.base", "out": "../outside.base", "none": "x", "good": "views/v.base"}
    for name, target in links.items():
        (root / f"content/{name}.base").symlink_to(target)
    vault = read_vault(root)
    assert (paths(vault.public), vault.read_base("good.base")) == (["good.base"], "V")
    refusals = {"big": "too_large", "latin": "encoding", ".trash/h": "unreadable", "absent": "unreadable"}
    for name, code in (refusals | dict.fromkeys(("note", "hidden", "out", "none"), "outside")).items():
        with pytest.raises(Refused, match=code):
            vault.read_base(f"{name}.base")


@pytest.mark.parametrize(("change", "used"), [("edited", ["views/书.base"]), (None, [])])
def test_changing_an_embedded_base_makes_a_working_draft(tmp_path, change, used):
    write(make_workspace(tmp_path, FILES), {"content/views/书.base": change})
    assert all(version.working_draft for version in versions(read_vault(tmp_path), used))

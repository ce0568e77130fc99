import json
import re
import shutil
from urllib.parse import unquote

import pytest

from site_builder.snapshot.model import sha256
from tests.workspaces import commit, files_in, make_workspace, pressmark

pytestmark = pytest.mark.slow

NOTES = {"index.md": "[[Set up#Steps]] #topic %%secret%%", "guide/Set up.md": "# Steps\n![[a b.png]]", "a b.png": "png"}


def result(root, *arguments):
    return json.loads(pressmark(root, *arguments, "--json").stdout)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("workspace"), NOTES)
    pressmark(root, "build")
    commit(root, {"content/new.md": "New"})
    pressmark(root, "build")
    return root


def test_the_list_is_newest_first_and_its_ids_can_be_compared(root):
    new, old = (item for item in result(root, "snapshot", "list")["snapshots"] if item["audience"] == "public")
    assert (new["pointers"], old["pointers"]) == (["built"], [])
    assert new["snapshot_id"] in pressmark(root, "snapshot", "list").stdout
    assert "added    new.md\n" in pressmark(root, "snapshot", "diff", old["snapshot_id"][:10], "public").stdout


def test_verify_names_the_damaged_snapshots_until_a_build_mends_them(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    next(copy.rglob(sha256(b"png"))).write_text("gif")
    done = pressmark(copy, "snapshot", "verify", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["damaged"])) == (1, 4)
    pressmark(copy, "build")
    assert pressmark(copy, "snapshot", "verify").returncode == 0


@pytest.mark.parametrize("audience", ["public", "internal"])
def test_an_export_hashes_to_its_id_and_its_links_work(root, tmp_path, audience):
    exported = result(root, "snapshot", "export", audience, tmp_path / "out")
    files = files_in(tmp_path / "out")
    assert sha256(files["manifest.json"]) == exported["snapshot_id"]
    assert any(b"secret" in data for data in files.values()) == (audience == "internal")
    for name in ["html/index.html", "html/guide/Set up.html", "markdown/index.md", "markdown/guide/Set up.md"]:
        urls = re.findall(r'(?:href="|src="|\]\()([^"#)]+)', files[name].decode())
        assert urls
        assert all(((tmp_path / "out" / name).parent / unquote(url)).is_file() for url in urls)


@pytest.mark.parametrize("folder", ["content/copy", "site/copy", "manifests"])
def test_an_export_neither_overwrites_nor_goes_where_it_could_be_published(root, folder):
    assert result(root, "snapshot", "export", "internal", folder)["diagnostics"][0]["code"] == "foreign_folder"

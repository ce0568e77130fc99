import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.workspaces import commit, files_in, git, pressmark

PROJECT = Path(__file__).parent.parent
NOTES = {path.relative_to(PROJECT / "content").as_posix() for path in PROJECT.glob("content/**/*.md")}
DECISIONS = {path for path in NOTES if path.startswith("decisions/")}


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    """A committed copy, since the checkout may be shallow, an archive, or in the middle of an edit."""
    root = tmp_path_factory.mktemp("manual")
    for folder in ("content", "manifests"):
        shutil.copytree(PROJECT / folder, root / folder)
    for name in ("pressmark.toml", ".gitignore"):
        shutil.copy(PROJECT / name, root)
    git(root, "init", "-q")
    commit(root)
    return root


@pytest.fixture(scope="module")
def built(manual):
    done = pressmark(manual, "build", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_manual_has_no_warning(manual):
    done = pressmark(manual, "check", "--strict")
    assert done.returncode == 0, done.stderr


def test_the_index_on_the_home_page_is_current(manual):
    done = pressmark(manual, "index", "--check")
    assert done.returncode == 0, done.stderr


def test_every_page_but_the_decisions_is_public(manual, built):
    site = files_in(manual / "site")
    assert {document["path"] for document in json.loads(site["snapshot.json"])["documents"]} == NOTES - DECISIONS
    assert built["internal"]["documents"] == len(NOTES)
    titles = [Path(path).stem.encode() for path in DECISIONS]
    assert titles
    assert not [name for name, data in site.items() if any(title in data for title in titles)]


def test_building_the_manual_leaves_git_clean(manual, built):
    assert git(manual, "status", "--porcelain") == ""


def test_the_readme_links_to_every_page_and_to_nothing_missing():
    links = {unquote(link) for link in re.findall(r"\]\(([^):]+)\)", (PROJECT / "README.md").read_text("utf-8"))}
    assert links >= {f"content/{path}" for path in NOTES - DECISIONS - {"index.md"}}
    assert [link for link in links if not (PROJECT / link).exists()] == []

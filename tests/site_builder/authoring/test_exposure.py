import json

import pytest

from site_builder.authoring.exposure import Exposed, Exposure, find_exposure
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace
from tests.workspaces import commit, git, make_workspace, pressmark, write

NOTES = {
    "open/a.md": "![[used.png]] %%![[hidden.png]]%% [[Nowhere]]",
    "open/b.md": "---\ntype: pointer\nsource: ../../NOTICE.md\n---\n",
    "closed.md": "![[hidden.png]]",
    "used.png": "1",
    "hidden.png": "2",
    "../NOTICE.md": "Notice",
}


@pytest.fixture
def root(tmp_path):
    git(tmp_path, "init", "-q")
    commit(tmp_path)
    return make_workspace(tmp_path, NOTES, public={"documents": ["open/*.md"], "sources": ["NOTICE.md"]}, config="")


def test_everything_public_is_listed_with_its_reason_even_if_links_are_broken(root):
    assert json.loads(pressmark(root, "exposure", "--json").stdout) == {
        "diagnostics": [],
        "pages": [{"path": f"open/{name}.md", "why": 'the public manifest lists "open/*.md"'} for name in "ab"],
        "sources": [{"path": "NOTICE.md", "why": "shown by open/b.md"}],
        "attachments": [{"path": "used.png", "why": "used by open/a.md"}],
        "properties": [],
    }


def test_since_a_commit_only_what_became_public_is_listed(root):
    write(root, {"content/open/a.md": "![[used.png]] ![[hidden.png]]"})
    found, _ = find_exposure(Workspace.at(root), "HEAD")
    assert found == Exposure([], [], [Exposed("hidden.png", "used by open/a.md")])


def test_nothing_was_public_before_the_workspace_was_made(root):
    assert find_exposure(Workspace.at(root), "HEAD~") == find_exposure(Workspace.at(root))


def test_an_unknown_commit_is_refused(root):
    with pytest.raises(Refused, match="no-such-branch"):
        find_exposure(Workspace.at(root), "no-such-branch")

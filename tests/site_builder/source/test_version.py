import pytest

from site_builder.source.config import Config
from site_builder.source.model import Version
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import codes, versions
from tests.workspaces import commit, git, make_workspace, write

SETTINGS = "content/.obsidian/app.json"
CHANGES = [
    ({"src/code.py": "x"}, False, False),
    ({"content/team.md": "edited"}, False, True),
    ({"content/公开/new.md": "---\npublish: false\n---\n"}, False, True),
    ({"content/公开/new.md": "---\ndraft: true\n---\n"}, False, False),
    ({"manifests/internal-documents.json": {"version": 1}}, False, True),
    ({"content/unused.png": "edited"}, False, False),
    ({"content/unused.png": None}, False, False),
    ({SETTINGS: {"vimMode": True}}, False, False),
    ({SETTINGS: {"strictLineBreaks": True}}, True, True),
    ({"content/公开/a.md": "edited"}, True, True),
    ({"content/公开/new.md": ""}, True, True),
    ({"content/used.png": "edited"}, True, True),
    ({"PLAN.md": "edited"}, True, True),
    ({"pressmark.toml": ""}, True, True),
    ({"manifests/public-documents.json": None}, True, True),
]


@pytest.fixture
def root(tmp_path):
    notes = {
        "公开/a.md": "![[used.png]]",
        "公开/plan.md": "---\ntype: pointer\nsource: ../../PLAN.md\n---\n",
        "../PLAN.md": "",
        "team.md": "",
        "used.png": "",
        "unused.png": "",
    }
    return make_workspace(tmp_path / "root", notes, public={"documents": ["公开/**"], "sources": ["PLAN.md"]})


def revision(root):
    return versions(read_vault(root))[0].revision


@pytest.mark.parametrize(("change", "public", "internal"), CHANGES)
def test_only_a_snapshots_own_inputs_move_its_version(root, change, public, internal):
    first = git(root, "rev-parse", "HEAD")
    write(root, change)
    assert versions(read_vault(root), ["used.png"]) == (Version(first, public), Version(first, internal))
    second = commit(root)
    expected = tuple(Version(second if moved else first, False) for moved in (public, internal))
    assert versions(read_vault(root), ["used.png"]) == expected


@pytest.mark.parametrize(
    ("change", "drafts"),
    [
        ({"content/公开/a.md": None}, [True, True]),
        ({"content/公开/a.md": "---\ndraft: true\n---\n"}, [True, True]),
        ({"content/used.png": None}, [True, True]),
        ({"content/team.md": None}, [False, True]),
    ],
)
def test_an_uncommitted_deletion_or_veto_makes_a_working_draft(root, change, drafts):
    write(root, change)
    assert [version.working_draft for version in versions(read_vault(root))] == drafts


def test_a_merge_is_the_revision_only_if_it_joined_changes_from_both_sides(root):
    git(root, "switch", "-qc", "side")
    side = commit(root, {"content/公开/a.md": "side"})
    git(root, "switch", "-q", "main")
    commit(root, {"content/team.md": "main"})
    git(root, "merge", "-q", "--no-edit", "side")
    assert [version.revision for version in versions(read_vault(root))] == [side, git(root, "rev-parse", "HEAD")]


def test_a_change_that_a_merge_discarded_is_not_the_revision(root):
    first = revision(root)
    git(root, "switch", "-qc", "side")
    commit(root, {"content/公开/a.md": "side"})
    git(root, "switch", "-q", "main")
    git(root, "merge", "-q", "--no-edit", "-s", "ours", "side")
    assert revision(root) == first


def test_the_users_git_settings_change_nothing(root):
    first = revision(root)
    commit(root, {"src/code.py": ""})
    settings = "log.showRoot=false log.follow=true log.showSignature=true diff.renames=copies color.ui=always"
    for setting in [*settings.split(), "i18n.logOutputEncoding=UTF-16", "status.showUntrackedFiles=no"]:
        git(root, "config", *setting.split("="))
    write(root, {"content/公开/new.md": ""})
    assert versions(read_vault(root))[0] == Version(first, True)


def test_a_commit_that_no_ref_names_is_read_with_a_given_config(root):
    write(root, {"content/公开/a.md": "edited"})
    git(root, "add", "-A")
    unnamed = git(root, "commit-tree", "-p", "HEAD", "-m", "Change", git(root, "write-tree"))
    vault = read_vault(root, unnamed, Config())
    assert (vault.config, versions(vault)[0]) == (Config(), Version(unnamed, False))


def test_a_shallow_clone_gets_a_warning(root, tmp_path):
    commit(root)
    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert codes(read_vault(tmp_path / "shallow")) == ["shallow_clone"]


def test_line_breaks_follow_the_config_and_else_obsidians_settings_that_git_sees(root):
    write(root, {SETTINGS: {"strictLineBreaks": True}})
    assert read_vault(root).strict_line_breaks
    assert not read_vault(root, overlay={"pressmark.toml": b"markdown.strict_line_breaks = false"}).strict_line_breaks
    write(root, {".gitignore": ".obsidian/"})
    vault = read_vault(root)
    assert (vault.strict_line_breaks, codes(vault)) == (False, ["setting_ignored"])

import pytest

from site_builder.outputs.site_files import SiteFiles
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from tests.workspaces import make_workspace, write

NOTES = dict.fromkeys(["guide/New.md", "hr/Pay.md"], "Text")


def made(root, public, internal=None):
    manifests = {
        "public": {"documents": ["guide/*.md"], "redirects": public},
        "internal": {"documents": ["**/*.md"], "redirects": internal or {}},
    }
    return make_snapshots(read_vault(make_workspace(root, NOTES, **manifests)))


def test_the_site_has_the_public_manifests_and_the_team_has_both(tmp_path):
    both = made(tmp_path, {"Old Name.md": "Older.md", "Older.md": "guide/New.md"}, {"Merger.md": "guide/New.md"})
    assert both.diagnostics == ()
    assert both.public.manifest.redirects == dict.fromkeys(["Old Name.md", "Older.md"], "guide/New.md")
    assert both.internal.manifest.redirects.keys() == {"Old Name.md", "Older.md", "Merger.md"}
    site = SiteFiles(both.public)
    assert b'href="../guide/new/"' in site.read("old-name/index.html")
    assert "merger/index.html" not in site.names


@pytest.mark.parametrize(
    ("redirects", "reason"),
    [
        ({"a.md": "hr/Pay.md"}, "not among the public pages"),
        ({"a.md": "a.md"}, "not among the public pages"),
        ({"guide/New.md": "guide/New.md"}, "still a page"),
    ],
)
def test_one_that_leads_nowhere_is_a_warning_and_is_left_out(tmp_path, redirects, reason):
    both = made(tmp_path, redirects)
    [found] = both.diagnostics
    assert (found.severity, found.code, found.path) == ("warning", "redirect_unused", "manifests/public-documents.json")
    assert reason in found.message
    assert b"redirects" not in both.public.encoded


@pytest.mark.parametrize(
    "pairs",
    [
        '"../a.md": "b.md"',
        '"a/": "b.md"',
        '"a.md": "https://example.org/b.md"',
        '"a.md": 1',
        '"a.md": "b.md", "a.md": "c.md"',
    ],
)
def test_a_malformed_one_is_an_error_on_its_line(tmp_path, pairs):
    root = make_workspace(tmp_path, NOTES)
    write(root, {"manifests/public-documents.json": f'{{"version": 1,\n"redirects": {{\n{pairs}}}}}'})
    assert [(found.code, found.line) for found in read_vault(root).diagnostics] == [("manifest_invalid", 3)]

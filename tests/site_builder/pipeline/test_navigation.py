import pytest

from site_builder.diagnostics import Refused
from site_builder.outputs.site_files import SiteFiles
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.config import parse_config
from site_builder.source.vault import read_vault
from tests.workspaces import make_workspace

PATHS = ["index.md", "guide/index.md", "guide/Install.md", "guide/new-page.md", "legal/Terms.md", "hr/Pay.md"]
PUBLIC = {"documents": ["**/*.md"], "exclude": ["hr"]}


def made(root, config, notes=None, public=PUBLIC):
    notes = dict.fromkeys(PATHS, "Text") | (notes or {})
    return make_snapshots(read_vault(make_workspace(root, notes, public, config=config)))


def shape(items):
    return [(item.label or item.folder, item.path or item.url, *shape(item.children)) for item in items]


def test_each_audience_gets_the_labels_and_sections_of_its_own_pages(tmp_path):
    config = """
        [navigation]
        pages = [
          { "First steps" = ["guide/index.md", { "Set it up" = '.\\guide\\Install.md' }] },
          { Zqxmerger = [{ Zqxpayroll = "https://zqx.example.org" }, "hr/"] },
          { Elsewhere = [{ Code = "https://example.org" }] },
        ]
        unlisted = ["legal"]
    """
    both = made(tmp_path, config)
    assert both.diagnostics == ()
    home, links = ("", "index.md"), ("Elsewhere", "", ("Code", "https://example.org"))
    guide = ("First steps", "guide/index.md", ("Set it up", "guide/Install.md"), ("", "guide/new-page.md"))
    people = ("Zqxmerger", "", ("Zqxpayroll", "https://zqx.example.org"), ("hr", "", ("", "hr/Pay.md")))
    assert shape(both.public.manifest.navigation) == [home, guide, links]
    assert shape(both.internal.manifest.navigation) == [home, guide, people, links]
    site = SiteFiles(both.public)
    assert "legal/terms/index.html" in site.names
    assert b"zqx" not in both.public.encoded.lower()


def test_a_glob_takes_the_pages_that_no_other_entry_names(tmp_path):
    both = made(tmp_path, '[navigation]\npages = [{ All = "guide/*.md" }, "guide/Install.md", "index.md"]')
    assert shape(both.public.manifest.navigation) == [
        ("All", "guide/index.md", ("", "guide/new-page.md")),
        ("", "guide/Install.md"),
        ("", "index.md"),
        ("legal", "", ("", "legal/Terms.md")),
    ]


def test_an_entry_that_is_missing_or_not_public_is_a_warning_at_its_line(tmp_path):
    config = (
        '[navigation]\npages = [\n"guide/Instal.md",\n{ A = [\n{ Pay = "hr/Pay.md" }]},\n"Old.md"]\nunlisted = ["x"]'
    )
    both = made(tmp_path, config, public=PUBLIC | {"redirects": {"Old.md": "legal/Terms.md"}})
    assert {(found.severity, found.code, found.path) for found in both.diagnostics} == {
        ("warning", "navigation_entry", "pressmark.toml")
    }
    messages = {found.line: found.message for found in both.diagnostics}
    assert messages.keys() == {3, 5, 7}
    assert 'Did you mean "guide/Install.md"?' in messages[3]
    assert "is not public" in messages[5]
    assert shape(both.public.manifest.navigation)[1] == ("", "legal/Terms.md")


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ("[1]", "Each entry"),
        ('[{ A = "a.md", B = "b.md" }]', "Each entry"),
        ('["https://example.org"]', "needs a label"),
        (f'[{{ {"a" * 301} = "a.md" }}]', "300 characters"),
        ("[{ A = " * 13 + '["a.md"]' + " }]" * 13, "12 deep"),
    ],
)
def test_a_wrong_entry_refuses_the_config(pages, message):
    with pytest.raises(Refused, match=f"pressmark.toml:2: .*{message}"):
        parse_config(f"[navigation]\npages = {pages}".encode())


def test_a_mkdocs_project_keeps_its_order_its_names_and_its_addresses(tmp_path):
    notes = {"user_guide/README.md": "# About", "user_guide/A b.md": "Text", "z.md": "# Zed"}
    config = """
        site.html_redirects = true
        markdown.mkdocs = true
        theme.features = []
        navigation.pages = [{ Installing = "guide/Install.md" }, { Last = "z.md" }]
        navigation.unlisted = ["guide", "legal"]
    """
    public = made(tmp_path, config, notes).public
    folder = ("User guide", "", ("", "user_guide/README.md"), ("", "user_guide/A b.md"))
    assert shape(public.manifest.navigation)[1:] == [("Installing", "guide/Install.md"), ("Last", "z.md"), folder]
    assert [public.documents[path].title for path in ("guide/Install.md", "z.md")] == ["Installing", "Zed"]
    site = SiteFiles(public)
    urls = [site.plan.pages[path] for path in ("guide/Install.md", "user_guide/README.md", "user_guide/A b.md")]
    assert urls == ["guide/Install/", "user_guide/", "user_guide/A%20b/"]
    assert site.plan.redirects["user_guide/a-b/"] == "user_guide/A%20b/"
    assert b'href="../guide/Install/"' in site.read("guide/Install.html")


def test_an_internal_entry_stays_off_the_site_even_if_a_page_in_its_folder_becomes_public(tmp_path):
    config = """[navigation]
        pages = [{ Zqx = ["hr/Pay.md", { Zqxall = "hr/" }, { Zqxlink = "https://zqx.example.org" }] }]
        internal = ["hr"]"""
    both = made(tmp_path, config, {"hr/Jobs.md": "Text"}, {"documents": ["hr/Jobs.md"]})
    assert both.diagnostics == ()
    assert shape(both.public.manifest.navigation) == [("hr", "", ("", "hr/Jobs.md"))]
    assert shape(both.internal.manifest.navigation)[1][0] == "Zqx"

import pytest
from bs4 import BeautifulSoup
from msgspec import UNSET

from site_builder.authoring.exposure import find_exposure
from site_builder.diagnostics import Refused
from site_builder.outputs.site_files import SiteFiles
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.config import parse_config
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.workspaces import commit, make_workspace

SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'
FILES = {
    "index.md": "# Home\n\n[[Set up]]",
    "guide/Set up.md": "---\nhide: [toc, navigation, backlinks, zqx]\n---\n## Steps",
    "brand/logo.svg": SVG,
    "brand/card.gif": b"GIF89a",
    "assets/site.css": "a { color: red }",
    "own.js": "own()",
    "CNAME": "example.org",
    "unnamed.css": "zqx",
}
CONFIG = """
[site]
url = "https://example.org/docs/"
[theme]
logo = "./brand/logo.svg"
image = "brand/card.gif"
primary = "Deep Purple"
accent = "#FE0"
mode = "dark"
dark.primary = "#036"
footer = '&copy; <a href="about/" onclick="x()">Us</a><script>x()</script>'
social = [{ icon = "fontawesome/brands/github", url = "https://github.com/us" }]
repository = "https://github.com/us/docs"
edit_url = "https://github.com/us/docs/edit/main/content"
css = ["assets/site.css"]
scripts = ["own.js"]
files = ["CNAME"]
"""


def made(root):
    return make_snapshots(read_vault(root))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("look"), FILES, config=CONFIG)


@pytest.fixture(scope="module")
def site(root):
    return SiteFiles(made(root).public)


def test_a_page_has_its_owners_logo_colours_links_and_files(site):
    soup = BeautifulSoup(site.read("guide/set-up/index.html"), "html.parser")
    assert soup.select_one(".md-logo img")["src"] == soup.select_one("[rel=icon]")["href"] == "../../brand/logo.svg"
    assert [soup.body[f"data-md-color-{name}"] for name in ("scheme", "primary")] == ["slate", "#036"]
    assert '"primary": "deep-purple"' in soup.select_one("[data-palettes]")["data-palettes"]
    assert [link["href"] for link in soup.select("[rel=stylesheet]")][-1] == "../../assets/site-2.css"
    assert soup.select("script")[-1]["src"] == "../../own.js"
    assert soup.select_one(".md-copyright__highlight").decode_contents() == '© <a href="../../about/">Us</a>'
    assert soup.select_one(".md-social a")["href"] == "https://github.com/us"
    assert soup.select_one(".md-source__repository").text.strip() == "us/docs"
    assert soup.select_one("[rel=edit]")["href"] == "https://github.com/us/docs/edit/main/content/guide/Set%20up.md"
    assert soup.select_one("[property='og:url']")["content"] == "https://example.org/docs/guide/set-up/"
    assert soup.select_one("[property='og:image']")["content"] == "https://example.org/docs/brand/card.gif"


def test_named_files_keep_their_paths_but_replace_none_of_the_sites(site):
    assert (site.read("CNAME"), site.read("assets/site-2.css")) == (b"example.org", b"a { color: red }")
    assert b".site-banner" in site.read("assets/site.css")
    assert not any("unnamed" in name for name in site.names)


def test_a_colour_of_ones_own_is_darkened_or_lightened_until_it_can_be_read(site):
    styles = site.read("assets/colours.css").decode()
    assert "--md-accent-fg-color: light-dark(#7a7200, #ffee00)" in styles
    assert "--md-primary-bg-color: #ffffff" in styles


def test_a_note_can_hide_parts_of_its_page(site):
    soup = BeautifulSoup(site.read("guide/set-up/index.html"), "html.parser")
    assert [sidebar.has_attr("hidden") for sidebar in soup.select(".md-sidebar")] == [True, True]
    assert soup.select(".backlinks, .md-nav--secondary") == []
    assert b"zqx" not in site.snapshot.encoded


def test_exposure_names_the_files_and_the_team_gets_no_script(root):
    exposed = find_exposure(Workspace.at(root))[0].attachments
    assert [item.path for item in exposed] == ["CNAME", "assets/site.css", "brand/card.gif", "brand/logo.svg", "own.js"]
    assert "[theme]" in exposed[0].why
    assert "own.js" not in made(root).internal.attachments


def test_an_edit_of_a_style_sheet_is_a_new_revision(tmp_path):
    before = made(make_workspace(tmp_path, FILES, config=CONFIG)).public
    revision = commit(tmp_path, {"content/assets/site.css": "a {}"})
    assert made(tmp_path).public.manifest.revision == revision != before.manifest.revision


def test_with_no_public_page_nothing_of_the_look_is_public(tmp_path):
    public = made(make_workspace(tmp_path, FILES, {"documents": []}, config=CONFIG)).public
    assert (public.manifest.look, public.attachments) == (UNSET, {})


def test_a_file_that_is_missing_kept_out_or_a_note_in_disguise_is_left_out_with_a_warning(tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "content/notes.txt").symlink_to("index.md")
    config = '[theme]\nlogo = "brand/logo.svg"\nfiles = [\n"CNAME",\n"cname",\n"notes.txt",\n]'
    both = made(
        make_workspace(tmp_path, FILES, {"documents": ["index.md", "guide/*"], "exclude": ["brand"]}, config=config)
    )
    assert [(found.code, found.path, found.line) for found in both.diagnostics] == [
        ("theme_file", "pressmark.toml", line) for line in (2, 5, 6)
    ]
    assert (list(both.public.attachments), list(both.internal.attachments)) == (["CNAME"], ["CNAME", "brand/logo.svg"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('primary = "tael"', 'Did you mean "teal"'),
        ('accent = "#12345"', "is not a colour"),
        ("""light = { scheme = 'a"b' }""", "one word"),
        ('logo = ":material-nothing:"', "no icon"),
        ('logo = "logo.txt"', "not a picture"),
        ('css = ["https://example.org/a.css"]', "not a file in the vault"),
        ('files = ["../secret"]', "not a file in the vault"),
        ('files = ["Pay.MD"]', "Only a manifest"),
        ('edit_url = "javascript:x()"', "https://"),
        ('social = [{ icon = "../../base", url = "https://example.org" }]', "no icon"),
        (f'footer = "{"a" * 4001}"', "4,000"),
    ],
)
def test_a_wrong_setting_refuses_the_config(setting, message):
    with pytest.raises(Refused, match=f"pressmark.toml:2: .*{message}"):
        parse_config(f"[theme]\n{setting}".encode())


def test_a_file_that_a_style_sheet_needs_and_the_config_lacks_is_a_warning(tmp_path):
    css = "a { mask: url(../brand/logo.svg) }\nb { mask: url('../brand/other.svg#a'), url(https://example.org/b) }"
    root = make_workspace(tmp_path, FILES | {"assets/site.css": css, "brand/other.svg": SVG}, config=CONFIG)
    [found] = made(root).diagnostics
    assert (found.path, found.line) == ("content/assets/site.css", 2)
    assert 'Add "brand/other.svg" to "theme.files"' in found.message

import pytest

from site_builder.source.theme_settings import Palette, Social
from tests.site_builder.authoring.mkdocs.conftest import left_behind

NAV = """nav:
- ./index.md
- "": guide/a.md
- Guide:
  - Set up: guide/b.md#top
  - Gone: gone.md
  - Code: https://example.org/
- Empty: [javascript:alert(1)]
- api/
"""
CONFIG = """content = "docs"

[site]
name = "project"

[theme]
mode = "light"
hide = ["backlinks", "graph", "tags"]
# scripts = ["a.js"]

[navigation]
pages = [
  "index.md",
  "guide/a.md",
  { Guide = [
    { "Set up" = "guide/b.md" },
    { Code = "https://example.org/" },
  ] },
  "api/",
]
unlisted = ["guide/c.md", "old/**"]

[markdown]
mkdocs = true
without = ["arithmatex", "caret", "emoji", "keys", "mark", "tag", "tilde"]
"""


def test_the_config_holds_the_navigation_and_nothing_that_is_a_default(imported):
    files = [f"docs/{name}" for name in ("guide/a.md", "guide/b.md", "guide/c.md", "api/a.md", "old/a/b.md", "a.js")]
    result = imported(NAV + "markdown_extensions: [extra]\nextra_javascript: [{path: a.js}]", files)
    assert result.with_attachments([]).config_text("en", has_broken_links=False).decode() == CONFIG
    assert left_behind(result) == {'nav "gone.md"': 6, 'nav "javascript:alert(1)"': 8, "extra_javascript": 11}


def test_an_address_with_a_password_is_left_behind(imported):
    yml = (
        "repo_url: https://me:hunter2@example.org/a\nedit_uri: edit\nuse_directory_urls: false\ntheme: {locale: PT_BR}"
    )
    result = imported(yml)
    assert (result.config.site.language, result.config.site.html_redirects) == ("pt-BR", True)
    assert "hunter2" not in f"{result.config}{result.omissions()}"
    assert left_behind(result) == {"repo_url": 1}


@pytest.mark.parametrize(
    ("slugify", "anchors"),
    [
        ("!!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}", "unicode"),
        ("!!python/object/apply:pymdownx.slugs.slugify {}", "unicode-cased"),
        ("!!python/name:pymdownx.slugs.uslugify_cased", "unicode-cased"),
        ("!!python/name:markdown.extensions.toc.slugify_unicode", "unicode"),
        ("!!python/name:mine.slug", "ascii"),
    ],
)
def test_anchors_follow_the_slug_function(imported, slugify, anchors):
    result = imported(f"markdown_extensions:\n- toc:\n    slugify: {slugify}\n")
    assert (result.config.markdown.anchors, bool(result.omissions())) == (anchors, anchors == "ascii")


def test_extensions_are_known_by_any_of_their_names(imported):
    names = "markdown.extensions.attr_list:, nl2br:, pymdownx.highlight: {linenums: yes, x: 1}, pymdownx.critic:"
    result = imported(f"markdown_extensions: {{{names}}}")
    markdown = result.config.markdown
    assert ("attr_list" in markdown.without, markdown.strict_line_breaks, markdown.line_numbers) == (False, False, True)
    assert set(left_behind(result)) == {f"markdown_extensions.pymdownx.{key}" for key in ("highlight.x", "critic")}


@pytest.mark.parametrize(
    ("palette", "expected"),
    [
        ("null", ("indigo", "indigo", "light", Palette(), Palette())),
        ("{scheme: slate, primary: Deep Purple, accent: no}", ("deep-purple", "indigo", "dark", Palette(), Palette())),
        (
            "[{scheme: slate, accent: red}, {scheme: default}]",
            ("indigo", "indigo", "dark", Palette(), Palette(accent="red")),
        ),
        (
            "[{media: (prefers-color-scheme)}, {media: '(prefers-color-scheme: dark)', scheme: night}, {scheme: day}]",
            ("custom", "custom", "system", Palette("day"), Palette("night")),
        ),
    ],
)
def test_palettes_become_colours_and_a_mode(imported, palette, expected):
    theme = imported(f"theme: {{name: material, palette: {palette}}}").config.theme
    assert (theme.primary, theme.accent, theme.mode, theme.light, theme.dark) == expected


@pytest.mark.parametrize(
    ("yml", "url"),
    [
        ("theme: readthedocs", "https://github.com/a/b/edit/master/docs/"),
        ("theme: material", ""),
        ("edit_uri: ''", ""),
        ("edit_uri: blob/main/x\ntheme: {features: [content.action.edit]}", "https://github.com/a/b/blob/main/x/"),
        ("edit_uri_template: '?file={path}'", "https://github.com/a/b?file="),
    ],
)
def test_the_edit_button_is_kept_where_it_showed(imported, yml, url):
    assert imported(f"repo_url: https://github.com/a/b\n{yml}").config.theme.edit_url == url


def test_the_theme_gets_only_files_that_mkdocs_published(imported):
    yml = """exclude_docs: secret.png
theme: {name: material, logo: secret.png, icon: {logo: material/egg}, favicon: {icon: old}, features: [a, search.b]}
extra_css: ["css/a.css?v=2", "https://example.org/a.css"]
extra: {social: [{icon: material/egg, link: "mailto:a@example.org"}, {icon: material/egg, link: "javascript:a"}]}
"""
    files = dict.fromkeys(["docs/secret.png", "docs/a b.woff2", "docs/c.png", "docs/unused.png", "docs/CNAME"], "")
    files["docs/css/a.css"] = "@import 'b.css'; /* url(../unused.png) */ a { b: url(../secret.png) url(../index.md) }"
    files["docs/css/b.css"] = '@import url(a.css); @font-face { src: url("../a%20b.woff2?#x"), url(../c.png) }'
    result = imported(yml, files)
    theme = result.config.theme
    assert (theme.logo, theme.favicon, theme.features, theme.css) == (":material-egg:", "", (), ("css/a.css",))
    assert theme.files == ("CNAME", "a b.woff2", "c.png", "css/b.css")
    assert theme.social == (Social("material/egg", "mailto:a@example.org"),)
    assert set(left_behind(result)) == {
        *('theme.logo "secret.png"', "theme.favicon", 'theme.features "a"', 'extra_css "https://example.org/a.css"'),
        *('extra.social "material/egg"', 'url "../secret.png"', 'url "../index.md"'),
    }

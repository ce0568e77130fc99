from pathlib import PureWindowsPath
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.outputs.slugs import fold
from site_builder.outputs.urls import home_note, plan_urls, url_diagnostics
from tests.site_builder.outputs.snapshots import note, snapshot_of


def plan(*notes, **options):
    return plan_urls(snapshot_of(*notes, **options).manifest)


@pytest.mark.parametrize(
    ("path", "url"),
    [
        ("guide/Set up.md", "guide/set-up/"),
        ("指南/安装 说明.md", "指南/安装-说明/"),
        ("What's new (v1.2)?.md", "whats-new-v1.2/"),
        ("guide/index.md", "guide/"),
        ("index.md", ""),
        ("llms.txt.md", "llms-txt/"),
        ("assets/site.css.md", "assets/site-css/"),
        ("Assets/Laptop.md", "assets/laptop/"),
        ("guide/index.html.md", "guide/index-html/"),
    ],
)
def test_a_note_gets_a_readable_url_that_no_file_of_the_site_has(path, url):
    assert unquote(plan(note(path)).pages[path]) == url


@pytest.mark.parametrize(("permalink", "url"), [("/", ""), ("/docs/v1.2/", "docs/v1.2/"), ("a%20b", "a%20b/")])
def test_a_permalink_is_the_url(permalink, url):
    assert plan(note("A.md", permalink=permalink)).pages["A.md"] == url


@pytest.mark.parametrize(
    "permalink",
    ["../x", "a/%2e%2e/x", "https://example.org", "//host", "a\\b", "a?b", ".git/x", "a//b", "404.html", "x" * 300],
)
def test_a_permalink_that_is_no_path_in_the_site_is_an_error(permalink):
    [found] = url_diagnostics(snapshot_of(note("A.md", permalink=permalink)).manifest)
    assert (found.severity, found.code, found.path) == ("error", "invalid_permalink", "content/A.md")


def test_no_name_in_the_site_is_one_that_windows_reserves():
    notes = [
        note("Con!.md", tags=("nul", "a/AUX", "lpt1/b", "console")),
        note("aux/COM1.notes.md", aliases=("old/prn",)),
        note("A.md", permalink="docs/NUL"),
    ]
    urls = plan(*notes, files={"prn/con .png": b""})
    names = [*urls.pages.values(), *urls.files.values(), *urls.tags.values(), *urls.redirects]
    assert not [name for url in names for name in unquote(url).split("/") if PureWindowsPath(name).is_reserved()]
    assert (urls.pages["A.md"], urls.tags["nul"], urls.tags["console"]) == ("docs/NUL_/", "tags/nul_/", "tags/console/")
    [found] = url_diagnostics(snapshot_of(*notes).manifest)
    assert (found.severity, found.code, found.path) == ("warning", "invalid_permalink", "content/A.md")


def test_two_permalinks_that_clash_are_an_error_that_names_both():
    [found] = url_diagnostics(snapshot_of(note("A.md", permalink="x"), note("B.md", permalink="/X/")).manifest)
    assert found.message == "A.md and B.md both have the permalink /X. Change one of them."


@pytest.mark.parametrize(
    ("permalinks", "home"),
    [
        ({"index.md": "", "a/Start.md": "/"}, "a/Start.md"),
        ({"README.md": "", "Home.md": "", "index.md": ""}, "index.md"),
        ({"README.md": "", "Home.md": ""}, "Home.md"),
        ({"index.md": "elsewhere", "a/index.md": ""}, None),
    ],
)
def test_the_home_note_is_chosen_by_permalink_then_by_name(permalinks, home):
    assert home_note(permalinks) == home


def test_notes_that_want_one_url_are_numbered_whatever_their_order():
    notes = [note("C++.md"), note("C.md"), note("C 2.md")]
    assert plan(*notes).pages == plan(*reversed(notes)).pages == {"C.md": "c/", "C 2.md": "c-2/", "C++.md": "c-3/"}


def test_the_tag_index_gives_way_to_a_note():
    urls = plan(note("A.md", permalink="tags", tags=("x",)))
    assert (urls.pages["A.md"], urls.tag_index, urls.tags) == ("tags/", "tag-index/", {"x": "tags/x/"})


def test_redirects_come_from_the_path_and_path_like_aliases_but_never_cover_a_page():
    moved = note("Old.md", permalink="new", aliases=("How to/Start", "Plain", "a/b", "../out"))
    assert plan(moved, note("a/B.md")).redirects == {"old/": "new/", "how-to/start/": "new/"}


NAMES = st.sampled_from(["a", "A", "a.md", "a-2", "index", "raw", "tags", "404.html", "é", "?", "中" * 99, "中" * 98])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sets(st.lists(NAMES, min_size=1, max_size=3).map(lambda names: "/".join(names) + ".md"), max_size=12))
def test_no_two_things_share_a_file_on_any_file_system(paths):
    urls = plan(*(note(path, tags=("a", "A/a")) for path in sorted(paths)))
    pages = [*urls.pages.values(), *urls.tags.values(), *urls.redirects]
    files = [fold(unquote(url)) for url in (*(page + "index.html" for page in pages), *urls.files.values(), "404.html")]
    assert len(set(files)) == len(files)
    assert not any(other.startswith(file + "/") for file in files for other in files)
    assert all(len(name.encode()) <= 255 for file in files for name in file.split("/"))


def test_a_former_permalink_among_the_aliases_redirects_as_it_was_written():
    snapshot = snapshot_of(note("a.md", aliases=("/Docs/API", "c++/intro")))
    assert plan_urls(snapshot.manifest).redirects == dict.fromkeys(
        ("docs/api/", "Docs/API/", "c/intro/", "c%2B%2B/intro/"), "a/"
    )


def test_an_html_attachment_never_replaces_a_page():
    snapshot = snapshot_of(note("raw/demo.md"), files={"demo/index.html": b"", "other/index.html": b""})
    urls = plan_urls(snapshot.manifest)
    assert urls.pages["raw/demo.md"] == "raw/demo/"
    assert urls.files["demo/index.html"] == "raw/demo/index-2.html"
    assert urls.files["other/index.html"] == "raw/other/index.html"


def test_a_base_has_its_own_page_and_a_markdown_file_and_gives_way_to_a_note():
    urls = plan(*map(note, ("Books.base", "Books.md", "Films.base", "Films.base.md")))
    assert [(urls.pages[path], urls.files[path]) for path in ("Books.base", "Films.base", "Films.base.md")] == [
        ("books.base/", "raw/Books.base.md"),
        ("films.base-2/", "raw/Films.base-2.md"),
        ("films.base/", "raw/Films.base.md"),
    ]

import pytest
from bs4 import BeautifulSoup

from site_builder.diagnostics import Refused
from tests.site_builder.outputs.snapshots import HOSTILE, note, snapshot_of, write_site
from tests.site_links import dead_links
from tests.workspaces import files_in


def page(site, url=""):
    return BeautifulSoup((site / url / "index.html").read_text("utf-8"), "html.parser")


def texts(soup, selector):
    return [element.get_text() for element in soup.select(selector)]


def test_no_link_is_dead(site):
    assert dead_links(site) == []


def test_the_link_checker_finds_missing_files_and_anchors(tmp_path):
    (tmp_path / "index.html").write_text('<p id="a"><a href="#a"></a><a href="./#b"></a><a href="/"></a><img src="c">')
    assert [link for _, link in dead_links(tmp_path)] == ["./#b", "/", "c"]


def test_the_same_snapshot_gives_the_same_bytes(snapshot, site, tmp_path):
    write_site(snapshot, tmp_path)
    assert files_in(tmp_path) == files_in(site)


def test_the_only_article_holds_the_body_and_nothing_else(site):
    soup = page(site, "log/day-1")
    assert [article.decode_contents() for article in soup.select("article")] == ["<p>Routine z</p>"]
    assert texts(soup, "h1") == ["Day 1"]
    assert texts(page(site), "h1") == ["Welcome"]


def test_a_page_shows_its_backlinks_tags_and_listed_properties(site):
    soup = page(site, "start")
    assert texts(soup, ".backlinks a") == ["Welcome"]
    assert texts(soup, ".site-tags a") == ["#Ops/Docker"]
    assert texts(soup, ".note-properties :is(dt, dd > span)") == ["owner", "Ops", "No"]


def test_titles_and_metadata_are_text(site):
    soup = page(site, "odd")
    assert soup.h1.get_text() == soup.select_one("[name=description]")["content"] == HOSTILE
    assert not any(b"<img src=x" in data for name, data in files_in(site).items() if name.endswith(".html"))


def test_a_parent_tag_lists_the_notes_of_its_children(site):
    assert texts(page(site, "tags/ops"), ".site-cards a") == ["Set up"]


def test_a_superseded_note_keeps_its_page_and_is_listed_nowhere(site):
    assert texts(page(site, "guide/old"), ".site-banner a") == ["Set up"]
    naming = {name for name, data in files_in(site).items() if b"guide/old" in data.lower()}
    assert naming == {"snapshot.json", "guide/old/index.html"}


def test_the_site_holds_no_dead_weight(site):
    assert [name for name in files_in(site) if name.endswith(".map") or "lunr" in name or "-ui." in name] == []


def test_an_empty_snapshot_gives_a_friendly_home_page(tmp_path):
    assert write_site(snapshot_of(), tmp_path) == ()
    assert "Nothing is published here yet." in page(tmp_path).article.get_text()
    assert dead_links(tmp_path) == []


@pytest.mark.parametrize(
    ("language", "word"), [("zh-CN", "搜索"), ("zh-TW", "搜尋"), ("de-AT", "Suche"), ("tlh", "Search")]
)
def test_any_language_builds_and_a_vault_without_a_home_note_gets_a_list(tmp_path, language, word):
    write_site(snapshot_of(note("a/B.md"), language=language), tmp_path)
    soup = page(tmp_path)
    assert (soup.html["lang"], texts(soup, ".site-search span"), texts(soup, "article a")) == (language, [word], ["B"])


def test_without_the_bundles_only_a_diagram_or_tex_brings_a_warning(snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr("site_builder.outputs.bundles.BUNDLES", tmp_path / "absent")
    formula = snapshot_of(note("A.md", '<span class="math-tex">x</span>'))
    assert [found.code for found in write_site(formula, tmp_path / "c")] == ["no_mathjax"]
    assert [(d.code, d.path) for d in write_site(snapshot, tmp_path / "a")] == [("no_mermaid", "content/Chart.md")]
    assert write_site(snapshot_of(note("A.md")), tmp_path / "b") == ()


def test_an_internal_snapshot_is_refused(tmp_path):
    with pytest.raises(Refused, match="not_public"):
        write_site(snapshot_of(note("A.md"), audience="internal"), tmp_path)
    assert files_in(tmp_path) == {}


def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refused, match="site_not_written"):
        write_site(snapshot_of(), tmp_path / "file")


def test_a_superseded_page_names_a_successor_that_claims_it(tmp_path):
    write_site(snapshot_of(note("Old.md", superseded=True), note("New.md", supersedes=("Old.md",))), tmp_path)
    banner = BeautifulSoup((tmp_path / "old/index.html").read_text("utf-8"), "html.parser").select_one(".site-banner a")
    assert (banner.text, banner["href"]) == ("New", "../new/")
    assert "superseded_by:\n- New.md" in (tmp_path / "raw/Old.md").read_text("utf-8")


def test_css_classes_are_on_the_article(tmp_path):
    write_site(snapshot_of(note("A.md", classes=("wide", "cards"))), tmp_path)
    page = BeautifulSoup((tmp_path / "a/index.html").read_text("utf-8"), "html.parser")
    assert page.article["class"] == ["note-body", "wide", "cards"]

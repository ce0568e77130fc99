import json
from xml.etree import ElementTree

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from site_builder.outputs.exports import llms_full, llms_index
from site_builder.outputs.urls import plan_urls
from tests.site_builder.outputs.snapshots import HOSTILE, note, snapshot_of, write_site


def test_raw_markdown_has_public_metadata_and_links_that_resolve_from_it(site):
    _, frontmatter, body = (site / "raw/guide/Set up.md").read_text("utf-8").split("---\n")
    assert yaml.safe_load(frontmatter) == {
        "title": "Set up",
        "summary": "How to begin",
        "tags": ["Ops/Docker"],
        "aliases": ["Quickstart"],
        "owner": ["Ops", "No"],
    }
    assert body == "\n![](../files/a%20%281%29.svg) [#ops](../../tags/ops/)\n"


def test_llms_txt_lists_raw_files_by_folder(site):
    text = (site / "llms.txt").read_text("utf-8")
    assert text.startswith("# Handbook\n\n> ")
    assert "\n## guide\n\n- [Set up](https://example.org/handbook/raw/guide/Set%20up.md): How to begin\n" in text


def test_llms_full_has_current_notes_with_whole_urls(site):
    text = (site / "llms-full.txt").read_text("utf-8")
    assert "# Set up\n\n![](https://example.org/handbook/raw/files/a%20%281%29.svg)" in text
    assert text.count("# Welcome") == 1
    assert "Zeppelin" not in text


def test_snapshot_json_names_the_snapshot_and_each_documents_files(snapshot, site):
    found = json.loads((site / "snapshot.json").read_text("utf-8"))
    assert found["snapshot_id"] == snapshot.id
    entry = {"path": "guide/Set up.md", "title": "Set up", "url": "start/", "raw": "raw/guide/Set%20up.md"}
    assert found["documents"][1] == entry


def test_the_sitemap_lists_pages_but_no_redirects(site):
    urls = {entry[0].text for entry in ElementTree.parse(site / "sitemap.xml").getroot()}
    assert {"https://example.org/handbook/", "https://example.org/handbook/start/"} <= urls
    assert "https://example.org/handbook/guide/set-up/" not in urls


def test_without_the_sites_url_there_is_no_sitemap_and_links_are_relative(tmp_path):
    write_site(snapshot_of(note("a.md")), tmp_path)
    assert not (tmp_path / "sitemap.xml").exists()
    assert "- [a](raw/a.md)" in (tmp_path / "llms.txt").read_text("utf-8")
    assert "Source: [a.md](raw/a.md)" in (tmp_path / "llms-full.txt").read_text("utf-8")


def test_the_sites_url_stays_one_link_whatever_it_holds():
    snapshot = snapshot_of(note("a.md"), url="https://example.org/手册)/")
    html = MarkdownIt().render(llms_index(snapshot, plan_urls(snapshot.manifest)))
    assert BeautifulSoup(html, "html.parser").a["href"] == "https://example.org/%E6%89%8B%E5%86%8C%29/raw/a.md"


@pytest.mark.parametrize("title", ["__init__", "a_b & c", "&amp; &#35;", "~~a~~", "Dial #", HOSTILE])
def test_a_title_reads_as_itself_in_the_llms_files(title):
    snapshot = snapshot_of(note("a.md", title=title))
    for export, selector in ((llms_index, "li a"), (lambda *given: llms_full(*given).decode(), "hr ~ h1")):
        html = MarkdownIt().enable("strikethrough").render(export(snapshot, plan_urls(snapshot.manifest)))
        assert BeautifulSoup(html, "html.parser").select_one(selector).get_text() == title


def test_notes_that_share_a_footnote_label_keep_their_own_footnotes_in_llms_full():
    code = "`[^1]` \\[^1]\n\n```\n[^1]: sample\n```"
    snapshot = snapshot_of(*(note(f"{n}.md", markdown=f"{n}[^1] {code}\n\n[^1]: of {n}\n") for n in "abc"))
    text = llms_full(snapshot, plan_urls(snapshot.manifest)).decode()
    for name, label in (("a", "1"), ("b", "1-2"), ("c", "1-3")):
        assert f"{name}[^{label}] {code}\n\n[^{label}]: of {name}\n" in text

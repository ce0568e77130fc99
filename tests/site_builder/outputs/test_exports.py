import json
from xml.etree import ElementTree

import yaml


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
    assert "\n## guide\n\n- [Set up](raw/guide/Set%20up.md): How to begin\n" in text


def test_llms_full_has_current_notes_with_links_from_the_root(site):
    text = (site / "llms-full.txt").read_text("utf-8")
    assert "# Set up\n\n![](raw/files/a%20%281%29.svg)" in text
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

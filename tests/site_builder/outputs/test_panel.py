"""Properties on the site and in its exports, from a real build."""

import json
from datetime import date

import frontmatter
import pytest
from bs4 import BeautifulSoup

from tests.site_builder.outputs.snapshots import HOSTILE
from tests.workspaces import commit, make_workspace, pressmark

EMMA = f"""---
title: Emma
author: "[[Austen]]"
rating: 4.5
code: 007
read: true
began: 2024-03-01
ended: 2024-04-02T18:30
genres: [Satire, "[[Secret plan|Romance]]"]
shop: https://example.org/a_(b)
cover: "[[cover.png]]"
place: {{town: Highbury}}
lent:
tags: [book]
updated: 2024-05-01
related: "[[Austen]]"
odd: '{HOSTILE}'
---
"""
NOTES = {
    "Emma.md": EMMA,
    "Austen.md": "---\nborn: 1775\ntags: [person]\n---\n# Jane Austen\n\nA #novelist.",
    "Secret plan.md": "",
    "cover.png": b"\x89PNG\r\n\x1a\n",
}


def built(root, listed):
    make_workspace(root, NOTES, {"documents": ["Emma.md", "Austen.md"]}, config=f"site.properties = {listed}")
    done = pressmark(root, "build")
    assert done.returncode == 0, done.stderr
    return root


def page(root, path):
    documents = json.loads((root / "site/snapshot.json").read_text())["documents"]
    url = next(document["url"] for document in documents if document["path"] == path)
    return BeautifulSoup((root / "site" / url / "index.html").read_text(), "html.parser")


def rows(soup):
    return {row.dt.text: row.dd for row in soup.select(".note-properties dl > div")}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return built(tmp_path_factory.mktemp("panel"), '["*"]')


def test_each_value_is_shown_as_its_type_and_stays_text(root):
    shown = rows(page(root, "Emma.md"))
    assert list(shown)[:4] == ["title", "author", "rating", "code"]
    assert {"checked", "disabled"} <= shown["read"].input.attrs.keys()
    assert (shown["ended"].time["datetime"], shown["ended"].text) == ("2024-04-02T18:30", "2024-04-02 18:30")
    assert [item.text for item in shown["genres"].select("span")] == ["Satire", "Romance"]
    assert (shown["lent"].contents, shown["odd"].text, shown["odd"].img) == ([], HOSTILE, None)


def test_links_lead_to_pages_files_and_tags_but_not_out_of_the_audience(root):
    links = {name: value.a["href"] for name, value in rows(page(root, "Emma.md")).items() if value.a}
    assert links.pop("shop") == "https://example.org/a_(b)"
    assert list(links) == ["author", "cover", "tags", "related"]
    assert [href for href in links.values() if not (root / "site" / href.removeprefix("../")).exists()] == []
    assert [link.text for link in page(root, "Austen.md").select(".backlinks a")] == ["Emma"]


def test_the_panel_follows_the_title_and_the_foot_does_not_repeat_it(root):
    emma, austen = page(root, "Emma.md"), page(root, "Austen.md")
    assert [soup.select_one(":is(h1, div:has(> h1)) + .note-properties") is not None for soup in (emma, austen)] == [
        True,
        True,
    ]
    assert emma.select(".site-after :is(.site-tags, .site-properties, .related)") == []
    assert [tag.text for tag in austen.select(".site-tags a")] == ["#novelist"]


def test_exports_have_typed_values_and_links_to_follow(root):
    values = frontmatter.load(root / "site/raw/Emma.md").metadata
    expected = {"rating": 4.5, "code": "007", "read": True, "began": date(2024, 3, 1), "lent": None, "odd": HOSTILE}
    expected |= {"author": "[Austen](Austen.md)", "genres": ["Satire", "Romance"], "place": {"town": "Highbury"}}
    assert {name: values[name] for name in expected} == expected
    everything = (root / "site/llms-full.txt").read_text()
    assert "\n- author: [Austen](raw/Austen.md)\n- rating: 4.5\n" in everything
    assert "(https://example.org/a_%28b%29)" in everything
    assert r"\<img" in everything


@pytest.mark.slow
def test_only_listed_properties_are_shown_and_an_edit_of_one_reaches_every_output(tmp_path):
    root = built(tmp_path, '["Rating", "born"]')
    exposed = json.loads(pressmark(root, "exposure", "--json").stdout)["properties"]
    assert [(use["name"], use["count"]) for use in exposed] == [("born", 1), ("rating", 1)]
    commit(root, {"content/Emma.md": EMMA.replace("4.5", "superb\nborn: 1815")})
    assert pressmark(root, "exposure", "--since", "HEAD~").stdout == "property    born  (shown on 1 page)\n"
    pressmark(root, "build")
    shown = {name: value.text for name, value in rows(page(root, "Emma.md")).items()}
    assert shown == {"rating": "superb", "born": "1815"}
    assert "rating: superb" in (root / "site/raw/Emma.md").read_text()
    assert "rating: superb" in pressmark(root, "search", "superb").stdout
    assert "\nrating: superb\n" in pressmark(root, "read", "Emma").stdout

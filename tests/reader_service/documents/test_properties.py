"""Properties in the reader, the API and the preview, and pages that change without an edit."""

import frontmatter
import pytest
from bs4 import BeautifulSoup

from site_builder.links.properties import Panel
from tests.reader_service.documents.reading import NOTHING, found, read
from tests.reader_service.drafts.writing import save
from tests.reader_service.services import API, serving
from tests.workspaces import make_workspace

EMMA = (
    '---\nauthor: "[[Austen]]"\nrating: 9\n读者: 张伟\nsequel: "[[Later]]"\ncitation: Murray\n'
    "publish: true\ncssclasses: [widepage]\npermalink: matchmaker\nfinished: true\n---\n"
)
NOTES = {
    "Emma.md": EMMA,
    "Austen.md": "---\nborn: Steventon\n---\n# Jane\n\nA novelist.",
}
SHELF = {"Shelf.md": "```dataview\nTABLE rating WHERE rating\n```"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("properties"), NOTES, NOTHING)) as running:
        running.ada = running.user("ada", "read", "write", "publish")
        yield running


def soup(client, url):
    return BeautifulSoup(client.get(url).text, "html.parser")


def test_the_reader_shows_every_property_with_links_that_stay_in_the_snapshot(service):
    page = soup(service.ada, f"/workspace/docs/Emma.md?snapshot={service.snapshot_id}")
    assert [name.text for name in page.select(".note-properties dt")][:3] == ["author", "rating", "读者"]
    links = [link["href"] for link in page.select(".note-properties a")]
    assert links == [f"/workspace/docs/Austen.md?snapshot={service.snapshot_id}"]
    assert soup(service.ada, links[0]).select_one("article > h1 + .note-properties dd").text == "Steventon"


def test_agents_get_typed_values_with_citations(service):
    client = service.ada
    values = read(client, "read", path="Emma.md")["properties"]
    assert values["author"] == f"[Austen](/workspace/docs/Austen.md?snapshot={service.snapshot_id})"
    assert (values["rating"], values["finished"]) == (9, True)
    assert read(client, "document", path="Emma.md")["properties"] == values
    assert read(client, "read", path="Austen.md", anchor="Jane")["properties"] == {}
    plain = frontmatter.loads(client.get("/workspace/docs/Emma.md?view=markdown").text)
    assert (plain["author"], plain["note.citation"]) == (values["author"], "Murray")
    assert plain["citation"].startswith("/workspace/docs/Emma.md?snapshot=")


def test_values_are_searched_but_bookkeeping_is_not(service):
    client = service.ada
    [hit] = read(client, "search", q="steventon")["items"]
    assert (hit["path"], hit["snippet"]) == ("Austen.md", "born: <mark>Steventon</mark>")
    assert found(client, "search", q="张伟") == ["Emma.md"]
    assert [found(client, "search", q=word) for word in ("publish", "true", "widepage", "matchmaker")] == [[]] * 4


def test_the_preview_has_the_panel_beside_the_body(service):
    draft = {"path": "New.md", "markdown": '---\nby: "[[Austen]]"\n---\nText'}
    page = service.ada.post(f"{API}/preview", json=draft).json()
    assert page["html"].strip() == "<p>Text</p>"
    assert BeautifulSoup(page["panel"], "html.parser").a["href"] == "/workspace/docs/Austen.md"


def test_a_snapshot_without_panels_shows_its_texts_and_an_upgrade_is_no_change(tmp_path, monkeypatch):
    monkeypatch.setattr("site_builder.pipeline.documents.panel_of", lambda *_: Panel((), (), ()))
    with serving(make_workspace(tmp_path, NOTES, NOTHING)) as service:
        client, old = service.user("ada", "read"), service.snapshot_id
        monkeypatch.undo()
        # A new type stands for another release: both make every document anew.
        service.publish({"content/.obsidian/types.json": {"types": {"unused": "text"}}})
        page = soup(client, f"/workspace/docs/Emma.md?snapshot={old}")
        assert (page.select_one(".note-properties dd").text, page.select(".note-properties a")) == ("Austen", [])
        assert soup(client, "/workspace/docs/Emma.md").select(".note-properties a")
        assert found(client, "search", q="steventon", snapshot=old) == ["Austen.md"]
        assert found(client, "changes", since=old) == []


@pytest.mark.slow
def test_a_page_that_changes_without_an_edit_is_noticed(tmp_path):
    with serving(make_workspace(tmp_path, NOTES | SHELF, NOTHING)) as service:
        client, first = service.user("ada", "read", "write", "publish"), service.snapshot_id
        second = service.publish({"content/Later.md": "---\nrating: 3\n---\n"})
        changes = {item["path"]: item["change"] for item in read(client, "changes", since=first)["items"]}
        assert changes == {"Emma.md": "changed", "Later.md": "added", "Shelf.md": "changed"}
        for path in ("Emma.md", "Shelf.md"):
            compared = read(client, "differences", path=path, since=first)
            added = [line for hunk in compared["shown"] for line in hunk["lines"] if line["kind"] == "added"]
            assert compared["hunks"] == []
            assert "Later.md" in "".join(span["text"] for line in added for span in line["spans"])
        assert [version["refreshed_in"] for version in read(client, "versions", path="Shelf.md")["items"]] == [second]
        link = soup(client, "/workspace/docs/Shelf.md?view=versions").select_one(".listing-links a")["href"]
        assert "Later" in soup(client, link).select_one(".differences").text

        saved = save(client, "Later.md", "Unrated").json()
        drafts = [{"path": "Later.md", "draft_revision": saved["draft_revision"]}]
        assert client.post(f"{API}/publish/plan", json={"drafts": drafts}).json()["also_changes"] == ["Shelf.md"]

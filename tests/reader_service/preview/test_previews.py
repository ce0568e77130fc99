from html import unescape
from re import findall
from uuid import uuid4

import pytest

from tests.reader_service.services import API, serving
from tests.workspaces import make_workspace

PNG = b"\x89PNG\r\n\x1a\n"
PAGE = (
    "# Page\n\n[[team/Inside#Part]] ![[Inside]] ![[shown.png]] #tag\n\n## More\n\n> [!note]\n> Text[^1]\n\n[^1]: Note\n"
)
NOTES = {
    "team/Page.md": PAGE,
    "team/Inside.md": "## Part\n\nInside",
    "team/Pointer.md": "---\ntype: pointer\nsource: ../../README.md\n---\nAbove",
    "open/Open.md": "Open",
    "walrus/Unlisted.md": "walrus ![[unseen.png]]",
    "walrus/unseen.png": PNG + b"walrus",
    "shown.png": PNG,
    "../README.md": "Published source",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    public, internal = {"documents": ["open/*.md"]}, {"documents": ["team/*.md"], "sources": ["README.md"]}
    with serving(make_workspace(tmp_path_factory.mktemp("preview"), NOTES, public, internal, "")) as running:
        yield running


@pytest.fixture(scope="module")
def writer(service):
    return service.user("writer", "read", "write")


def preview(client, path, markdown, **more):
    answer = client.post(f"{API}/preview", json={"path": path, "markdown": markdown, **more})
    assert answer.status_code == 200, answer.text
    return answer.json()


def faults(page):
    return [(found["code"], found["line"]) for found in page["diagnostics"]]


def pictures(page):
    return list(map(unescape, findall(r'<img src="([^"]*)"', page["html"])))


def test_a_preview_is_the_page_that_readers_get(writer):
    page, published = preview(writer, "team/Page.md", PAGE), writer.get(f"{API}/document?path=team/Page.md").json()
    assert page["html"] == published["html"]
    assert (page["title"], page["toc"], page["public"], faults(page)) == ("Page", published["toc"], False, [])
    assert [writer.get(url).content for url in pictures(page)] == [PNG]


def test_a_page_that_would_be_public_is_told_which_links_the_public_cannot_follow(writer):
    page = preview(writer, "open/New.md", "---\ntitle: New\n---\n[[Open]]\n[[Inside]]\n[[Nowhere]]")
    assert (page["public"], faults(page)) == (True, [("broken_link", 5), ("broken_link", 6)])
    page = preview(writer, "open/New.md", "---\npublish: false\n---\n[[Inside]]")
    assert (page["public"], faults(page)) == (False, [])


def test_faults_are_diagnostics_and_not_refusals(writer):
    page = preview(writer, "team/New.md", "---\ntitle: [\n---\nBody")
    assert (faults(page), page["html"].strip()) == ([("frontmatter", 2)], "<p>Body</p>")
    assert faults(preview(writer, "team/New.md", "\n![[New]]")) == [("embed_cycle", 2)]


@pytest.mark.parametrize(
    "markdown",
    ["![[Unlisted]] [[Unlisted]] ![[unseen.png]]", "---\ntype: pointer\nsource: ../walrus/Unlisted.md\n---\n"],
)
def test_nothing_outside_the_internal_audience_is_shown_or_named(writer, markdown):
    page = preview(writer, "team/New.md", markdown)
    assert "walrus" not in str(page)
    assert pictures(page) == []


def test_the_markdown_of_a_pointer_page_is_that_of_its_source(writer):
    page = preview(writer, "team/Pointer.md", "Typed [[Nowhere]]")
    assert "Above" in page["html"]
    assert "Published source" not in page["html"]
    assert page["diagnostics"][0]["path"] == "README.md"


def test_an_upload_shows_to_its_author_and_once_submitted_to_a_publisher(service, writer):
    publisher, path = service.user("publisher", "read", "write", "publish"), "team/Picture.md"
    embed = f"![[{writer.post(f'{API}/upload?name=a.png', content=PNG + b'new').json()['path']}]]"
    assert [writer.get(url).content for url in pictures(preview(writer, path, embed))] == [PNG + b"new"]
    assert pictures(preview(publisher, path, embed)) == []

    author = service.accounts.named("writer").id
    asked = {"path": path, "markdown": embed}
    writer.put(f"{API}/draft", json=asked | {"operation_id": str(uuid4()), "source_sha256": None, "draft_revision": 0})
    assert publisher.post(f"{API}/preview", json=asked | {"user": author}).status_code == 404
    writer.post(f"{API}/draft/submit", json={"operation_id": str(uuid4()), "path": path, "draft_revision": 1})
    page = preview(publisher, path, embed, user=author)
    assert [publisher.get(url).content for url in pictures(page)] == [PNG + b"new"]


def test_a_preview_follows_a_publish_and_does_not_wait_for_the_lock(service, writer):
    service.publish({"content/team/Later.md": "Came later"})
    with service.workspace.locked():
        assert "Came later" in preview(writer, "team/New.md", "![[Later]]")["html"]


def test_a_path_outside_the_vault_is_refused(writer):
    assert writer.post(f"{API}/preview", json={"path": "../README.md", "markdown": ""}).json()["code"] == "invalid"

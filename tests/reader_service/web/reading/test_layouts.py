"""A page that was read before is answered from memory. It must still be this visitor's, and of this moment."""

import pytest
from bs4 import BeautifulSoup
from markupsafe import Markup

from reader_service.database.connection import DATABASE_FILE
from reader_service.web.reading.contents import Contents
from reader_service.web.rendering import Page
from site_builder.outputs.surroundings import Surroundings
from tests.workspaces import pressmark

pytestmark = pytest.mark.slow

PAGE = "/workspace/docs/a.md"


def test_each_visitor_gets_a_cached_page_with_their_own_name_token_and_language(serve):
    service = serve({"a.md": "A"})
    clients = {name: service.user(name, "read") for name in ("ann", "bob")}
    for name, language in [("ann", "en"), ("bob", "en"), ("ann", "zh")] * 2:
        page = BeautifulSoup(clients[name].get(PAGE, headers={"Accept-Language": language}).text, "html.parser")
        assert (page.select_one(".menu-items strong").text, page.html["lang"]) == (name, language)
        assert page.select_one("[name=csrf-token]")["content"] == clients[name].headers["X-CSRF-Token"]


def test_pages_that_share_a_layout_keep_their_own_title_folder_and_switch(serve):
    service = serve({"a.md": "A", "R&D/b.md": "---\ntitle: <b> & 中文\n---\nB"})
    ann = service.user("ann", "read", "write")
    ann.get(PAGE)
    first, again = (ann.get("/workspace/docs/R%26D/b.md").text for _ in range(2))
    page = BeautifulSoup(again, "html.parser")
    assert first == again and "<title>&lt;b&gt; &amp; 中文 - " in again
    assert page.select_one("[data-change=create]")["data-folder"] == "R&D"
    assert page.select_one(".history-switch")["href"] == "/workspace/docs/R%26D/b.md?history=true"


def test_a_cached_page_follows_a_publish_and_a_change_of_grants_at_once(serve):
    service = serve({"a.md": "before"})
    ann = service.user("ann", "read", "write")
    assert all("data-change" in ann.get(PAGE).text for _ in range(2))
    service.publish({"content/a.md": "afterwards"})
    assert all("afterwards" in ann.get(PAGE).text for _ in range(2))
    assert pressmark(service.root, "user", "revoke", "ann", "write").returncode == 0
    assert all("data-change" not in ann.get(PAGE).text for _ in range(2))
    assert pressmark(service.root, "user", "revoke", "ann", "read").returncode == 0
    assert ann.get(PAGE).status_code == 403


@pytest.mark.one_database
def test_a_cached_page_is_not_given_without_the_database(serve):
    service = serve({"a.md": "A"})
    ann, file = service.user("ann", "read"), service.workspace.state / DATABASE_FILE
    assert [ann.get(PAGE).status_code for _ in range(2)] == [200, 200]
    file.rename(file.with_name("away"))
    assert ann.get(PAGE).status_code == 503


def page_with_sidebar(notes):
    tree = Markup("".join(f'<li class="md-nav__item"><a href="/notes/{n}.md">Note {n}</a></li>' for n in notes))
    return Page("A", Markup("A"), Surroundings(tree=tree))


def test_a_long_sidebar_like_another_takes_little_room_in_the_cache():
    contents, pages = Contents(), [page_with_sidebar(range(start, start + 300)) for start in (0, 1)]
    first, second = (contents.of(page, "", "/") for page in pages)
    tree = pages[1].surroundings.tree
    assert len(first) > len(tree) > 5 * len(second)
    assert b"".join(second.slots["tree"]).decode() == tree


def test_a_sidebar_follows_a_new_title(serve):
    service = serve({"a.md": "A", "b.md": "# Before"})
    ann = service.user("ann", "read")

    def sidebar(language):
        page = BeautifulSoup(ann.get(PAGE, headers={"Accept-Language": language}).text, "html.parser")
        return [link.text for link in page.select(".md-nav--primary a.md-nav__link")]

    assert "Before" in sidebar("en")
    service.publish({"content/b.md": "# Afterwards"})
    assert "Afterwards" in sidebar("en") and "Before" not in sidebar("zh")

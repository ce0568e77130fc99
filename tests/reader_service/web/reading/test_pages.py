from urllib.parse import parse_qs, quote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.reader_service.web.vault import DOCS, ODD_NAMES, PLAN


def read(client, url, status=200, /, **params):
    answer = client.get(url, params=params or None)
    assert answer.status_code == status, answer.text
    assert answer.headers["cache-control"] == "private, no-store"
    return BeautifulSoup(answer.text, "html.parser")


def texts(page, selector):
    return [element.get_text(" ", strip=True) for element in page.select(selector)]


def follow(service, page, selector):
    return read(service.ada, page.select_one(selector)["href"])


def test_a_page_shows_the_body_and_the_facts_about_it(service):
    page = read(service.ada, PLAN)
    assert page.select_one("article.note-body").text.startswith("We launch on Thursday.")
    assert texts(page, ".badge") == ["plan", "active", "Internal"]
    assert texts(page, ".md-sidebar--secondary a") == ["Steps", "风险"]
    assert texts(page, ".related a") == texts(page, ".backlinks a") == ["Welcome"]
    assert texts(page, ".site-properties dd")[:2] == ["2026-03-01", "content/team/Launch plan.md"]
    assert page.select_one("a.cite")["href"] == f"{service.url}{PLAN}?snapshot={service.snapshot_id}"
    assert texts(read(service.ada, f"{DOCS}/Home.md"), ".badge, h1") == ["Public", "Welcome"]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_opens_with_or_without_its_extension(service, name):
    for path in (name, name.removesuffix(".md")):
        assert texts(read(service.ada, f"{DOCS}/{quote(path)}"), "article") == [f"Odd note {ODD_NAMES.index(name)}."]
    download = read(service.ada, f"{DOCS}/{quote(name)}", view="raw").select_one("[download]")["href"]
    assert service.ada.get(download).text.startswith("Odd note")


def test_titles_and_sources_are_text_and_never_markup(service):
    page = read(service.ada, f"{DOCS}/team/Styled.md", view="raw")
    assert texts(page, "h1") == texts(page, ".md-nav [aria-current]") == ["a <b> & c"]
    assert '<span style="color: red">' in page.select_one("pre.source").text


@pytest.mark.parametrize(
    ("url", "attributes", "elements"), [(DOCS, False, False), (PLAN, True, False), (f"{DOCS}/team/Figures", True, True)]
)
def test_inline_styles_are_allowed_only_where_they_are_needed(service, url, attributes, elements):
    policy = service.ada.get(url).headers["content-security-policy"]
    assert "script-src 'self';" in policy
    assert ("style-src-attr" in policy, "style-src-elem" in policy) == (attributes, elements)


@pytest.mark.parametrize(
    "query", [{"type": "plan"}, {"status": "Active"}, {"tag": "work"}, {"q": "thursday"}, {"q": "", "tag": "work"}]
)
def test_the_catalogue_filters_and_searches_without_a_script(service, query):
    assert texts(read(service.ada, DOCS, **query), ".listing-title") == ["Launch plan"]


def test_the_catalogue_says_when_nothing_matches(service):
    assert texts(read(service.ada, DOCS, q="thursday", type="memo"), ".panel h2") == ["No document matches"]


def test_the_pages_of_the_catalogue_keep_the_filter_and_miss_nothing(service):
    page, titles = read(service.ada, DOCS, folder="log"), []
    while page.select_one(".pager [rel=next]"):
        titles += texts(page, ".listing-title")
        page = follow(service, page, ".pager [rel=next]")
    assert titles + texts(page, ".listing-title") == [f"Day {number}" for number in range(1, 131)]


def test_a_page_holds_a_bounded_part_of_the_tree_and_of_its_backlinks(service):
    assert len(read(service.ada, f"{DOCS}/log/Day 70.md").select(".md-nav--primary a")) < 60
    home = read(service.ada, f"{DOCS}/Home.md")
    assert len(home.select(".backlinks a")) == 51
    assert "131 documents" in follow(service, home, ".backlinks .plain-link").text


@pytest.mark.parametrize("url", [DOCS, PLAN, f"{PLAN}?view=raw", f"{PLAN}?view=versions", f"{DOCS}?q=tuesday"])
def test_every_link_and_form_of_an_old_page_stays_in_its_snapshot(service, url):
    read(service.ada, url)
    page = read(service.ada, f"{url}{'&' if '?' in url else '?'}snapshot={service.first}")
    assert "snapshot=" not in page.select_one(".old-snapshot").extract().a["href"]
    for own in ("tokens", "password"):  # They belong to no snapshot.
        page.select_one(f".menu-items [href='/workspace/{own}']").extract()
    urls = [element[name] for name in ("href", "data-source") for element in page.body.select(f"[{name}]")]
    named = {tuple(parse_qs(urlsplit(url).query).get("snapshot", ())) for url in urls if not url.startswith("#")}
    assert named == {(service.first,)}
    assert {form.select_one("[name=snapshot]")["value"] for form in page.select("form")} == {service.first}


def test_a_deleted_note_stays_readable_in_its_snapshot(service):
    read(service.ada, f"{DOCS}/team/Gone.md", 404)
    page = read(service.ada, f"{DOCS}/team/Gone.md", snapshot=service.first)
    assert page.select_one(".old-snapshot a")["href"] == DOCS


def test_versions_lead_to_the_old_text_and_to_what_changed(service):
    versions = read(service.ada, PLAN, view="versions")
    assert "Tuesday" in follow(service, versions, ".versions li:last-child .listing-title").article.text
    for row in ("first", "last"):
        changes = follow(service, versions, f".versions li:{row}-child .plain-link")
        assert (texts(changes, "del"), texts(changes, "ins")) == (["Tuesday"], ["Thursday"])


def test_a_superseded_document_shows_only_in_history_mode(service):
    refusal = read(service.ada, f"{DOCS}/team/Old rule.md", 404)
    assert "paper" not in refusal.text
    assert "laptop" in follow(service, refusal, ".panel-actions a").text
    page = follow(service, refusal, ".panel-actions a:last-child")
    assert texts(page, ".site-banner.superseded a") == ["New rule"]
    listed = read(service.ada, DOCS, folder="team")
    assert "Old rule" not in listed.text
    assert "Old rule" in texts(follow(service, listed, ".history-switch"), ".listing-title")


@pytest.mark.slow
def test_the_page_of_a_superseded_document_names_its_successor_by_title(serve):
    service = serve({"old.md": "---\nstatus: superseded\nsuperseded_by: '[[new]]'\n---\n", "new.md": "# Travel rules"})
    page = read(service.user("ada", "read"), f"{DOCS}/old.md", 404)
    assert texts(page, ".panel-actions .primary")[0].endswith("Travel rules")


@pytest.mark.parametrize(
    ("fault", "status", "title"),
    [(OSError, 503, "The documents are not available"), (KeyError, 500, "Something went wrong")],
)
def test_a_fault_gives_a_page_that_offers_a_retry_and_hides_the_cause(service, monkeypatch, fault, status, title):
    def fail(*_):
        raise fault("/srv/private")

    monkeypatch.setattr("reader_service.web.reading.layouts.Layouts.respond", fail)
    page = read(service.ada, PLAN, status)
    assert texts(page, "h1") == [title]
    assert "/srv/private" not in str(page)
    monkeypatch.undo()
    assert "Thursday" in follow(service, page, ".panel-actions a").text


@pytest.mark.slow
def test_a_page_that_was_read_is_withdrawn_all_the_same(serve):
    service = serve({"Kept.md": "Kept.", "Secret.md": "Hush."}, public={"documents": []})
    ada, first = service.user("ada", "read"), service.snapshot_id
    assert "Secret" in read(ada, f"{DOCS}/Kept.md", snapshot=first).text
    read(ada, f"{DOCS}/Secret.md", snapshot=first)
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["Secret.md"]}
    service.publish({"manifests/internal-documents.json": manifest})
    assert "Secret" not in read(ada, f"{DOCS}/Kept.md", snapshot=first).text
    read(ada, f"{DOCS}/Secret.md", 404, snapshot=first)


def test_without_the_grant_a_page_names_no_document(service):
    page = read(service.guest, f"{DOCS}/Home.md", 403)
    assert page.select_one(".panel [data-sign-out]")
    assert "Welcome" not in str(page)


@pytest.mark.parametrize(
    ("url", "status"),
    [("/nowhere", 404), (f"{PLAN}?snapshot=x", 404), (f"{PLAN}?view=x", 422), (f"{DOCS}?page=0", 422)],
)
def test_an_error_page_gives_the_request_id(service, url, status):
    answer = service.ada.get(url)
    assert answer.status_code == status
    assert f"<code>{answer.headers['x-request-id']}</code>" in answer.text


def test_static_files_are_open_and_cached_only_under_their_fingerprint(service):
    anonymous = service.client()
    url = read(anonymous, "/login").select_one("[rel=stylesheet]")["href"]
    assert "immutable" in anonymous.get(url).headers["cache-control"]
    assert anonymous.get("/static/older/note.css").headers["cache-control"] == "private, no-store"
    assert anonymous.get(url.replace("material.css", "routes.py")).status_code == 404

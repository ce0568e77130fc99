"""The site in Chromium, served under a sub-path. Every test also fails on a console error or an outside request."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import pytest
from playwright.sync_api import expect

from site_builder.outputs.note_style import MERMAID
from site_builder.outputs.search import parts
from tests.site_builder.outputs.pagefind_files import varied_notes
from tests.site_builder.outputs.snapshots import note, snapshot_of, write_site

PHONE = {"width": 390, "height": 800}
SECTION = "start/#%E5%AE%89%E8%A3%85"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def root(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/handbook/"
        server.shutdown()


@pytest.fixture
def page(browser, root):
    faults = []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=root, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.route(lambda url: not url.startswith(root), block)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda failure: faults.append(failure))
        yield page
    assert faults == []


def search(page, query):
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill(query)
    return page.locator(".search-results li > a:first-child strong")


@pytest.mark.parametrize(
    "query", ["Docker", "部署", "使用Docker部署", "插件", "剪贴板", "剪贴", "Quickstart", "set up"]
)
def test_search_finds_english_chinese_titles_and_aliases_on_an_english_site(page, query):
    page.goto("log/day-1/")
    expect(search(page, query).first).to_have_text("Set up")
    assert page.locator("html").get_attribute("lang") == "en"


@pytest.mark.parametrize("query", ["reduce", "reduces", "reducing", "box"])
def test_search_finds_other_forms_of_an_english_word_on_a_site_with_chinese(page, query):
    page.goto("./")
    expect(search(page, query)).to_have_text(["Sums"])


@pytest.mark.parametrize(
    ("query", "excerpt"), [("reduced", "^We reduced"), ("Quickstart", "^First"), ("Welcome", "go")]
)
def test_an_excerpt_leaves_out_the_title_and_aliases(page, query, excerpt):
    page.goto("./")
    expect(search(page, query)).to_have_count(1)
    expect(page.locator(".search-results p").first).to_have_text(re.compile(excerpt))


def test_a_property_is_found_and_leads_to_the_top_of_its_page(page, root):
    page.goto("./")
    expect(search(page, "owner")).to_have_text(["Set up"])
    expect(page.locator(".search-results p")).to_have_text(re.compile("^owner: Ops, No"))
    expect(page.locator(".search-results a")).to_have_attribute("href", f"{root}start/")


def test_boxed_and_cancelled_maths_is_drawn(page):
    page.goto("sums/")
    expect(page.locator("menclose").first).to_have_css("border-top-width", "1px")
    stroke = page.locator(".menclose-updiagonalstrike")
    expect(stroke).to_have_css("background-image", re.compile("linear-gradient"))
    assert stroke.bounding_box() == pytest.approx(page.locator("menclose").last.bounding_box(), abs=1)


def test_a_search_result_leads_to_its_section_by_keyboard(page, root):
    page.goto("./")
    expect(search(page, "docker")).to_have_count(1)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(root + SECTION)


def test_search_leaves_out_superseded_notes_and_shows_more_on_request(page):
    page.goto("./")
    search(page, "zeppelin")
    expect(page.get_by_role("status")).to_contain_text("No matching documents")
    results = search(page, "routine")
    expect(results).to_have_count(8)
    page.get_by_role("button", name="Show more").click()
    expect(results).to_have_count(16)


def test_search_shows_markup_in_a_note_as_text(page):
    page.goto("./")
    expect(search(page, "onerror")).to_contain_text("<img src=x")
    expect(page.locator(".search-results img")).to_have_count(0)


def test_a_redirect_keeps_the_fragment(page, root):
    page.goto("guide/set-up/#安装")
    expect(page).to_have_url(root + SECTION)


def test_the_404_page_works_at_any_depth(page, site, root):
    page.route("**/no/such/page", lambda route: route.fulfill(path=site / "404.html"))
    page.goto("no/such/page")
    page.locator("article a").click()
    expect(page).to_have_url(root)


def test_the_script_completes_a_large_navigation(page, served):
    write_site(snapshot_of(note("index.md"), *(note(f"a/log/Day {n}.md") for n in range(130))), served)
    page.goto(f"{served.name}/")
    page.get_by_role("button", name="a", exact=True).press("Enter")
    page.get_by_role("button", name="log").click()
    page.locator(".md-nav").get_by_role("link", name="Day 70").click()
    expect(page.locator(".md-nav [aria-current]")).to_have_text("Day 70")
    expect(page.locator(".md-nav [aria-current]")).to_be_in_viewport()
    days = page.locator(".md-nav a", has_text="Day")
    days.last.evaluate("link => link.scrollIntoView({ block: 'center' })")
    expect(days).to_have_text([f"Day {n}" for n in range(130)])


def test_colours_follow_the_system_until_the_reader_chooses(page):
    page.emulate_media(color_scheme="dark")
    page.goto("./")
    expect(page.locator("body")).to_have_css("background-color", "rgb(30, 33, 41)")
    page.locator(".site-theme").click()
    page.goto("start/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_code_can_be_copied_and_headings_linked_without_added_text(page):
    page.goto("start/")
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".copied")).to_have_count(1)
    assert page.evaluate("navigator.clipboard.readText()") == "make all"
    expect(page.locator("h2:has(a[href='#first'])")).to_have_text("First")


def test_a_phone_reaches_outline_navigation_and_search_without_scrolling_sideways(page, root):
    page.set_viewport_size(PHONE)
    page.goto("start/")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_role("button", name="Navigation").click()
    page.get_by_role("button", name="Set up").click()
    page.locator(".md-nav--primary").get_by_role("link", name="安装").click()
    expect(page).to_have_url(root + SECTION)
    expect(page.locator(".md-nav--primary")).to_be_hidden()
    page.get_by_role("button", name="Navigation").click()
    for panel in ("Table of contents", "guide"):
        page.locator(".md-nav--primary .md-nav__title", has_text=panel).click()
    page.locator(".md-nav--primary").get_by_role("link", name="Welcome").click()
    expect(page).to_have_url(root)
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("searchbox")).to_be_focused()


@pytest.mark.skipif(not MERMAID.is_file(), reason="Installed without Node.js")
def test_a_diagram_is_drawn_and_a_faulty_one_keeps_its_source(page):
    with page.expect_console_message(lambda message: "Diagram not drawn" in message.text):
        page.goto("chart/")
    expect(page.locator("article svg")).to_have_count(1)
    expect(page.locator("pre.diagram:visible")).to_have_text("?!")


@pytest.fixture
def served(site):
    with TemporaryDirectory(dir=site) as folder:
        yield Path(folder)


def test_an_index_that_was_joined_from_parts_answers_as_the_whole_does(page, served, monkeypatch):
    snapshot = snapshot_of(*varied_notes(300, chinese=True))
    write_site(snapshot, served / "whole")
    monkeypatch.setattr(parts, "_MOST_CHARACTERS", 100_000)
    monkeypatch.setattr(parts, "_MOST_UNSPACED_CHARACTERS", 20_000)
    write_site(snapshot, served / "joined")
    words = [document.title.split()[0] for document in snapshot.manifest.documents]
    # Not "café": on a page that also has "cafè", Pagefind's score depends on which it met first in the site.
    queries = ["every", "résumé", "cafe", "docker", "部署", "привіт", "snake", *words[::20]]
    ask = """async (queries) => {
        const { find } = await import(new URL("assets/search-engine.js", location));
        const described = async (result) => [(await result.data()).raw_url, result.score.toFixed(2)];
        const answer = async (query) => Object.fromEntries(await Promise.all((await find(query)).map(described)));
        return Promise.all(queries.map(answer));
    }"""
    answers = {}
    for name in ("whole", "joined"):
        page.goto(f"/handbook/{served.name}/{name}/")
        answers[name] = page.evaluate(ask, queries)
    assert all(answers["whole"])
    assert answers["joined"] == answers["whole"]

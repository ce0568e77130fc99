import re

import pytest
from playwright.sync_api import expect

from site_builder.outputs.note_style import MERMAID
from tests.reader_service.services import PASSWORD, serving
from tests.reader_service.web.vault import DOCS, PLAN
from tests.workspaces import make_workspace

RISKS = "#%E9%A3%8E%E9%99%A9"


@pytest.fixture
def context(browser, service):
    """Fails the test on any console error, which a violation of the content policy is too."""
    context = browser.new_context(base_url=service.url, locale="en", viewport={"width": 1400, "height": 800})
    context.errors = []
    context.on("console", lambda message: message.type == "error" and context.errors.append(message.text))
    context.on("weberror", lambda failure: context.errors.append(str(failure.error)))
    yield context
    context.close()
    assert context.errors == []


def sign_in(page, url, password=PASSWORD):
    if url:
        page.goto(url)
    page.fill("[name=username]", "ada")
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.click("[type=submit]")
    return page


@pytest.fixture
def page(context):
    return sign_in(context.new_page(), PLAN)


def test_a_citation_survives_a_mistyped_password_even_without_scripts(browser, service):
    cited = f"{service.url}{PLAN}?snapshot={service.first}{RISKS}"
    with browser.new_context(java_script_enabled=False) as context:
        page = sign_in(sign_in(context.new_page(), cited, "mistyped"), None)
        assert page.url == cited
        expect(page.locator("article h2", has_text="风险")).to_be_in_viewport()


def test_maths_and_authors_styles_are_shown(page):
    page.goto(f"{DOCS}/team/Styled.md")
    expect(page.locator("article span")).to_have_css("color", "rgb(255, 0, 0)")
    page.goto(f"{DOCS}/team/Figures.md")
    expect(page.locator("article math")).to_be_visible()


@pytest.mark.skipif(not MERMAID.is_file(), reason="Installed without Mermaid")
def test_a_diagram_is_drawn(page):
    page.goto(f"{DOCS}/team/Figures.md")
    expect(page.locator(".diagram-figure svg")).to_be_visible(timeout=60_000)


def test_search_works_by_keyboard_and_leads_to_the_section(page):
    page.keyboard.press("/")
    page.keyboard.insert_text("供应商")
    expect(page.locator(".search-results mark").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(PLAN + RISKS)
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("article mark")).to_have_text(["供应商"])


def test_a_tab_that_stays_open_searches_what_is_published_now(browser, tmp_path):
    with serving(make_workspace(tmp_path, {"A.md": "Apples"})) as service, browser.new_context() as context:
        service.user("ada", "read")
        page = sign_in(context.new_page(), f"{service.url}{DOCS}/A.md")
        service.publish({"content/A.md": "Pears", "content/B.md": "Bananas and pears", "content/C.md": "Bananas"})
        page.keyboard.press("/")
        page.keyboard.insert_text("apples bananas -pears")
        expect(page.locator(".search-results strong")).to_have_text(["C"])


def test_search_says_when_it_is_waiting_finds_nothing_or_fails(page, context):
    held, status = [], page.locator(".search-status")
    page.route("**/search?*q=slow*", lambda route: held.append(route))
    page.route("**/search?*q=broken*", lambda route: route.fulfill(body="not JSON"))
    page.keyboard.press("Control+k")
    for query, message in (("slow", "Searching"), ("qqqqzzzz", "No document"), ("broken", "failed")):
        with page.expect_request(f"**/search?*q={query}*"):
            page.fill("dialog [name=q]", query)
        expect(status).to_contain_text(message)


def test_search_waits_for_an_input_method_to_finish(page, context):
    page.keyboard.press("/")
    keyboard = context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "feng", "selectionStart": 4, "selectionEnd": 4})
    expect(page.locator(".search-status")).to_contain_text("Type to search")
    keyboard.send("Input.insertText", {"text": "风险"})
    expect(page.locator(".search-results strong")).to_have_text(["Launch plan"])


def test_the_page_and_each_heading_copy_their_citation(page, context, service):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    cited = f"{service.url}{PLAN}?snapshot={service.snapshot_id}"
    for selector, expected in (("a.cite", cited), ("h2:has-text('风险') .cite-heading", cited + RISKS)):
        page.click(selector)
        expect(page.locator(".toast")).to_have_text("Citation copied")
        assert page.evaluate("navigator.clipboard.readText()") == expected


def test_searching_from_an_old_snapshot_stays_in_it(page, service):
    page.goto(f"{DOCS}/Home.md?snapshot={service.first}")
    page.click(".site-search")
    page.keyboard.type("tuesday")
    page.click(".search-results a:has-text('Launch plan')")
    expect(page.locator("article")).to_contain_text("Tuesday")
    page.click(".old-snapshot a")
    expect(page.locator("article")).to_contain_text("Thursday")


def test_the_tree_fetches_what_the_page_left_out(page):
    days = page.locator(".md-nav a", has_text=re.compile(r"^Day "))
    page.get_by_role("button", name="log").click()
    expect(days).to_have_count(50)
    page.goto(f"{DOCS}/log/Day 70.md")
    for end, count in ((days.first, 94), (days.last, 130)):
        end.evaluate("link => link.scrollIntoView({ block: 'center' })")
        expect(days).to_have_count(count)
    expect(days).to_have_text([f"Day {number}" for number in range(1, 131)])


def test_a_phone_gets_a_drawer_and_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for url in (DOCS, f"{PLAN}?view=raw", f"{PLAN}?view=differences", PLAN):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(page.locator(".md-nav--primary")).to_be_hidden()
    page.get_by_role("button", name="Navigation").click()
    page.click(".md-nav__title:has-text('team')")
    page.click(".md-nav a:has-text('Welcome')")
    expect(page.locator("h1")).to_have_text("Welcome")


def test_the_language_switch_is_remembered(page):
    page.click("[data-language=zh]")
    expect(page.locator("a.cite")).to_have_text("复制引用")
    page.goto(DOCS)
    expect(page.locator("h1")).to_have_text("文档")


def test_after_sign_out_neither_back_nor_another_tab_shows_a_document(page, context):
    other = context.new_page()
    other.goto(PLAN)
    page.goto(f"{DOCS}/Home.md")
    page.click(".menu summary")
    page.click("[data-sign-out]")
    page.wait_for_url("/login")
    page.go_back()
    for tab in (page, other):
        expect(tab.locator("[name=password]")).to_be_visible()
        assert "Thursday" not in tab.content()


def test_a_page_that_the_browser_kept_is_hidden_until_the_sign_in_is_confirmed(page, context):
    def transition(name):
        page.evaluate("name => dispatchEvent(new PageTransitionEvent(name, { persisted: true }))", name)

    transition("pagehide")
    expect(page.locator("article")).to_be_hidden()
    transition("pageshow")
    expect(page.locator("article")).to_be_visible()
    transition("pagehide")
    context.clear_cookies()
    transition("pageshow")
    expect(page.locator("[name=password]")).to_be_visible()
    assert "401" in context.errors.pop()

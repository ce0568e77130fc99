"""The site in Chromium, served under a sub-path. Every test also fails on a console error or an outside request."""

import re

import pytest
from playwright.sync_api import expect

from site_builder.outputs.note_style import MERMAID
from tests.site_builder.outputs.snapshots import note, snapshot_of, write_site

PHONE = {"width": 390, "height": 800}
SECTION = "start/#%E5%AE%89%E8%A3%85"


def test_boxed_and_cancelled_maths_is_drawn(page):
    page.goto("sums/")
    expect(page.locator("menclose").first).to_have_css("border-top-width", "1px")
    stroke = page.locator(".menclose-updiagonalstrike")
    expect(stroke).to_have_css("background-image", re.compile("linear-gradient"))
    assert stroke.bounding_box() == pytest.approx(page.locator("menclose").last.bounding_box(), abs=1)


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

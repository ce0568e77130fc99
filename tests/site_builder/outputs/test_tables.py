"""Sorting and column widths, in Chromium."""

from functools import partial
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.site_builder.outputs.conftest import QuietHandler
from tests.site_builder.outputs.snapshots import note, snapshot_of, write_site
from tests.site_builder.outputs.test_browser import PHONE

EMPTY = '<td><span class="query-empty">-</span></td>'
COLUMNS = {
    "Name": [f"<td>{name}</td>" for name in ("Part 10", "éclair", "part 9", "Zoo")],
    "Score": [*(f'<td class="query-number">{number}</td>' for number in ("1.5", "-3", "1.25")), EMPTY],
    "Seen": [
        '<td><time datetime="2026-03-01T00:30:00+08:00">March 1</time></td>',
        "<td></td>",
        '<td><time datetime="2025-12-24">December 24</time></td>',
        '<td><time datetime="2026-03-01">March 1</time></td>',
    ],
    "Length": [f'<td><time datetime="PT{seconds}S">long</time></td>' for seconds in (7200, 90, -5, 90)],
    "Done": [EMPTY, *(f'<td><input type="checkbox" disabled{state}></td>' for state in (" checked", "", " checked"))],
}
RESULTS = (
    f'<div class="query"><table class="query-table"><thead><tr>{"".join(f"<th>{name}</th>" for name in COLUMNS)}</tr>'
    f"</thead><tbody>{''.join(f'<tr id=r{n}>' + ''.join(c[n] for c in COLUMNS.values()) for n in range(4))}</tbody>"
    "<tfoot><tr><td>Sum</td></tr></tfoot></table></div>"
)
WIDE = (
    f"<table><tr><td>1</td>{'<td>这是一段用来说明表格宽度的较长文字</td>' * 4}<td>a few short words</td></tr></table>"
)
GROUP = (
    '<p class="query-group">Group</p><table class="query-table">'
    '<thead><tr><th>A</th><th class="query-number">B</th></tr></thead>'
    "<tbody><tr><td>{}</td><td>{}</td></tr></tbody></table>"
)
GROUPS = f'<div class="query">{GROUP.format("x", "a few words")}{GROUP.format("a rather long book title", "y")}</div>'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    wide = f"{WIDE}<details><summary>More</summary>{WIDE}</details>"
    notes = note("results.md", RESULTS), note("wide.md", wide), note("groups.md", GROUPS), note("plain.md")
    write_site(snapshot_of(*notes), folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(browser, root):
    faults = []
    with browser.new_context(base_url=root, viewport=PHONE, has_touch=True) as context:
        context.on("weberror", lambda failure: faults.append(failure.error))
        yield context.new_page()
    assert faults == []


def order(page):
    return "".join(page.locator("tbody tr").evaluate_all("rows => rows.map((row) => row.id[1])"))


def test_each_kind_of_column_sorts_with_empty_cells_last_and_a_third_press_restores_the_order(page):
    page.goto("results/")
    expected = {"Name": "1203 3021", "Score": "1203 0213", "Seen": "2301 0321", "Length": "2130 0132"}
    for name, orders in (expected | {"Done": "2130 1320"}).items():
        header = page.get_by_role("columnheader", name=name)
        presses = (header.click, header.tap, partial(header.get_by_role("button").press, "Enter"))
        for press, rows, state in zip(
            presses, [*orders.split(), "0123"], ("ascending", "descending", None), strict=True
        ):
            press()
            assert (name, order(page), header.get_attribute("aria-sort")) == (name, rows, state)


def test_one_column_is_sorted_at_a_time(page):
    page.goto("results/")
    for name in ("Name", "Seen"):
        page.get_by_role("button", name=name).press("Space")
    expect(page.locator("[aria-sort]")).to_have_text(["Seen"])


def test_a_wide_table_scrolls_inside_the_page_and_keeps_its_columns_readable(page):
    page.goto("wide/")
    page.locator("article summary").click()
    expect(page.locator(".table-fitted")).to_have_count(2)
    for table in page.locator("table").all():
        number, *texts = table.locator("td").evaluate_all("cells => cells.map((cell) => cell.offsetWidth)")
        assert number < 50 and min(texts) > 120
        assert table.evaluate("table => table.scrollWidth > table.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.locator("table button").count() == 0


@pytest.mark.parametrize("width", [PHONE["width"], 1280])
def test_the_columns_of_groups_line_up(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("groups/")
    expect(page.locator(".table-fitted")).to_have_count(2)
    first, second = (cell.bounding_box()["x"] for cell in page.locator("td + td").all())
    assert abs(first - second) <= 1
    expect(page.locator("th.query-number").first).to_have_css("text-align", "end")


def test_a_page_without_a_table_does_not_load_the_script(page):
    page.goto("plain/")
    assert page.locator("script[src$='tables.js']").count() == 0

"""What needs a script, in Chromium: on the site, in the reader and in the editor's preview."""

import re
from functools import partial
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from site_builder.outputs.note_style import ASSETS, BUNDLES
from tests.reader_service.services import serving
from tests.reader_service.web.reading.test_browser import sign_in
from tests.servers import give_up
from tests.site_builder.drawings.files import canvas, card, drawing, element
from tests.site_builder.outputs.conftest import QuietHandler
from tests.site_builder.outputs.test_browser import PHONE
from tests.workspaces import make_workspace, pressmark

SUM = "+".join("abcdefghijklmnopqrstuvwxyz")
NOTES = {
    "Plain.md": "Go to [[Target#Later]] or [[Hush|there]].\n\n" + "Filler.\n\n" * 60,
    "Target.md": "Earlier text.\n\n## Later\n\nLater text with $\\ce{H2O}$.",
    "Hush.md": "[[Target]]",
    "Maths.md": (
        "$\\def\\twice#1{#1#1}\\def\\pi{PI}$ $\\twice{\\pi}$ $\\Large\\pi \\href{javascript:alert(1)}{x}$ "
        f"$\\ce{{A ->[x] B}}$ $\\Large\\frac$\n\n![[Other]]\n\n${SUM}$ $\\Large {SUM}$\n\n"
        f"$$\\Large {SUM} \\tag{{1}}$$\n\n"
        '<div style="width:900px">wide</div>'
    ),
    "Other.md": "$\\Large\\pi$",
    "Figures.md": (
        "![[Plan.canvas]]\n\n![[Pump.excalidraw]]\n\n"
        "```mermaid\ngraph LR\nTarget --> Hush --> Cccccccccc --> Dddddddddd\nclass Target,Hush internal-link\n```"
    ),
    "Plan.canvas": canvas(
        card("1", text="First"),
        card("2", "file", x=600, file="Other.md"),
        edges=[{"fromNode": "1", "toNode": "2", "label": "then"}],
    ),
    "Pump.excalidraw.md": drawing(
        element("r", "rectangle", width=1500), element("t", "text", text="Impeller [[Other]]")
    ),
}
EVERY = {"documents": ["*.md", "*.canvas"]}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    if not (BUNDLES / "maths.js").is_file():
        give_up("Pressmark was installed without Node.js.")
    root = make_workspace(tmp_path_factory.mktemp("figures"), NOTES, EVERY | {"exclude": ["Hush.md"]}, EVERY)
    assert pressmark(root, "build").returncode == 0
    return root


@pytest.fixture(scope="module")
def site(workspace):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=workspace)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(scope="module")
def reader(workspace):
    with serving(workspace) as service:
        service.user("ada", "read", "write")
        yield service.url


@pytest.fixture
def page(browser):
    """Fails the test on any console error, which a violation of the content policy is too."""
    faults = []
    with browser.new_context(locale="en", viewport={"width": 1400, "height": 800}) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda failure: faults.append(failure))
        yield page
    assert faults == []


@pytest.fixture
def visit(request, page):
    """Opens a note in the place that the test names."""
    place = getattr(request, "param", "site")
    if place == "site":
        return lambda name: page.goto(f"{request.getfixturevalue('site')}{name.lower()}/")
    base = f"{request.getfixturevalue('reader')}/workspace/{'docs' if place == 'reader' else 'edit'}"
    return lambda name: sign_in(page, f"{base}/{name}.md")


everywhere = pytest.mark.parametrize("visit", ["site", "reader", "editor"], indirect=True)
for_readers = pytest.mark.parametrize("visit", ["site", "reader"], indirect=True)


def scripts(page):
    urls = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    return {url.rpartition("/")[2] for url in urls if url.endswith((".js", ".json"))}


@everywhere
def test_mathjax_draws_with_each_notes_own_macros_and_no_script_address(page, visit):
    visit("Maths")
    expect(page.locator("article .math-drawn svg").first).to_be_visible()
    expect(page.locator("article .math-tex")).to_have_count(0)
    expect(page.locator("article .math-drawn math").first).to_have_text("PIPI")
    expect(page.locator("article .embed math")).to_have_text("π")
    expect(page.locator("article .math-error")).to_have_text("\\Large\\frac")
    assert not page.locator("article [href^=javascript]").count()


@everywhere
def test_figures_are_drawn_and_a_diagrams_node_links(page, visit):
    visit("Figures")
    expect(page.locator("article .canvas[data-mode=board] .canvas-label")).to_be_visible()
    first, second = (page.locator("article .canvas-card").nth(n).bounding_box() for n in (0, 1))
    assert first["y"] == second["y"]
    assert second["x"] > first["x"] + 2 * first["width"]
    expect(page.locator("article .drawing svg g path").first).to_be_attached()
    expect(page.locator("article .diagram-figure svg a").first).to_have_attribute("href", re.compile("target", re.I))


def test_a_canvas_moves_by_mouse_and_keyboard(page, visit):
    visit("Plan.canvas")
    card, frame = page.locator(".canvas-frame .canvas-card").first, page.locator(".canvas-frame")
    expect(card).to_be_visible()
    page.get_by_label("Fit to view").first.click()
    before, corner = card.bounding_box(), frame.bounding_box()
    page.mouse.move(corner["x"] + 10, corner["y"] + 10)
    page.mouse.down()
    page.mouse.move(corner["x"] + 60, corner["y"] + 10)
    page.mouse.up()
    assert card.bounding_box()["x"] == pytest.approx(before["x"] + 50)
    frame.press("+")
    assert card.bounding_box()["width"] > before["width"] * 1.3
    frame.press("0")
    assert card.bounding_box() == pytest.approx(before)


@pytest.mark.parametrize("name", ["Maths", "Figures"])
def test_nothing_widens_a_phones_page(page, visit, name):
    page.set_viewport_size(PHONE)
    visit(name)
    expect(page.locator(".math-tex, pre.diagram:visible")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_on_a_phone_a_canvas_is_a_list_and_each_figure_can_be_enlarged(page, visit):
    page.set_viewport_size(PHONE)
    visit("Figures")
    expect(page.locator(".canvas[data-mode=list] .canvas-edge")).to_have_text("then → Other")
    openers = {
        ".canvas-board": ".canvas-switch",
        ".drawing": ".drawing > button",
        ".diagram-figure": ".diagram-figure > button",
    }
    for figure, opener in openers.items():
        page.click(opener)
        expect(page.locator(f"dialog[open] {figure}")).to_be_attached()
        page.keyboard.press("Escape")
        expect(page.locator(f"article {figure}")).to_be_visible()


def test_a_drawings_words_are_searched(page, visit):
    visit("Plain")
    page.keyboard.press("/")
    page.fill("dialog[open] input", "impeller")
    expect(page.locator("dialog[open] a[href*=pump]").first).to_be_visible()


@for_readers
def test_a_plain_page_loads_the_preview_and_the_graph_only_when_they_are_wanted(page, visit):
    visit("Plain")
    page.wait_for_load_state("networkidle")
    before = scripts(page)
    assert before.isdisjoint({"previews.js", "graph.js", "graph.json", "figures.js", "maths.js", "mermaid.min.js"})
    assert (ASSETS / "previews.js").stat().st_size + (ASSETS / "note.js").stat().st_size < 15_000

    link, preview = page.locator("article a").first, page.locator(".note-preview")
    link.hover()
    expect(preview).to_contain_text("Later text")
    expect(preview).not_to_contain_text("Earlier")
    expect(preview.locator(".math-drawn")).to_be_visible()
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()
    page.keyboard.press("Shift")
    link.focus()
    expect(preview).to_be_visible()
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()

    assert "graph.js" not in scripts(page)
    page.locator(".site-graph").scroll_into_view_if_needed()
    expect(page.locator(".site-graph [aria-busy=false] canvas")).to_be_visible()


@for_readers
def test_the_whole_graph_finds_a_page_and_leads_to_it(page, visit):
    visit("Plain")
    page.get_by_role("button", name="Graph").click()
    expect(page.locator("dialog[open] [aria-busy=false] canvas")).to_be_visible()
    page.get_by_label("Find a page").fill("targ")
    page.mouse.click(700, 400)
    expect(page).to_have_url(re.compile("/target", re.I))

import pytest
from playwright.sync_api import expect

from tests.reader_service.shares.office import SHARES, office
from tests.reader_service.web.dashboard.team import DOCS, PATIENCE_MS, press


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with office(tmp_path_factory.mktemp("office")) as service:
        yield service


@pytest.fixture
def visit(browser, service):
    contexts, errors = [], []

    def open_page(user, url, **options):
        contexts.append(context := browser.new_context(base_url=service.url, **options))
        context.set_default_timeout(PATIENCE_MS)
        context.add_cookies([{"name": n, "value": v, "url": service.url} for n, v in user.cookies.items()])
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def test_a_publisher_sees_the_page_shares_it_and_takes_it_back(service, visit):
    page = visit(service.bob, f"{DOCS}/Offer.md", permissions=["clipboard-read", "clipboard-write"])
    press(page, "Share")
    dialog = page.get_by_role("dialog")
    expect(dialog.frame_locator("iframe").locator("article")).to_contain_text("Thirty days net.", timeout=PATIENCE_MS)
    expect(dialog.get_by_role("listitem")).to_have_text(["Conditions", "Ann Lee", "Roadmap"])
    expect(dialog.locator(".share-warning")).to_be_hidden()
    assert service.bob.get(SHARES).json()["items"] == []
    press(dialog, "Make link")
    press(dialog, "Copy and close")
    expect(page.locator(".toast")).to_have_text("Link copied", timeout=PATIENCE_MS)

    shared = visit(service.outsider, page.evaluate("navigator.clipboard.readText()"))
    expect(shared.locator(".diagram-figure svg").first).to_be_visible(timeout=PATIENCE_MS)
    shared.wait_for_function("() => document.querySelector('article img').naturalWidth > 0")

    page.goto("/workspace/shares")
    expect(page.locator(".desk-list > li")).to_contain_text(["Valid until"])
    press(page, "Revoke")
    press(page.get_by_role("dialog"), "Revoke")
    expect(page.get_by_text("No share links")).to_be_visible(timeout=PATIENCE_MS)
    shared.reload()
    expect(shared.get_by_role("heading")).to_have_text("This link does not work")


def test_a_second_try_after_a_lost_answer_makes_no_second_link(service, visit):
    page = visit(service.ann, f"{DOCS}/Report.md", locale="zh", viewport={"width": 390, "height": 800})
    page.route(f"**{SHARES}", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "分享")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("分享页面没有的属性：margin。", timeout=PATIENCE_MS)
    dialog.get_by_role("checkbox").check()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    press(dialog, "创建链接")
    expect(dialog.get_by_role("alert")).to_contain_text("没有响应", timeout=PATIENCE_MS)
    press(dialog, "创建链接")
    expect(dialog.get_by_role("textbox")).to_be_visible(timeout=PATIENCE_MS)
    assert [link["follow"] for link in service.ann.get(SHARES).json()["items"]] == [True]

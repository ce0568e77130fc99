import pytest
from playwright.sync_api import expect

from tests.reader_service.web.dashboard.team import DOCS, PATIENCE_MS, dialog, press


@pytest.fixture
def ada(team):
    return team.service.user("ada", "read", "publish", "admin")


def rows(page):
    return page.locator(".desk-list > li")


def test_an_admin_gives_a_vendor_one_folder_and_takes_it_back(team, ada, visit):
    vera = team.service.user("vera", "guest", groups=["vendors"])
    page = visit(ada, "/workspace/areas")
    form, review = page.locator("#__area"), page.locator("#__area-review")
    press(page, "New area")
    form.get_by_label("Name", exact=True).fill("<b>Vendors</b>")
    form.get_by_label("team Folder").check()
    form.get_by_label("vendors vera").first.check()
    press(form, "See what changes")
    expect(review).to_contain_text("You are shutting yourself out")
    expect(review).to_contain_text("kept out until you let guests in: vera")
    press(review, "Back")
    form.get_by_label("All members").check()
    form.get_by_label("Let in the guests").check()
    press(form, "See what changes")
    expect(review.locator("dl")).to_have_text("Can now readvera")
    expect(review.locator("li")).to_have_count(3)
    review.get_by_label("I agree that more people").check()
    press(review, "Save and publish")
    expect(rows(page)).to_contain_text(["<b>Vendors</b>"], timeout=PATIENCE_MS)
    expect(dialog(page)).to_have_count(0)
    assert vera.get(f"{DOCS}/team/Plan.md").status_code == 200

    press(page, "Remove")
    expect(review.locator("dl")).to_have_text("Can no longer readvera")
    review.get_by_label("I agree that these notes leave").check()
    press(review, "Save and publish")
    expect(rows(page)).to_have_count(0, timeout=PATIENCE_MS)
    assert vera.get(f"{DOCS}/team/Plan.md").status_code == 404


def test_on_a_phone_in_chinese_a_refusal_and_a_conflict_keep_what_was_typed(team, ada, visit):
    page = visit(ada, "/workspace/areas", locale="zh")
    page.set_viewport_size({"width": 390, "height": 800})
    form, review = page.locator("#__area"), page.locator("#__area-review")
    press(page, "新建区域")
    form.get_by_label("名称").fill("决策")
    form.get_by_label("查找文件夹").fill("decision/*.md")
    form.get_by_label("其他可阅读的群组").fill("董事会")
    press(form, "查看变化")
    expect(form.get_by_role("alert")).to_contain_text("“decision/*.md”没有匹配到")
    form.get_by_label("decision/*.md 匹配规则").uncheck()
    form.get_by_label("decisions 文件夹").check()

    other = {"name": "Team", "documents": ["team/**"], "read": ["team"]}
    team.service.publish({"manifests/access.json": {"version": 1, "areas": [other]}})
    press(form, "查看变化")
    expect(form.get_by_role("alert")).to_contain_text("期间有人修改了区域")
    assert form.evaluate("form => form.scrollWidth <= form.clientWidth")
    press(form, "查看变化")
    review.get_by_label("我明白").check()
    press(review, "保存并发布")
    expect(rows(page)).to_contain_text(["Team", "董事会"], timeout=PATIENCE_MS)
    expect(rows(page).last).to_contain_text("董事会 还没有成员")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert all("status of 4" in error for error in visit.errors)
    visit.errors.clear()


def test_a_long_form_says_that_it_goes_on_and_the_review_warns_of_queries(team, ada, visit):
    team.service.publish({"content/team/Choices.md": '```dataview\nTABLE cost FROM "decisions"\n```\n'})
    team.service.publish({"content/decisions/Buy.md": "---\ncost: 5\n---\n"})
    page = visit(ada, "/workspace/areas")
    page.set_viewport_size({"width": 390, "height": 640})
    form, review = page.locator("#__area"), page.locator("#__area-review")
    press(page, "New area")
    expect(form.get_by_label("team Folder")).to_be_visible(timeout=PATIENCE_MS)
    more, last = form.get_by_role("button", name="More below"), form.get_by_role("radio").last
    expect(more).to_be_in_viewport()
    expect(last).not_to_be_in_viewport()
    # Locator.click would first scroll the form to its end, where the button hides.
    box = more.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(last).to_be_in_viewport()
    expect(more).to_be_hidden()
    form.get_by_label("Name", exact=True).fill("Vendors")
    form.get_by_label("team Folder").check()
    form.get_by_label("Another group that reads").fill("vendors")
    form.get_by_label("Let in the guests").check()
    press(form, "See what changes")
    expect(review).to_contain_text("may lose rows, for members too, in: team/Choices.md.", timeout=PATIENCE_MS)
    expect(review).to_contain_text("do not see these properties: cost.")

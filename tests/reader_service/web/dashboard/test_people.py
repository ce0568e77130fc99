import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from reader_service.identity.accounts import add_user
from tests.reader_service.identity.people import NEW_PASSWORD, serving_areas
from tests.reader_service.services import PASSWORD, serving
from tests.reader_service.web.dashboard.team import PATIENCE_MS, dialog, press

PAGE = "/workspace/people"
NOBODY = SimpleNamespace(cookies={})


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with serving_areas(tmp_path_factory.mktemp("people") / "ws") as service:
        yield SimpleNamespace(service=service, admin=service.user("root", "admin"))


def row(page, name):
    return page.locator(".people-list > li").filter(has=page.get_by_text(name, exact=True))


def choose(page, name, action):
    row(page, name).locator("summary").click()
    press(row(page, name), action)


def set_password(page, button):
    page.get_by_label("New password,").fill(NEW_PASSWORD)
    page.get_by_label("New password again").fill(NEW_PASSWORD)
    press(page, button)


def test_an_admin_invites_a_vendor_gives_them_a_folder_and_takes_it_back(team, visit):
    page = visit(team.admin, PAGE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Invite")
    dialog(page).get_by_label("Name to sign in with").fill("Vera")
    dialog(page).get_by_role("radio", name=re.compile("^Guest")).check()
    expect(dialog(page).get_by_label("Publish")).to_be_disabled()
    expect(dialog(page).get_by_role("checkbox", name="hr Opens nothing for a guest")).to_be_visible()
    dialog(page).get_by_role("checkbox", name="vendors Opens Suppliers").check()
    dialog(page).get_by_label("Other groups").fill("HR, vendros")
    expect(dialog(page).get_by_role("status")).to_contain_text("No area names vendros, so")
    dialog(page).get_by_label("Other groups").clear()
    expect(dialog(page).locator("[data-unnamed]")).to_be_empty()
    press(dialog(page), "Make the link")
    expect(dialog(page).get_by_role("button")).to_have_text(["Close", "Copy and close"], timeout=PATIENCE_MS)
    press(dialog(page), "Copy and close")
    expect(row(page, "Vera")).to_contain_text(re.compile(r"Invited\s*Guest.*Areas\s*Suppliers", re.DOTALL))
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.partition("#")[2] not in page.content()

    vendor = visit(NOBODY, link)
    expect(vendor.get_by_label("Your name")).to_have_value("Vera")
    set_password(vendor, "Set password and sign in")
    expect(vendor.get_by_role("link", name="Brief").last).to_be_visible(timeout=PATIENCE_MS)

    press(row(page, "Vera"), "Edit access")
    dialog(page).get_by_role("checkbox", name="vendors").uncheck()
    press(dialog(page), "Save")
    expect(row(page, "Vera")).to_contain_text("only public pages", timeout=PATIENCE_MS)
    assert vendor.request.get("/workspace/docs/Vendors/Brief.md").status == 404
    choose(page, "Vera", "Disable")
    press(dialog(page), "Disable")
    expect(row(page, "Vera")).to_contain_text("Disabled", timeout=PATIENCE_MS)

    vendor.goto(link)
    expect(vendor.get_by_role("alert")).to_contain_text("was used")
    assert "404" in visit.errors.pop()


def test_saving_from_an_old_page_gives_back_nothing_that_was_taken_meanwhile(team, visit):
    accounts = team.service.accounts
    accounts.add("bob", PASSWORD, ["read", "publish"], groups=["hr", "old"])
    page = visit(team.admin, PAGE)
    accounts.update("bob", ["read"], "bob@example.org", ["old"])
    press(row(page, "bob"), "Edit access")
    dialog(page).get_by_label("Write drafts").check()
    dialog(page).get_by_role("checkbox", name="old").uncheck()
    dialog(page).get_by_label("Other groups").fill("New")
    press(dialog(page), "Save")
    expect(page.locator(".toast")).to_have_text("Saved", timeout=PATIENCE_MS)
    bob = accounts.named("bob")
    assert (bob.grants, bob.groups, bob.email) == (("read", "write"), ("new",), "bob@example.org")


def test_on_a_phone_in_chinese_a_refusal_says_its_cause(team, visit):
    team.service.accounts.add("长" * 64, PASSWORD, ["read"], f"{'a' * 80}@example.org", ["组" * 64, "hr"])
    page = visit(team.admin, PAGE, locale="zh-CN")
    page.set_viewport_size({"width": 390, "height": 800})
    choose(page, "root", "停用")
    press(dialog(page), "停用")
    expect(dialog(page).get_by_role("alert")).to_contain_text("root 是最后一位管理员")
    press(dialog(page), "取消")
    press(page, "邀请")
    dialog(page).get_by_label("登录用户名").fill("小王")
    dialog(page).get_by_label("其他群组").fill("财务，<b>")
    press(dialog(page), "生成链接")
    expect(dialog(page).get_by_role("alert")).to_contain_text("“<b>”不能用作群组名")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert ["422" in visit.errors.pop() for _ in range(2)] == [True, True]


def test_someone_changes_their_password_from_the_account_menu(team, visit):
    page = visit(team.service.user("ann", "read"), "/workspace/docs")
    page.get_by_label("Account").click()
    page.get_by_role("link", name="Change password").click()
    page.get_by_label("Current password").fill("not that one")
    set_password(page, "Change password")
    expect(page.get_by_role("alert")).to_have_text("The current password is wrong.")
    assert "422" in visit.errors.pop()
    page.get_by_label("Current password").fill(PASSWORD)
    press(page, "Change password")
    expect(page.get_by_text("Your password is changed.")).to_be_visible()


def test_a_thousand_users_are_paged_and_searched_before_anything_is_published(root):
    def names(**query):
        return re.findall(r'listing-title">(.*?)<', admin.get(PAGE, params=query).text)

    with serving(root, publish=False) as service:
        admin = service.user("admin", "admin")
        with service.database.write() as connection:
            for n in range(999):
                add_user(connection, f"u{n:03}", None, ["read" if n else "guest"], "", ["财务"] * (n == 7))
        assert (len(names()), names(page=2)[0], names(page=99)[-1]) == (50, "u049", "u998")
        assert (names(q="财务"), names(q="U123"), names(kind="guests")) == (["u007"], ["u123"], ["u000"])
        assert "<i>" not in admin.get(PAGE, params={"q": '"><i>'}).text

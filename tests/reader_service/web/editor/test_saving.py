import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from reader_service.database.tables import sign_ins
from tests.reader_service.services import API, serving
from tests.reader_service.web.editor.writers import NOTES, PLAN, published, working_copy
from tests.workspaces import git, make_workspace

MORE = PLAN.replace("A middle.", "A middle. More.")
SAVES, OPERATIONS = f"**{API}/draft", "**/operations/*"


def test_a_click_under_the_text_writes_at_its_end(bo):
    pane = bo.edit("Home.md").page.locator(".editor-writing")
    pane.click(position={"x": 200, "y": pane.bounding_box()["height"] - 20})
    bo.page.keyboard.type("More.")
    bo.sees("saved")
    assert bo.draft("Home.md")["markdown"].split() == ["#", "Home", "Welcome.", "More."]


def cut(route):
    route.abort()


def lose_answer(route):
    route.fetch()
    route.abort()


def test_opening_saves_nothing_typing_saves_by_itself_and_discarding_undoes_it(bo):
    bo.edit("Plan.md").page.keyboard.press("Control+s")
    expect(bo.page.locator(".editor-preview strong")).to_have_text("step")
    assert bo.draft("Plan.md")["draft_revision"] == 0
    bo.type_after("A middle.", " More.")
    bo.sees("saved")
    assert (bo.draft("Plan.md")["markdown"], bo.copies()) == (MORE, [])
    bo.press("Discard")
    bo.press("Discard")
    bo.sees("unchanged")
    expect(bo.page.locator(".editor-preview")).not_to_contain_text("More.")
    assert bo.draft("Plan.md")["draft_revision"] == 0


@pytest.mark.parametrize(("loss", "sent"), [(lose_answer, 1), (cut, 2)])
def test_a_save_without_an_answer_is_looked_up_and_done_once(bo, provoked, loss, sent):
    provoked += ["ERR_FAILED", "404"]
    ids = []
    bo.page.on("request", lambda request: request.method == "PUT" and ids.append(request.post_data_json))
    bo.edit("Plan.md").page.route(SAVES, loss, times=1)
    bo.page.route(OPERATIONS, cut)
    bo.type_after("A middle.", "!")
    bo.sees("unknown")
    bo.page.unroute(OPERATIONS)
    bo.sees("saved")
    assert ids == ids[:1] * sent
    assert bo.draft("Plan.md")["draft_revision"] == 1


@pytest.mark.parametrize("reloads", [False, True])
def test_a_publish_without_an_answer_is_unknown_until_its_operation_is_read(service, ada, provoked, reloads):
    provoked.append("ERR_FAILED")
    ada.edit("Plan.md").type_after("A middle.", " More.")
    ada.confirm()
    ada.page.route(f"**{API}/publish", lose_answer)
    ada.page.route(OPERATIONS, cut)
    ada.press("Publish")
    ada.sees("unknown")
    if reloads:
        ada.page.reload()
        ada.sees("unknown")
    ada.page.unroute(OPERATIONS)
    ada.sees("published")
    expect(ada.dialog.get_by_role("link", name="View the page")).to_be_visible()
    assert git(working_copy(service), "rev-list", "--count", "HEAD") == "2"


def test_text_survives_an_expired_sign_in(service, ada, provoked):
    # A request that leaves between the new cookie and the new CSRF token is refused, and made again.
    provoked += ["401", "403"]
    ada.edit("Plan.md")
    with service.database.write() as connection:
        connection.execute(update(sign_ins).values(expires_at=0))
    ada.type_after("A middle.", " More.")
    ada.sign_in_again("mistyped")
    expect(ada.dialog.get_by_role("alert")).to_have_text("The password is wrong.")
    ada.sees("unsaved")
    ada.sign_in_again()
    ada.sees("saved")
    ada.publish()
    assert published(service, "Plan.md") == MORE


def test_text_typed_while_the_server_is_down_is_saved_when_it_is_back(tmp_path, arrive, provoked):
    provoked += ["ERR_CONNECTION", "404"]
    root = make_workspace(tmp_path / "ws", NOTES)
    with serving(root) as service:
        ada = arrive(service, "ada").edit("Plan.md")
    ada.type_after("A middle.", " More.")
    expect(ada.page.locator(".editor-notices")).to_contain_text("does not answer")
    with serving(root, port=int(service.url.rpartition(":")[2])):
        ada.sees("saved")
        expect(ada.page.locator(".editor-preview")).to_contain_text("More.")
        assert ada.draft("Plan.md")["markdown"] == MORE


def test_leaving_with_unsaved_text_asks_first_and_the_text_comes_back(bo, provoked):
    provoked += ["ERR_FAILED", "404"]
    asked = []
    bo.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    bo.edit("Plan.md").page.route(SAVES, cut)
    bo.type_after("A middle.", " More.")
    bo.page.goto("/workspace/docs")
    tab = bo.other_tab().edit("Plan.md")
    tab.sees("saved")
    assert (asked, tab.draft("Plan.md")["markdown"], tab.copies()) == (["beforeunload"], MORE, [])


def test_signing_out_elsewhere_leaves_no_copy_and_hides_the_text_until_its_author_is_back(bo, provoked):
    provoked += ["ERR_FAILED", "404", "401"]
    bo.edit("Plan.md").page.route(SAVES, cut)
    bo.type_after("A middle.", " More.")
    tab = bo.other_tab().edit("Home.md")
    tab.page.on("dialog", lambda dialog: dialog.accept())
    tab.sign_out()
    tab.page.wait_for_url("**/login")
    expect(bo.surface).to_be_hidden()
    assert tab.copies() == []
    bo.page.unroute(SAVES)
    bo.sign_in_again()
    bo.sees("saved")
    assert bo.draft("Plan.md")["markdown"] == MORE

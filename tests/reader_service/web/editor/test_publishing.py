import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from reader_service.web.static import StaticFiles
from tests.reader_service.services import API
from tests.reader_service.web.editor.writers import NOTES, PICTURE, PLAN, published, working_copy
from tests.workspaces import git


def test_a_new_page_with_a_pasted_image_is_published(service, ada):
    ada.edit("team/新 page.md").page.keyboard.type("Look: ")
    ada.paste_picture()
    expect(ada.page.locator(".editor-preview img")).to_have_js_property("naturalWidth", 1)
    ada.confirm()
    expect(ada.dialog.locator(".flow-files")).to_contain_text("content/team/attachments/shot-")
    ada.dialog.get_by_label("What changed?").fill("Show the shot")
    ada.press("Publish")
    ada.dialog.get_by_role("link", name="View the page").click(timeout=30_000)
    expect(ada.page.locator("article img")).to_have_js_property("naturalWidth", 1)
    assert published(service, "team/新 page.md").startswith("Look: ![[shot-")
    assert git(working_copy(service), "log", "-1", "--format=%s") == "Show the shot"


def test_the_confirm_step_says_that_a_page_is_public_and_names_what_becomes_so(ada):
    ada.edit("Home.md").type_after("Welcome.", " ")
    ada.page.locator("input[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": PICTURE})
    expect(ada.page.locator(".editor-preview img")).to_be_visible()
    ada.confirm()
    expect(ada.dialog).to_contain_text("This page is public")
    expect(ada.dialog.locator(".flow-notice", has_text="will become public")).to_contain_text("attachments/a-")
    ada.press("Publish and make public")
    ada.sees("published")


def test_two_users_in_conflict_get_both_changes_through_the_merge(service, ada, arrive):
    bo = arrive(service, "bo").edit("Plan.md")
    ada.edit("Plan.md").type_after("Last step.", " Ada's.")
    ada.publish()
    bo.type_after("Last step.", " Bo's.")
    expect(bo.page.locator(".editor-notices")).to_contain_text("Someone has published a change")
    bo.confirm()
    expect(bo.dialog).to_contain_text("The two changes were merged")
    merged = PLAN.replace("Last step.", "Last step. Ada's. Bo's.")
    bo.press("Publish")
    bo.sees("published")
    assert published(service, "Plan.md") == merged
    bo.press("Close")
    bo.type_after("A middle.", " More.")
    bo.publish()
    assert published(service, "Plan.md") == merged.replace("A middle.", "A middle. More.")


def test_a_decision_in_force_is_superseded_with_the_text_typed_so_far(service, ada):
    ada.edit("Rule.md").type_after("Use tabs.", " Or spaces.")
    ada.press("Supersede…")
    ada.dialog.get_by_label("Path of the new decision").fill("Better rule")
    ada.press("Draft the new decision")
    expect(ada.page.locator(".editor-notices")).to_contain_text("supersedes Rule.md")
    ada.publish()
    assert "Use tabs. Or spaces." in published(service, "Better rule.md")
    assert "status: superseded" in published(service, "Rule.md")
    assert ada.context.request.get(f"{API}/drafts").json()["items"] == []


@pytest.mark.parametrize("bundle", ["not built", "not loading"])
def test_without_the_bundle_a_text_area_edits_uploads_and_publishes(service, ada, bundle, monkeypatch, provoked):
    if bundle == "not built":
        contents = {name: data for name, data in StaticFiles().contents.items() if name != "editor.js"}
        monkeypatch.setattr(StaticFiles, "contents", contents)
    else:
        provoked.append("ERR_FAILED")
        ada.page.route("**/editor.js", lambda route: route.abort())
    expect(ada.edit("Plan.md").page.locator(".editor-textarea")).to_have_value(PLAN)
    ada.type_after("A middle.", " See ")
    ada.paste_picture()
    expect(ada.page.locator(".editor-preview img")).to_be_visible()
    ada.publish()
    assert "__step__.\n\nA middle. See ![[shot-" in published(service, "Plan.md")


def test_a_broken_link_shows_as_one_types_and_stops_the_publish_at_its_line(serve, arrive):
    service = serve(NOTES, config='[links]\nbroken = "error"\n')
    ada = arrive(service, "ada", locale="zh-CN").edit("Plan.md")
    ada.type_after("A middle.", "")
    ada.page.keyboard.insert_text(" [[Nowhere]]")
    expect(ada.page.locator(".editor-problems li")).to_contain_text("第 5 行链接无效")
    ada.press("发布…")
    expect(ada.dialog.locator(".error li")).to_contain_text('"Nowhere"', timeout=30_000)
    expect(ada.dialog.get_by_role("button", name="发布")).to_have_count(0)
    ada.dialog.locator(".error li button").click()
    expect(ada.surface.locator(":focus")).to_be_visible()


def test_a_writer_submits_withdraws_and_reads_the_publishers_note(service, arrive):
    bo = arrive(service, "bo", ("read", "write")).edit("Plan.md")
    notices = bo.page.locator(".editor-notices")

    def submit():
        bo.press("Submit for review")
        bo.dialog.get_by_label("Note for the publisher").fill("Please look")
        bo.press("Submit for review")
        expect(notices).to_contain_text("waiting for review")

    bo.type_after("A middle.", " More.")
    submit()
    bo.press("Withdraw")
    expect(notices).to_be_empty()
    submit()
    publisher = service.user("ada", "read", "publish")
    [item] = publisher.get(f"{API}/reviews").json()["items"]
    assert item["review_note"] == "Please look"
    back = {"user": item["author"]["id"], "path": "Plan.md", "draft_revision": item["draft_revision"], "note": "Why?"}
    publisher.post(f"{API}/reviews/return", json=back | {"operation_id": str(uuid4())})
    bo.edit("Plan.md")
    expect(notices).to_contain_text("returned this draft: Why?")


@pytest.mark.parametrize(
    ("path", "route", "edited"), [("Plan.md", "rename", "Plan.md"), ("Rule.md", "supersede", "Next.md")]
)
def test_an_open_editor_follows_a_change_that_is_published_elsewhere(service, ada, path, route, edited):
    client = service.sign_in("ada")
    change = {"operation_id": str(uuid4()), "path": path, "new_path": "Next.md", "draft_revision": 0}
    revision = client.post(f"{API}/draft/{route}", json=change).json()["draft_revision"]
    ada.edit(edited).sees("saved")
    drafts = [{"path": edited, "draft_revision": revision}]
    client.post(f"{API}/publish", json={"operation_id": str(uuid4()), "drafts": drafts}).raise_for_status()
    ada.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ada.page.wait_for_url("**/workspace/edit/Next.md")
    ada.sees("unchanged" if route == "rename" else "published")


def test_the_editor_says_what_a_draft_is_and_which_file_a_pointer_page_edits(serve, arrive):
    notes = NOTES | {"Tour.md": "---\ntype: pointer\nsource: ../TOUR.md\n---\n", "../TOUR.md": "A tour.\n"}
    nothing, everything = {"documents": []}, {"documents": ["**/*.md"], "sources": ["TOUR.md"]}
    service = serve(notes, public=nothing, internal=everything)
    ada = arrive(service, "ada").edit("Tour.md")
    expect(ada.page.locator(".editor")).to_contain_text("This page shows the file TOUR.md")
    deletion = {"operation_id": str(uuid4()), "path": "Plan.md", "draft_revision": 0}
    service.sign_in("ada").post(f"{API}/draft/delete", json=deletion)
    notices = ada.edit("Plan.md").page.locator(".editor-notices")
    expect(notices).to_contain_text("deletes the page")
    ada.press("Keep the page")
    expect(notices).to_be_empty()
    assert ada.draft("Plan.md")["action"] == "edit"


@pytest.fixture
def partial_plans(monkeypatch, provoked):
    """As a replica makes them."""
    monkeypatch.setattr("reader_service.publishing.from_drafts.dry_run.find_copy", lambda _: None)
    provoked.append("409")


def test_a_partial_plan_promises_nothing_and_the_publish_asks_before_it_exposes(partial_plans, serve, arrive):
    ada = arrive(serve(NOTES | {"open/a.md": "A"}, public={"documents": ["open/*.md"]}), "ada")
    ada.edit("open/new.md").page.keyboard.type("News.")
    ada.confirm()
    expect(ada.dialog).to_contain_text("checked when this is published")
    expect(ada.dialog).not_to_contain_text("only the team")
    ada.press("Publish")
    expect(ada.dialog.locator(".flow-notice", has_text="will become public")).to_contain_text("new.md", timeout=30_000)
    ada.press("Publish and make public")
    ada.sees("published")


def test_a_conflict_that_a_partial_plan_missed_is_merged_after_the_publish_finds_it(partial_plans, service, ada):
    ada.edit("Plan.md").type_after("Last step.", " Ada's.")
    ada.confirm()
    service.publish({"content/Plan.md": PLAN.replace("First", "Opening")})
    ada.press("Publish")
    expect(ada.dialog).to_contain_text("The two changes were merged", timeout=30_000)
    ada.press("Publish")
    ada.sees("published")
    assert published(service, "Plan.md") == PLAN.replace("First", "Opening").replace("Last step.", "Last step. Ada's.")


def test_a_plan_that_is_refused_says_why_and_is_not_asked_for_again(serve, arrive, provoked):
    service = serve(NOTES, public={"documents": []}, internal={"documents": list(NOTES)})
    provoked.append("409")
    (working_copy(service) / "content/Taken.md").write_text("Unlisted.")
    ada = arrive(service, "ada").edit("Taken.md")
    ada.page.keyboard.type("Mine.")
    ada.press("Publish…")
    expect(ada.dialog).to_contain_text("Rename your draft", timeout=30_000)


def test_the_rich_view_confirms_changes_as_readers_will_see_them(bo, provoked):
    body = PLAN.replace("A middle.", "A **new** [[Home|start]].[^1] %%aside%%") + "\n[^1]: Small print.\n"
    bo.saves_elsewhere("Plan.md", f"---\nowner: Bo\n---\n{body}")
    held = []
    bo.page.route("**/blocks", lambda route: held.append(route))
    with bo.page.expect_request("**/blocks"):
        bo.edit("Plan.md").confirm()
    cancel, lines = bo.dialog.get_by_role("button", name="Cancel"), bo.dialog.locator(".differences")
    place = cancel.bounding_box()
    bo.page.unroute("**/blocks")
    expect(bo.dialog.locator(".flow-passage")).to_have_text(
        [re.compile(r"Added.*owner Bo"), "RemovedA middle.", re.compile(r"AddedA new start\.[^%*]*Small print")]
    )
    expect(bo.dialog).to_contain_text("readers do not see")
    assert cancel.bounding_box() == place
    bo.dialog.get_by_role("link", name="start").press("Enter")
    expect(lines).to_be_hidden()
    bo.dialog.get_by_text("Show as Markdown").click()
    expect(lines).to_be_visible()

    provoked.append("ERR_FAILED")
    bo.page.route("**/excerpts", lambda route: route.abort())
    for view in ("rich", "source"):
        cancel.click()
        bo.page.locator(f"[data-view={view}]").click()
        bo.confirm()
        expect(lines).to_be_visible()
        expect(bo.dialog.locator(".flow-drawing")).to_have_count(0)


def test_a_new_page_opens_ready_for_a_paragraph_after_its_title(bo):
    bo.saves_elsewhere("Fresh.md", "# Fresh\n")
    expect(bo.edit("Fresh.md").surface.locator(".cm-content")).to_be_focused()
    assert bo.surface.locator(".cm-line").last.bounding_box()["height"] >= 16
    bo.page.keyboard.type("Words.")
    bo.confirm()
    expect(bo.dialog.locator(".flow-passage.added .note-body > *")).to_have_text(["Fresh", "Words."])
    assert bo.draft("Fresh.md")["markdown"].rstrip() == "# Fresh\n\nWords."

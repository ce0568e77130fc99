"""The clash screen, as an author or a reviewer of a draft meets it."""

import json
from hashlib import sha256
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.reader_service.services import serving
from tests.reader_service.web.editor.writers import NOTES, published, working_copy
from tests.workspaces import make_workspace, write

BASE = "# Plan\n\nDig first. Sow in March. Water well.\n\nA middle.\n\n| Crop | Reap |\n|---|---|\n| 小麦 | 八月 |\n"
OURS = BASE.replace("March", "April").replace("八月", "七月").replace("first", "deep")
THEIRS = BASE.replace("March", "May").replace("八月", "十月").replace("well", "often")
AGREED = BASE.replace("first", "deep").replace("well", "often")
BY_HAND = AGREED.replace("March", "spring").replace("八月", "十月")
WORDING = "Dig deep. Sow in spring. Water often."
OWN_NOTES = ("Web.md", "Clean.md", "Reviewed.md", "Obsidian.md")
"""For the tests that publish."""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(
        make_workspace(tmp_path_factory.mktemp("merges") / "ws", NOTES | dict.fromkeys(("Plan.md", *OWN_NOTES), BASE))
    ) as service:
        service.publish({"content/Plan.md": THEIRS})
        yield service


@pytest.fixture
def ada(service, arrive, provoked):
    """She has the conflict before her."""
    provoked.append("409")
    ada = arrive(service, f"ada-{uuid4().hex[:8]}")
    ada.saves_elsewhere("Plan.md", OURS, source_sha256=sha256(BASE.encode()).hexdigest())
    return opens_conflict(ada.edit("Plan.md"))


def opens_conflict(writer, path="Plan.md"):
    writer.press("Publish…")
    writer.is_asked(f"Clash in {path}")
    return writer


def chooses(writer, number, choice):
    place = writer.dialog.get_by_role("group", name=f"Place {number} of")
    place.get_by_role("button", name=choice).click()
    expect(place.get_by_role("button", pressed=True)).to_have_text(choice)
    return place


def merges_by_hand(writer):
    chooses(writer, 1, "Write my own").get_by_label("Your wording").fill(WORDING)
    chooses(writer, 2, "Keep theirs")


def publishes(writer):
    writer.is_asked("Publish these changes?")
    writer.press("Publish")
    writer.is_asked("Published")


def shows_no_marker(writer):
    shown = writer.dialog.evaluate("(it) => it.textContent + [...it.querySelectorAll('textarea')].map((a) => a.value)")
    return not any(sign * 7 in shown for sign in "<=>")


def accepts(writer):
    writer.press("Accept the merge")
    writer.is_asked("Publish these changes?")
    assert writer.copies() == []
    return writer.draft("Plan.md")["markdown"]


def test_a_clash_between_two_web_edits_is_settled_place_by_place(service, arrive):
    ada, bo = arrive(service, "ada"), arrive(service, "bo")
    ada.saves_elsewhere("Web.md", OURS)
    bo.saves_elsewhere("Web.md", THEIRS)
    bo.edit("Web.md").publish()
    opens_conflict(ada.edit("Web.md"), "Web.md")
    expect(ada.dialog.locator("mark")).to_have_text(["April", "May", "七", "十"])
    expect(ada.dialog.get_by_role("columnheader").first).to_have_text("Crop")
    ada.press("Accept the merge")
    expect(ada.dialog.get_by_role("alert")).to_contain_text("Choose what to keep at each place")
    chooses(ada, 1, "Keep mine")
    expect(ada.dialog.get_by_role("status")).to_have_text("1 of 2 left to settle")
    ada.press("Start the merge again")
    assert ada.copies() == []
    chooses(ada, 1, "Keep theirs")
    chooses(ada, 1, "Keep both")
    chooses(ada, 2, "Keep mine")
    assert shows_no_marker(ada)
    ada.press("Accept the merge")
    publishes(ada)
    assert published(service, "Web.md") == AGREED.replace("March.", "April. Sow in May.").replace("八月", "七月")


def test_a_reviewer_publishes_drafts_whose_pages_have_changed(service, arrive):
    author, reviewer = arrive(service, "cy", ("read", "write")), arrive(service, "di", ("read", "publish"))
    for path, text in (("Clean.md", BASE.replace("first", "deep")), ("Reviewed.md", OURS)):
        author.saves_elsewhere(path, text)
        revision = author.draft(path)["draft_revision"]
        author.call("POST", "draft/submit", operation_id=str(uuid4()), path=path, draft_revision=revision)
    service.publish({"content/Clean.md": THEIRS, "content/Reviewed.md": THEIRS})

    def reviews(path):
        reviewer.page.goto("/workspace/reviews")
        reviewer.page.get_by_role("link", name=path.removesuffix(".md")).first.click()
        reviewer.page.get_by_role("button", name="Publish").first.click()

    reviews("Clean.md")
    expect(reviewer.dialog).to_contain_text("The two changes were merged", timeout=30_000)
    publishes(reviewer)
    assert published(service, "Clean.md") == THEIRS.replace("first", "deep")
    reviews("Reviewed.md")
    reviewer.is_asked("Clash in Reviewed.md")
    merges_by_hand(reviewer)
    reviewer.press("Accept the merge")
    expect(reviewer.dialog).to_contain_text("spring")
    reviewer.is_asked("Publish these changes?")
    assert author.draft("Reviewed.md")["markdown"] == OURS
    publishes(reviewer)
    assert published(service, "Reviewed.md") == BY_HAND
    assert (author.draft("Reviewed.md")["draft_revision"], reviewer.copies()) == (0, [])


def test_a_clash_with_an_edit_in_obsidian_says_where_the_other_text_is_from(service, arrive):
    ada = arrive(service, "eve")
    ada.saves_elsewhere("Obsidian.md", OURS)
    write(working_copy(service), {"content/Obsidian.md": THEIRS})
    opens_conflict(ada.edit("Obsidian.md"), "Obsidian.md")
    expect(ada.dialog.locator("figcaption").nth(1)).to_have_text("Theirs: In Obsidian, not published")
    merges_by_hand(ada)
    ada.press("Accept the merge")
    publishes(ada)
    assert published(service, "Obsidian.md") == BY_HAND


def test_the_lines_around_a_place_show_a_link_by_its_label_and_only_a_row_by_its_cells(ada):
    around = """async ([before, after]) => {
      const url = performance.getEntriesByType("resource").find(({ name }) => name.includes("clash-text.js")).name;
      const { above, below } = (await import(url)).surroundings(before, after);
      return [above, below];
    }"""
    lines = ["See [[Plan#Dig|digging]], a|b.\n", "| [[Plan\\|小麦]] | 八月 |\n"]
    assert ada.page.evaluate(around, lines) == ["See digging, a|b.", "小麦 · 八月"]


def test_a_note_that_is_too_long_for_the_merge_route_is_settled_place_by_place_too(ada, provoked):
    provoked.append("413")
    ada.press("Cancel")
    refusal = {"code": "too_large", "message": "Too long."}
    ada.page.route("**/merge", lambda route: route.fulfill(status=413, json=refusal))
    merges_by_hand(opens_conflict(ada))
    assert accepts(ada) == BY_HAND


def test_work_that_an_earlier_version_stored_with_markers_comes_back_without_them(ada):
    def marked(start):
        ours, theirs = (
            next(line for line in side.splitlines(True) if line.startswith(start)) for side in (OURS, THEIRS)
        )
        return f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"

    half_done = BASE.replace("| 小麦 | 八月 |\n", marked("| 小麦"))
    line = "Dig first. Sow in March. Water well.\n"
    work = {"proposed": half_done.replace(line, marked("Dig")), "text": half_done.replace(line, f"{WORDING}\n")}
    key = f"pressmark-unsaved:1:{ada.name}:Plan.md\nmerge:publish"
    ada.page.evaluate("([key, work]) => localStorage.setItem(key, work)", [key, json.dumps(work)])
    assert shows_no_marker(opens_conflict(ada.edit("Plan.md")))
    ada.press("Use my earlier merge")
    assert shows_no_marker(ada)
    chooses(ada, 1, "Keep theirs")
    assert accepts(ada) == BY_HAND


def test_a_hand_merge_outlasts_escape_a_reload_and_a_save_from_another_tab(ada):
    merges_by_hand(ada)
    ada.page.keyboard.press("Escape")
    expect(opens_conflict(ada).dialog.get_by_label("Your wording").first).to_have_value(WORDING)
    expect(opens_conflict(ada.edit("Plan.md")).dialog.get_by_label("Your wording").first).to_have_value(WORDING)
    ada.saves_elsewhere("Plan.md", OURS.replace("A middle.", "A middle. More."))
    ada.press("Accept the merge")
    ada.is_asked("Not published")
    ada.press("Close")
    assert accepts(opens_conflict(ada)) == BY_HAND.replace("A middle.", "A middle. More.")


def test_a_hand_merge_that_no_longer_fits_is_offered(ada):
    merges_by_hand(ada)
    ada.saves_elsewhere("Plan.md", OURS.replace("April", "June"))
    chooses(opens_conflict(ada.edit("Plan.md")), 1, "Keep mine")
    ada.page.keyboard.press("Escape")
    expect(opens_conflict(ada).dialog.get_by_label("Your earlier merge")).to_have_value(BY_HAND)
    ada.press("Use my earlier merge")
    assert accepts(ada) == BY_HAND


def test_a_hand_merge_is_offered_when_another_tab_has_settled_its_conflict(ada):
    merges_by_hand(ada)
    ada.saves_elsewhere("Plan.md", THEIRS + "\nMore.\n", source_sha256=ada.draft("Plan.md")["current_sha256"])
    ada.edit("Plan.md").press("Go on with the merge")
    expect(ada.dialog.get_by_label("Your earlier merge")).to_have_value(BY_HAND, timeout=30_000)
    ada.press("Discard the merge")
    expect(ada.notices).to_be_empty()
    assert (ada.draft("Plan.md")["markdown"], ada.copies()) == (THEIRS + "\nMore.\n", [])


@pytest.mark.parametrize("ending", ["discard", "sign out"])
def test_a_hand_merge_goes_with_its_draft_and_signing_out_asks_first(ada, ending):
    asked = []
    ada.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    merges_by_hand(ada)
    ada.press("Cancel")
    assert len(ada.copies()) == 1
    if ending == "discard":
        ada.press("Discard")
        ada.press("Discard")
        ada.sees("unchanged")
    else:
        ada.sign_out()
        ada.page.wait_for_url("**/login")
    assert (ada.copies(), asked) == ([], [] if ending == "discard" else ["confirm"])

"""One author with one note in several tabs."""

import json
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.reader_service.services import API
from tests.reader_service.web.editor import writers
from tests.reader_service.web.editor.writers import PLAN

LONG = "".join(f"Paragraph {number}.\n\n" for number in range(120))
NOTES = writers.NOTES | {"Long.md": LONG, "Aside.md": "Intro.\n\n%%\nAn aside.\n%%\n"}
SAVES, MERGES = f"**{API}/draft", f"**{API}/merge"
WITHOUT_LOCKS = "delete Navigator.prototype.locks"


@pytest.fixture
def ada(bo, provoked):
    provoked += ["409", "404", "ERR_FAILED", "ERR_INTERNET_DISCONNECTED"]
    return bo


@contextmanager
def closed_offline(writer, count=1):
    tabs = [writer.other_tab().edit("Plan.md") for _ in range(count)]
    writer.context.set_offline(True)
    yield tabs
    for tab in tabs:
        tab.page.close()
    writer.context.set_offline(False)


@pytest.mark.parametrize("is_plain", [False, True])
def test_edits_to_different_paragraphs_are_merged_while_the_author_types_on(ada, provoked, is_plain):
    if is_plain:
        ada.page.route("**/editor.js", lambda route: route.abort())
    held = []
    ada.edit("Plan.md").page.route(MERGES, lambda route: held.append(route), times=1)
    elsewhere = "# Plan\n\nNew.\n\nFirst __step__.\n\nA middle.\n\nLast step. Theirs.\n"
    ada.type_after("A middle.", "")
    ada.saves_elsewhere("Plan.md", elsewhere)
    with ada.page.expect_request(MERGES):
        ada.page.keyboard.type(" One")
    ada.page.keyboard.type(" two")
    held[0].continue_()
    ada.sees("saved")
    ada.page.keyboard.type(" three.")
    ada.save()
    assert ada.draft("Plan.md")["markdown"] == elsewhere.replace("A middle.", "A middle. One two three.")
    assert (ada.dialog.count(), ada.notices.inner_text(), ada.copies()) == (0, "", [])


def test_both_tabs_add_at_the_end_and_undo_takes_back_only_what_was_typed_here(ada):
    tab = ada.other_tab().edit("Plan.md")
    tab.type_after("Last step.", " Here.")
    ada.edit("Plan.md").type_after("Last step.", " There.")
    for writer in (ada, tab):
        writer.save()
    for writer in (ada, tab):
        writer.look()
        expect(writer.surface).to_contain_text("Here.")
        expect(writer.surface).to_contain_text("There.")
    for _ in range(3):
        tab.page.keyboard.press("Control+z")
    tab.save()
    assert tab.draft("Plan.md")["markdown"] == PLAN.replace("Last step.", "Last step. There.")


def test_a_merge_waits_for_a_word_that_is_being_composed_and_keeps_the_line_in_its_place(ada):
    ada.edit("Long.md").surface.get_by_text("Paragraph 1.").click()
    ada.page.keyboard.press("Control+End")
    line = ada.surface.get_by_text("Paragraph 115.")
    ada.type_after("Paragraph 115.", "")
    top, keyboard = line.bounding_box()["y"], ada.context.new_cdp_session(ada.page)
    keyboard.send("Input.imeSetComposition", {"text": "zhong", "selectionStart": 5, "selectionEnd": 5})
    elsewhere = "New.\n\n" * 10 + LONG.replace("Paragraph 116.", "Changed.")
    ada.saves_elsewhere("Long.md", elsewhere)
    with ada.page.expect_response(MERGES):
        ada.look()
    keyboard.send("Input.imeSetComposition", {"text": "zhongzi", "selectionStart": 7, "selectionEnd": 7})
    keyboard.send("Input.insertText", {"text": "种子"})
    ada.sees("saved")
    assert ada.draft("Long.md")["markdown"] == elsewhere.replace("115.", "115.种子")
    ada.page.wait_for_function(
        "([line, top]) => Math.abs(line.getBoundingClientRect().y - top) < 8", arg=[line.element_handle(), top]
    )


def test_where_both_changed_a_word_a_notice_leads_to_the_choice(ada):
    ada.edit("Plan.md").saves_elsewhere("Plan.md", PLAN.replace("middle", "heart").replace("First", "Opening"))
    ada.retype("middle", "core")
    ada.page.keyboard.press("Control+s")
    expect(ada.notices).to_contain_text("changed elsewhere")
    ada.type_after("Last step.", " More.")
    ada.press("Compare and choose")
    expect(ada.dialog.locator("mark")).to_have_text(["core", "heart"])
    merged = "# Plan\n\nOpening __step__.\n\n{}\n\nLast step. More.\n"
    for choice, kept in [("Keep mine", "A core."), ("Keep theirs", "A heart.")]:
        ada.press(choice)
        expect(ada.dialog.locator(".clash-result div")).to_have_text(merged.format(kept))
        ada.press("Start the merge again")
    ada.press("Keep both")
    ada.press("Accept the merge")
    ada.sees("saved")
    assert ada.draft("Plan.md")["markdown"] == merged.format("A core.\n\nA heart.")
    assert (ada.notices.inner_text(), ada.copies()) == ("", [])


def test_text_typed_into_a_comment_that_another_tab_has_opened_up_is_a_conflict(ada):
    ada.edit("Aside.md").saves_elsewhere("Aside.md", "Intro.\n\nAn aside.\n")
    ada.type_after("An aside.", " Walrus.")
    ada.page.keyboard.press("Control+s")
    ada.press("Compare and choose")
    ada.is_asked("This draft was changed elsewhere")
    ada.press("Keep both")
    ada.press("Accept the merge")
    ada.sees("saved")
    assert ada.draft("Aside.md")["markdown"] == "Intro.\n\n%%\nAn aside. Walrus.\n%%\n\nAn aside.\n"


def test_a_draft_that_is_discarded_elsewhere_stays_here_until_its_author_chooses(ada):
    ada.edit("Plan.md").type_after("A middle.", " More.")
    ada.save()
    ada.call("DELETE", "draft?path=Plan.md")
    ada.look()
    expect(ada.notices).to_contain_text("changed elsewhere")
    expect(ada.surface).to_contain_text("More.")


def test_the_text_of_every_tab_that_was_closed_offline_comes_back(ada):
    with closed_offline(ada, 3) as tabs:
        for number, words in enumerate(["A middle.", "Last step.", "Last step."]):
            tabs[number].type_after(words, f" Tab {number}.")
    ada.edit("Plan.md").sees("saved")
    merged = PLAN.replace("A middle.", "A middle. Tab 0.").replace("Last step.", "Last step. Tab 1. Tab 2.")
    assert (ada.draft("Plan.md")["markdown"], ada.copies()) == (merged, [])


@pytest.mark.parametrize("has_locks", [True, False])
def test_the_copy_of_a_tab_that_is_still_open_is_left_to_it(ada, has_locks):
    if not has_locks:
        ada.context.add_init_script(WITHOUT_LOCKS)
    still_open = ada.other_tab().edit("Plan.md")
    still_open.page.route(SAVES, lambda route: route.abort())
    with closed_offline(ada) as [closed]:
        still_open.type_after("A middle.", " Mo")
        closed.type_after("Last step.", " Closed.")
    ada.edit("Plan.md").sees("saved")
    assert ada.draft("Plan.md")["markdown"] == PLAN.replace("Last step.", "Last step. Closed.")
    still_open.page.keyboard.type("re.")
    still_open.page.unroute(SAVES)
    still_open.save()
    merged = PLAN.replace("A middle.", "A middle. More.").replace("Last step.", "Last step. Closed.")
    assert (ada.draft("Plan.md")["markdown"], ada.copies()) == (merged, [])


def test_a_save_that_arrived_as_its_tab_closed_is_not_made_again(ada):
    tab = ada.other_tab()
    tab.page.route(SAVES, lambda route: (route.fetch(), route.abort()))
    tab.page.route("**/operations/*", lambda route: route.abort())
    tab.edit("Plan.md").type_after("A middle.", " Mo")
    tab.page.keyboard.press("Control+s")
    tab.sees("unknown")
    ada.context.set_offline(True)
    tab.page.keyboard.type("re.")
    tab.page.close()
    ada.context.set_offline(False)
    ada.edit("Plan.md").sees("saved")
    assert ada.draft("Plan.md")["markdown"] == PLAN.replace("A middle.", "A middle. More.")


def test_a_closed_tabs_text_that_does_not_fit_waits_for_a_choice_across_reloads(ada):
    with closed_offline(ada) as [tab]:
        tab.retype("middle", "core")
    ada.saves_elsewhere("Plan.md", PLAN.replace("middle", "heart"))
    ada.edit("Plan.md").press("Compare and choose")
    ada.is_asked("Unsaved text from a closed tab")
    ada.press("Keep both")
    ada.edit("Plan.md").press("Compare and choose")
    expect(ada.dialog).to_contain_text("earlier work on this merge is back")
    ada.press("Accept the merge")
    expect(ada.notices).to_be_empty()
    ada.sees("saved")
    assert (ada.draft("Plan.md")["markdown"], ada.copies()) == (PLAN.replace("middle", "core.\n\nA heart"), [])


def test_a_copy_that_an_earlier_version_stored_comes_back_beside_a_new_one(ada):
    source = ada.draft("Plan.md")["source_sha256"]
    copy = {"text": PLAN.replace("A middle.", "A middle. Old."), "draft_revision": 0, "source_sha256": source}
    key = f"pressmark-unsaved:1:{ada.name}:Plan.md"
    with closed_offline(ada) as [tab]:
        tab.type_after("Last step.", " New.")
        tab.page.evaluate("([key, copy]) => localStorage.setItem(key, copy)", [key, json.dumps(copy)])
    ada.edit("Plan.md").sees("saved")
    merged = copy["text"].replace("Last step.", "Last step. New.")
    assert (ada.draft("Plan.md")["markdown"], ada.copies()) == (merged, [])

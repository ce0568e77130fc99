"""What is done in the box of a conflict in publishing. Each test has an author of its own, and none publishes."""

from hashlib import sha256
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.reader_service.services import serving
from tests.reader_service.web.editor.writers import NOTES
from tests.workspaces import make_workspace

BASE = "# Plan\n\nSow in March.\n\nA middle.\n\nReap in August.\n"
OURS = BASE.replace("March", "April").replace("August", "July")
THEIRS = BASE.replace("March", "May").replace("August", "October")
BY_HAND = BASE.replace("March", "spring").replace("August", "autumn")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(make_workspace(tmp_path_factory.mktemp("merges") / "ws", NOTES | {"Plan.md": BASE})) as service:
        service.publish({"content/Plan.md": THEIRS})
        yield service


@pytest.fixture
def ada(service, arrive, provoked):
    """She has the conflict before her."""
    provoked.append("409")
    ada = arrive(service, f"ada-{uuid4().hex[:8]}")
    ada.saves_elsewhere("Plan.md", OURS, source_sha256=sha256(BASE.encode()).hexdigest())
    ada.box = ada.dialog.get_by_label("Proposed merge")
    return opens_conflict(ada.edit("Plan.md"))


def opens_conflict(writer):
    writer.press("Publish…")
    writer.is_asked("Conflict in Plan.md")
    return writer


def accepts(writer):
    writer.press("Accept the merge")
    writer.is_asked("Publish these changes?")
    assert writer.copies() == []
    return writer.draft("Plan.md")["markdown"]


def test_each_place_is_settled_with_a_button(ada):
    ada.press("Accept the merge")
    expect(ada.dialog.get_by_role("alert")).to_contain_text("Choose what to keep at each place")
    ada.press("Keep mine")
    ada.press("Start the merge again")
    assert ada.copies() == []
    ada.press("Keep theirs")
    ada.press("Keep both")
    assert accepts(ada) == "# Plan\n\nSow in April.\n\nSow in May.\n\nA middle.\n\nReap in October.\n"


def test_a_hand_merge_outlasts_escape_a_reload_and_a_save_from_another_tab(ada):
    ada.box.fill(BY_HAND)
    ada.page.keyboard.press("Escape")
    expect(opens_conflict(ada).box).to_have_value(BY_HAND)
    expect(opens_conflict(ada.edit("Plan.md")).box).to_have_value(BY_HAND)
    ada.saves_elsewhere("Plan.md", OURS.replace("A middle.", "A middle. More."))
    ada.press("Accept the merge")
    ada.is_asked("Not published")
    ada.press("Close")
    assert accepts(opens_conflict(ada)) == BY_HAND.replace("A middle.", "A middle. More.")


def test_a_hand_merge_that_no_longer_fits_is_offered(ada):
    ada.box.fill(BY_HAND)
    ada.saves_elsewhere("Plan.md", OURS.replace("April", "June"))
    opens_conflict(ada.edit("Plan.md")).press("Keep mine")
    ada.page.keyboard.press("Escape")
    expect(opens_conflict(ada).dialog.get_by_label("Your earlier merge")).to_have_value(BY_HAND)
    ada.press("Use my earlier merge")
    assert accepts(ada) == BY_HAND


def test_a_hand_merge_is_offered_when_another_tab_has_settled_its_conflict(ada):
    ada.box.fill(BY_HAND)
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
    ada.box.fill(BY_HAND)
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

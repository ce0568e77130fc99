import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.sample import SAMPLE
from tests.reader_service.editing.surfaces import DELETE, ENTER, UNDO

MODES = ["rich", "source"]


@pytest.mark.parametrize("text", [SAMPLE, "", " \n\n", "\n\n#\n\n", "a\rb\n", "---\na: never closed"])
def test_switching_views_changes_nothing(surface, text):
    surface.open(text)
    for mode in ("source", "rich"):
        surface.page.evaluate("mode => surface.setMode(mode)", mode)
        assert (surface.page.evaluate("surface.mode"), surface.text) == (mode, text)


def test_undo_reaches_across_a_switch_of_views(surface):
    surface.open("one‸\n")
    surface.press(" two")
    surface.page.evaluate("surface.setMode('source')")
    surface.press(UNDO)
    assert surface.text == "one\n"


@pytest.mark.parametrize("before", ["Plain", "Harvest", "Closed", "A hard", "tight", "No final newline"])
def test_a_typed_word_is_the_only_change(surface, before):
    surface.open(SAMPLE.replace(before, f"{before}‸"))
    surface.press(" new")
    assert surface.text == SAMPLE.replace(before, f"{before} new")


@pytest.mark.parametrize("mode", MODES)
def test_an_input_method_writes_only_the_finished_word(surface, mode):
    surface.open("_a_ 我们‸\n", mode)
    surface.compose("n", "ni hao", "你好")
    assert surface.text == "_a_ 我们你好\n"


@pytest.mark.parametrize("mode", MODES)
def test_a_diagnostic_marks_its_place(surface, mode):
    marks = surface.page.locator(".cm-lintRange-error")
    surface.open("a\nb\n\nGone\n\nc\n", mode)
    surface.page.evaluate("surface.setDiagnostics([{line: 4, severity: 'error', message: 'Broken'}])")
    expect(marks).to_have_text(["Gone"])
    surface.page.evaluate("surface.setDiagnostics([])")
    expect(marks).to_have_count(0)


@pytest.mark.parametrize("mode", MODES)
def test_nothing_changes_a_read_only_note(surface, mode):
    surface.open("‸one\n", mode)
    surface.page.evaluate("surface.setReadOnly(true)")
    surface.press("x", ENTER, DELETE, "{Control+b}")
    surface.paste({"text/plain": "y"})
    assert surface.text == "one\n"

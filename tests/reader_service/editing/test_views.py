import pytest
from playwright.sync_api import expect

from tests.reader_service.editing.sample import SAMPLE

MODES = ["rich", "source"]
ENTER, BACKSPACE, UNDO, ALL = "{Enter}", "{Backspace}", "{Control+z}", "{Control+a}"


@pytest.mark.parametrize("text", [SAMPLE, "", " \n\n", "\n\n#\n\n", "a\rb\n", "---\na: never closed"])
def test_switching_views_changes_nothing(surface, text):
    surface.open(text)
    for mode in ("source", "rich"):
        surface.page.evaluate("mode => surface.setMode(mode)", mode)
        assert (surface.page.evaluate("surface.mode"), surface.text) == (mode, text)


@pytest.mark.parametrize("before", ["Plain", "Harvest", "Closed", "A hard", "tight", "No final newline"])
def test_a_typed_word_is_the_only_change(surface, before):
    surface.open(SAMPLE)
    surface.select(before)
    surface.press(" new")
    assert surface.text == SAMPLE.replace(before, f"{before} new")


@pytest.mark.parametrize(
    ("text", "selection", "keys", "expected"),
    [
        ("a __bold__ b\n", ["bo"], [ENTER], "a __bo__\n\n__ld__ b\n"),
        ("a __bold__ b\n", ["bo"], [ENTER, BACKSPACE], "a __bold__ b\n"),
        ("one two\n- list\n", ["one"], [ENTER], "one\n\ntwo\n- list\n"),
        ("# Head\ntext\n", ["Head"], [ENTER], "# Head\ntext\n"),
        ("# Head\ntext\n", ["Head"], [ENTER, "new"], "# Head\n\nnew\n\ntext\n"),
        ("# Head\n", ["", "H"], ["{Home}", ENTER, "x"], "# xHead\n"),
        ("one\n\n\n*two*\n", ["one"], ["{Delete}"], "one*two*\n"),
        ("- list\n\ntext\n", ["text"], ["{Home}", BACKSPACE], "- list\n\ntext\n"),
        ("one\n", ["one"], ["{Shift+Enter}", "two"], "one\ntwo\n"),
        ("- a\n", ["- a"], [ENTER, "- b", ENTER, ENTER, "c"], "- a\n- b\n\nc\n"),
        ("one\n", ["one"], ["  **x** [[N]] <b> a/b "], "one  **x** [[N]] <b> a/b \n"),
        ("__bold__\n", ["bold"], ["er word"], "__bolder__ word\n"),
        ("__bold__\n", ["bold"], ["{Home}", "a word "], "a word __bold__\n"),
        ("[a](u)\n", ["a"], ["bc"], "[a](u)bc\n"),
        ("x *gone* y\n", ["", "gone"], [BACKSPACE], "x  y\n"),
        ("one two three\n", ["one ", "two "], ["{Control+b}"], "one **two** three\n"),
        ("__a b c__\n", ["a ", "b"], ["{Control+b}"], "__a__ b __c__\n"),
        ("[a b](u)\n", ["a ", "b"], ["{Control+i}"], "[a *b*](u)\n"),
        ("one\n", ["one"], [" ", "{Control+b}", "a b", "{Control+b}", " c"], "one **a b** c\n"),
        ("one two\n", ["one ", "two"], ["{Control+k}", "a b.md", ENTER], "one [two](<a b.md>)\n"),
        ("a _b_\n\nc\n", ["a"], [ENTER, "x", UNDO, UNDO], "a _b_\n\nc\n"),
        ("one\n", ["one"], [ENTER, "x", UNDO, UNDO, "{Control+y}", "{Control+y}", "y"], "one\n\nxy\n"),
        ("a\n", ["a"], [ENTER, "- b", ENTER, "- c", ENTER, ENTER, "d"], "a\n\n- b\n- c\n\nd\n"),
        ("a\n", ["a"], [ENTER, "|b|", ENTER, "|-|"], "a\n\n|b|\n|-|\n"),
        ("a\n", ["a"], [ENTER, "```", ENTER, "  b", ENTER, ENTER, "c", ENTER, "```"], "a\n\n```\n  b\n\nc\n```\n"),
        ("a \n\n- b\n", ["a"], ["{ArrowRight}"] * 7 + ["{ArrowUp}"] * 2, "a \n\n- b\n"),
        ("a __b__ c\n", ["", "b"], ["{Control+x}", "{End}", " ", "{Control+v}"], "a  c __b__\n"),
    ],
)
def test_keys_make_the_least_markdown(surface, text, selection, keys, expected):
    surface.open(text)
    surface.select(*selection)
    surface.press(*keys)
    assert surface.text == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([ALL, ALL, BACKSPACE, "new"], "new\n"),
        ([ALL, ALL, "new"], "new\n"),
        ([ALL, ALL, BACKSPACE, UNDO], "# a\n\nb\n\n_c_\n"),
        (["{Shift+ArrowDown}", "{Delete}"], "# a\n"),
    ],
)
def test_a_key_replaces_the_blocks_that_are_selected(surface, keys, expected):
    surface.open("# a\n\nb\n\n_c_\n")
    surface.page.locator(".ce-paragraph").first.click()
    surface.press(*keys)
    assert surface.text == expected


def test_an_empty_note_has_a_paragraph_to_type_in(surface):
    surface.open("")
    surface.page.click(".ce-paragraph")
    surface.press("# Title", ENTER, "text")
    expect(surface.page.locator("h1.ce-header")).to_have_text("Title")
    assert surface.text == "# Title\n\ntext\n"


def test_the_inline_toolbar_formats_the_selection(surface):
    surface.open("one two _three_\n")
    surface.select("one ", "two")
    surface.page.click(".ce-inline-toolbar [data-item-name=highlight]")
    assert surface.text == "one ==two== _three_\n"


@pytest.mark.parametrize(
    ("button", "items", "expected"),
    [
        ("settings-btn", ["Heading 3"], "### _one_\ntwo\n"),
        ("settings-btn", ["Text"], "_one_\n\ntwo\n"),
        ("settings-btn", ["Move down"], "two\n\n# _one_\n"),
        ("settings-btn", ["Move up"], "# _one_\ntwo\n"),
        ("settings-btn", ["Delete", "Click again to delete"], "two\n"),
        ("plus", ["Code"], "# _one_\n\n```\n\n```\n\ntwo\n"),
    ],
)
def test_the_menus_change_blocks_and_leave_the_properties_first(surface, button, items, expected):
    properties = "---\na: b\n---\n\n"
    surface.open(f"{properties}# _one_\ntwo\n")
    surface.page.click(".ce-header")
    surface.page.click(f".ce-toolbar__{button}")
    for item in items:
        surface.page.locator(".ce-popover--opened").get_by_text(item, exact=True).click()
    surface.page.wait_for_function("text => reported === text", arg=properties + expected)
    assert surface.text == properties + expected


def test_pasted_markdown_keeps_its_bytes_and_becomes_blocks(surface):
    surface.open("one\n")
    surface.select("one")
    surface.press(ENTER)
    surface.paste({"text/plain": "## Two ##\r\n* a\r\n\r\n__end__ here"})
    expect(surface.page.locator("h2.ce-header")).to_have_text("Two")
    surface.press("!")
    assert surface.text == "one\n\n## Two ##\n* a\n\n__end__ here!\n"


def test_pasted_html_becomes_markdown_and_none_of_it_reaches_the_page(surface):
    surface.open("one \n")
    surface.select("one ")
    html = '<b>a</b>&nbsp;<a href="https://example.org">b</a> <a href="javascript:c()">c</a><img src=x>'
    surface.paste({"text/html": html + "<script>c()</script>", "text/plain": "a b c"})
    assert surface.text == "one **a** [b](https://example.org) c\n"
    assert surface.page.locator("body :is(img, script, [href])").count() == 0


@pytest.mark.parametrize("mode", MODES)
def test_a_pasted_image_is_embedded_at_the_caret(surface, mode):
    surface.open("one two\n", mode)
    surface.page.evaluate("surface.goToLine(1)")
    surface.paste({}, "leaf.png")
    assert surface.text == "![[leaf.png]]one two\n"


@pytest.mark.parametrize("mode", MODES)
def test_an_input_method_writes_only_the_finished_word(surface, mode):
    surface.open("_a_ 我们\n", mode)
    surface.page.evaluate("surface.goToLine(1)")
    surface.press("{End}")
    session = surface.page.context.new_cdp_session(surface.page)
    for text in ("n", "ni hao"):
        session.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    assert surface.page.evaluate("surface.composing")
    session.send("Input.insertText", {"text": "你好"})
    surface.page.wait_for_function("() => !surface.composing")
    assert surface.text == "_a_ 我们你好\n"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("typed", "label", "link"), [("spr", "Spring", "garden/Plan"), ("Seeds#so", "Sow", "Seeds#Sowing")]
)
def test_two_brackets_complete_notes_and_headings(surface, mode, typed, label, link):
    surface.open("See\n", mode)
    surface.page.evaluate("surface.goToLine(1)")
    surface.press("{End}")
    surface.page.keyboard.insert_text(f" [[{typed}")
    expect(surface.page.get_by_role("option")).to_contain_text([label])
    surface.press(ENTER, ".")
    assert surface.text == f"See [[{link}]].\n"


@pytest.mark.parametrize(("mode", "mark"), [("rich", "[data-problem=error]"), ("source", ".cm-lintRange-error")])
def test_a_diagnostic_marks_its_place(surface, mode, mark):
    surface.open("a\nb\n\n[[Gone]]\n\nc\n", mode)
    surface.page.evaluate("surface.setDiagnostics([{line: 4, severity: 'error', message: 'Broken'}])")
    assert "".join(surface.page.locator(mark).all_inner_texts()) == "[[Gone]]"
    surface.page.evaluate("surface.setDiagnostics([])")
    expect(surface.page.locator(mark)).to_have_count(0)


@pytest.mark.parametrize("mode", MODES)
def test_nothing_changes_a_read_only_note(surface, mode):
    surface.open("one\n", mode)
    surface.page.evaluate("surface.goToLine(1), surface.setReadOnly(true)")
    surface.press("x", ENTER, "{Delete}")
    surface.paste({"text/plain": "y"})
    surface.page.evaluate("surface.setReadOnly(false)")
    assert surface.text == "one\n"

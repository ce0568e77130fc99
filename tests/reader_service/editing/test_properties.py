"""The form that stands for the frontmatter."""

import pytest
from playwright.sync_api import expect

from site_builder.source.frontmatter import read_note
from tests.reader_service.editing.surfaces import ALL, BACKSPACE, DELETE, ENTER, TAB, UNDO

ADD, END, ESCAPE, UP, DOWN = "{Control+;}", "{Control+End}", "{Escape}", "{ArrowUp}", "{ArrowDown}"
ODD = """\
# Kept by hand.
title:   'It''s'   # why
"owner" : "[[Seeds|Sam]]"
tags: [ a,b ]
steps:
    - one  # first
    # between
    - two
rating: 1.10
done: false
due: 2024-01-31
at: 2024-01-31 09:30:00+08:00
empty:
about: >-
  Folded
  words
review:
  by: Ann
"""


def note(yaml, body="Body\n"):
    return f"---\n{yaml}---\n{body}"


def field(surface, name):
    return surface.page.locator(".surface-properties").get_by_label(name, exact=True)


def button(surface, name):
    return surface.page.locator(".surface-properties").get_by_role("button", name=name, exact=True)


def type_in(surface, name, *keys, index=-1):
    field(surface, name).nth(index).focus()
    surface.press(END, *keys)


def values(locator):
    return locator.evaluate_all("fields => fields.map((field) => field.value)")


def test_each_value_has_the_field_of_its_type(surface):
    surface.open(note(ODD))
    kinds = ["text", "text", "list", "list", "number", "checkbox", "date", "datetime", "text", "text", ""]
    assert values(surface.page.locator(".property select")) == kinds
    shown = {name: values(field(surface, name)) for name in ("title", "owner", "tags", "rating", "at", "about")}
    assert shown == {
        "title": ["It's"],
        "owner": ["Sam"],
        "tags": ["a", "b", ""],
        "rating": ["1.10"],
        "at": ["2024-01-31T09:30"],
        "about": ["Folded words"],
    }
    assert surface.marked == note(ODD, "‸Body\n")


@pytest.mark.parametrize(
    ("name", "keys", "old", "new"),
    [
        ("title", [" Al's"], "'It''s'", "'It''s Al''s'"),
        ("owner", [" too"], "Sam]]", "Sam]] too"),
        ("owner", [BACKSPACE], "[[Seeds|Sam]]", "Sa"),
        ("tags", ["c d,"], "a,b ]", "a,b,c,d ]"),
        ("tags", [BACKSPACE], "a,b ]", "a ]"),
        ("steps", ["3 more", ENTER, "x"], "- two\n", "- two\n    - 3 more\n    - x\n"),
        ("steps", ["{ArrowLeft}", ALL, BACKSPACE, "new"], "- two", "- new"),
        ("steps", ["x", BACKSPACE, BACKSPACE], "", ""),
        ("rating", [ALL, "-2.50"], "1.10", "-2.50"),
        ("rating", ["x"], "1.10", "1.10x"),
        ("done", [" "], "false", "true"),
        ("empty", ["12 apples"], "empty:", "empty: 12 apples"),
        ("empty", ["x", BACKSPACE], "", ""),
        ("about", [" too", "{Shift+Enter}", "More"], "Folded\n  words", "Folded words too\n\n  More"),
        ("review", [ENTER, "  on: [x]"], "Ann\n", "Ann\n  on: [x]\n"),
    ],
)
def test_an_edit_changes_only_its_value(surface, name, keys, old, new):
    surface.open(note(ODD))
    type_in(surface, name, *keys)
    assert surface.text == note(ODD.replace(old, new))


def test_a_date_keeps_what_its_field_does_not_show(surface):
    surface.open(note(ODD))
    field(surface, "due").fill("2025-02-01")
    field(surface, "at").fill("2025-03-04T10:15")
    assert surface.text == note(
        ODD.replace("2024-01-31\n", "2025-02-01\n").replace("2024-01-31 09:30", "2025-03-04 10:15")
    )


TEXTS = [
    "yes",
    "true",
    "null",
    "~",
    "1.10",
    "0x1F",
    "a: b",
    "a:",
    "#x",
    "a #b",
    "2024-01-01",
    "---",
    "- a",
    "[a]",
    "{a}",
]
TEXTS += ["'a", '"a" \\n', "*a", "&a", "!a", "|", "@a", "%a", "a, b", "a?", " a ", "“好”：是，否。", "\u3000a", "😀"]
TEXTS += ["a\tb", "a\u2028b", "a\x85b", "\ufeffa", "a\x7f"]


@pytest.mark.parametrize(
    "yaml", ["x: a\n", "x: 'a'\n", "x: |-\n  a\n", "x: >-\n  a\n", "x: [a]\n", "x:\n- a\n"], ids=repr
)
def test_the_server_reads_what_was_typed(surface, yaml):
    is_list = "[" in yaml or "- a" in yaml
    texts = TEXTS if is_list else [*TEXTS, "a\n---\nb", "a\n\n b"]
    surface.open(note(f"{yaml}z: 1\n"))
    notes = field(surface, "x").first.evaluate(
        """(field, texts) => texts.map((text) => {
          field.value = text;
          field.dispatchEvent(new InputEvent("input"));
          return surface.text();
        })""",
        texts,
    )
    for text, written in zip(texts, notes, strict=True):
        file, properties = read_note(written.encode())
        assert (properties.others, file.body) == ({"x": [text] if is_list else text, "z": "1"}, "Body\n")
        node = properties.nodes["x"].value[0] if is_list else properties.nodes["x"]
        assert not (node.is_plain and text in ("yes", "true", "null", "1.10", "2024-01-01"))


@pytest.mark.parametrize(
    ("before", "item", "after"),
    [
        ("x: [a, b]", "a", "x: [b]"),
        ("x: [a]", "a", "x: []"),
        ("x: [\n  a, # one\n  b\n ]", "a", "x: [\n   # one\n  b\n ]"),
        ("x:\n- a\n# c\n- b", "b", "x:\n- a\n# c"),
        ("tags: a, b c", "b", "tags: [a, c]"),
    ],
)
def test_a_chip_is_removed(surface, before, item, after):
    surface.open(note(f"{before}\n"))
    button(surface, f"Remove {item}").click()
    assert surface.text == note(f"{after}\n")
    surface.press(UNDO)
    assert surface.text == note(f"{before}\n")


def test_the_first_property_makes_the_frontmatter_and_the_last_takes_it_away(surface):
    surface.open("Bo‸dy\n")
    surface.press(ADD, "due by", ENTER, "soon", ENTER, ENTER, "tags", ENTER, "x")
    assert surface.text == note("due by: soon\ntags:\n  - x\n")
    button(surface, "Remove due by").click()
    button(surface, "Remove tags").click()
    surface.press("A")
    assert surface.text == "BoAdy\n"


@pytest.mark.parametrize("text", ["Body\n", note("a: 1\n")])
def test_a_property_that_gets_no_name_leaves_nothing(surface, text):
    surface.open(text.replace("Body", "‸Body"))
    surface.press(ADD, "x", BACKSPACE, ENTER, ADD, ENTER, ADD, ESCAPE, ESCAPE)
    expect(field(surface, "Property name")).to_have_count(text.count(":"))
    assert surface.text == text


def test_the_type_of_a_new_property_is_chosen(surface):
    surface.open(note("a: 12\n"))
    button(surface, "Add property").click()
    surface.press("ready")
    field(surface, "Type of ready").select_option("Checkbox")
    field(surface, "ready").check()
    field(surface, "Type of a").select_option("Text")
    assert surface.text == note('a: "12"\nready: true\n')


def test_a_name_is_changed_but_never_to_one_that_is_taken(surface):
    surface.open(note("ab: 1 # one\nabcd: 2\n"))
    type_in(surface, "Property name", "cd", index=0)
    expect(surface.page.get_by_text("already has a property")).to_be_visible()
    surface.press(TAB)
    expect(field(surface, "Property name").first).to_have_value("ab")
    assert surface.text == note("ab: 1 # one\nabcd: 2\n")
    type_in(surface, "Property name", ": x", index=1)
    assert surface.text == note('ab: 1 # one\n"abcd: x": 2\n')


def test_no_name_turns_the_properties_into_published_text(surface):
    surface.open(note("cost: secret\n"))
    field(surface, "Property name").fill("（元）")
    expect(surface.page.get_by_text("Name this property with letters")).to_be_visible()
    assert surface.text == note("cost: secret\n")


def test_an_input_method_writes_only_the_finished_word(surface):
    surface.open(note("tags: []\n"))
    type_in(surface, "tags")
    surface._keyboard.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    surface.page.evaluate("surface.setDiagnostics([{line: 2, severity: 'error', message: 'Broken'}])")
    assert surface.text == note("tags: []\n")
    surface.compose("ni hao", "你好")
    surface.compose("，", "，")
    surface.compose("shi", "世界")
    assert surface.text == note("tags: [你好, 世界]\n")


def test_undo_and_redo_work_in_a_field(surface):
    surface.open(note("a: one\n"))
    field(surface, "a").fill("one two")
    surface.press(UNDO)
    expect(field(surface, "a")).to_have_value("one")
    surface.press("{Control+Shift+z}", "!")
    assert surface.text == note("a: one two!\n")


def test_a_field_stays_with_its_property_when_the_text_changes_elsewhere(surface):
    surface.open(note("a: one\n"))
    type_in(surface, "a", "x")
    surface.page.evaluate("text => surface.setText(text)", note("new: 1\na: onex\n"))
    surface.press("y")
    assert surface.text == note("new: 1\na: onexy\n")


def test_names_values_and_pages_are_suggested(surface):
    option = surface.page.locator(".property-suggestions").get_by_role("option")
    surface.open("‸")
    surface.press(ADD, "owner", ENTER, "see")
    option.filter(has_text="Seeds").click()
    expect(field(surface, "owner")).to_have_value("Seeds")
    surface.press(" and 【【repa")
    expect(option).to_have_text(["Repairsshed/Plan"])
    surface.press(ENTER, ADD, "alia")
    expect(option).to_have_text(["aliases"])
    surface.press(DOWN, ENTER, "x")
    assert surface.text == note('owner: "[[Seeds]] and [[shed/Plan]]"\naliases:\n  - x\n', "")


def test_yaml_that_cannot_be_read_is_mended_in_a_plain_field(surface):
    surface.open(note("a: 1\nb: [2\n"))
    expect(surface.page.get_by_text("cannot be read, because of a mistake near line 2")).to_be_visible()
    type_in(surface, "The properties as they are written", "]", ENTER, "c: 3")
    assert surface.text == note("a: 1\nb: [2]\nc: 3\n")
    surface.press(ESCAPE)
    expect(field(surface, "c")).to_have_value("3")


def test_a_rule_in_the_plain_field_does_not_end_the_frontmatter(surface):
    surface.open(note("a: [\n"))
    field(surface, "The properties as they are written").fill("a: 1\n---\nsecret: 2")
    expect(surface.page.get_by_text("Not saved yet")).to_be_visible()
    assert surface.text == note("a: [\n")


@pytest.mark.parametrize(
    ("body", "keys", "after"),
    [
        ("\nBody\n", ["x"], "\nxBody\n"),
        ("Body\n", [BACKSPACE, "{Control+Backspace}", "{Alt+ArrowUp}", "x"], "xBody\n"),
        ("Body", [ALL, "x"], "x"),
        ("Body", [ALL, BACKSPACE, BACKSPACE, DELETE], ""),
        ("Body", [END, "{Control+Home}", "x"], "xBody"),
        ("Body", [END, "{Control+Shift+Home}", "x"], "x"),
        ("Body", [END, "{PageUp}", "{Home}", "x"], "xBody"),
        ("", [BACKSPACE, "x"], "x"),
    ],
)
def test_the_body_never_reaches_into_the_frontmatter(surface, body, keys, after):
    surface.open(note("a: 1\n", body))
    surface.page.evaluate("surface.focus()")
    surface.press(*keys)
    assert surface.text == note("a: 1\n", after)


@pytest.mark.parametrize("steps", [None, ("n", "ni hao", "你好")])
def test_a_note_that_ends_with_its_frontmatter_gets_a_body(surface, steps):
    surface.open("---\na: 1\n---")
    surface.page.evaluate("surface.focus()")
    surface.press(BACKSPACE)
    surface.compose(*steps) if steps else surface.press("你好")
    assert surface.text == note("a: 1\n", "你好")


@pytest.mark.parametrize("body", ["Bo‸dy\n", "# Bo‸dy\n"])
def test_arrows_lead_between_the_form_and_the_body(surface, body):
    surface.open(note("a: one\ndue: 2024-01-31\n", body))
    surface.press(UP)
    expect(button(surface, "Add property")).to_be_focused()
    surface.press(UP, UP, "!", DOWN, DOWN, DOWN, "x")
    assert surface.text == note("a: one!\ndue: 2024-01-31\n", body.replace("Bo‸", "xBo"))


def test_a_read_only_form_takes_nothing(surface):
    surface.open(note("a: one\ndone: true\n"))
    surface.page.evaluate("surface.setReadOnly(true)")
    expect(surface.page.locator(".surface-properties :is(textarea, input, select, button):enabled")).to_have_count(0)
    surface.page.evaluate("surface.setReadOnly(false)")
    expect(field(surface, "a")).to_be_editable()

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.diagnostics import Refused
from site_builder.source.frontmatter import read_note, split_frontmatter
from site_builder.source.model import Mention
from site_builder.source.properties import veto
from site_builder.source.property_text import as_shown


def properties(block):
    return read_note(f"---\n{block}\n---\n".encode())[1]


@pytest.mark.parametrize("value", ["No", "12:30", "1.10", "007", "2024-02-30", "null", "{{title}}", "[[春天]]"])
def test_a_value_stays_as_typed(value):
    read = properties(f"作者: 小明\nTitle: {value}\n2031: {value}")
    assert (read.title, read.others) == (value, {"作者": "小明", "2031": value})


def test_lists_may_be_comma_separated_text():
    read = properties('tags: "#one, two，三"\naliases: A b, C\nrelated: "[[X, Y]], z.md"\ndescription: Short')
    assert (read.tags, read.aliases, read.summary) == (("one", "two", "三"), ("A b", "C"), "Short")
    assert read.related == (Mention("[[X, Y]]", 4), Mention("z.md", 4))


def test_a_property_shows_neither_hidden_html_nor_a_query():
    assert as_shown("a<b hidden>x<b>x</b>x</b> `= this.x`<b>`b`</b>") == "a <b>`b`</b>"


def test_each_item_of_a_list_knows_its_line():
    assert properties("related:\n  - [[A]]\n  - a, b.md").related == (Mention("[[A]]", 3), Mention("a, b.md", 4))


def test_the_body_keeps_its_line_numbers_below_a_bom_and_blank_lines():
    file, read = read_note("\ufeff\r\n\r\n--- \r\ntitle: T\r\n---\r\n\r\n  text".encode())
    assert (file.body, file.body_line, read.lines) == ("\n  text", 6, {"title": 4})


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nJust a sentence.\n\n---\nMore.",
        "---\nhttps://example.org\n12:30 lunch\nMeet at 12:30\n---\n",
        "---\nA rule, and no other.\n\nNote: this is prose.",
        "text\n---\ntitle: T\n---\n",
        "---",
    ],
)
def test_prose_after_a_leading_rule_stays_prose(text):
    assert read_note(text.encode())[0].body == text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\npublish:false\n---\n", 2, "name: value"),
        ("---\npublish：false\n---\n", 2, "plain colon"),
        ("---\n- publish: false\n---\n", 2, "name: value"),
        ("---\ntitle: T\npublish:false\ntags: a\n---\n", 3, "not valid YAML"),
        ("---\ntitle: Plan: one\n---\n", 2, "not valid YAML"),
        ("---\na: 1\na: 2\n---\n", 3, "twice"),
        ("---\npublish: true\nPublish: false\n---\n", 3, "twice"),
        ("---\na: &x 1\nb: *x\n---\n", 3, "alias"),
        ("---\na: \x07\n---\n", 2, "control character"),
        ("\n---\npublish: false\n\ntext", 2, "never closed"),
        ("---\na: " + "[" * 5000 + "]" * 5000 + "\n---\n", 2, "[limits] nesting"),
        ("---\na: " + "x" * 70_000 + "\n---\n", 1, "[limits] frontmatter_bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faulty_frontmatter_is_refused_by_file_and_line(text, line, cause):
    with pytest.raises(Refused) as refused:
        read_note(text.encode(), "A.md")
    (diagnostic,) = refused.value.diagnostics
    assert (diagnostic.path, diagnostic.line) == ("A.md", line)
    assert cause in diagnostic.message


@pytest.mark.parametrize(
    ("block", "readers"),
    [
        ("publish: 'Yes'\nvisibility: PUBLIC\ndraft: no", ["public", "internal"]),
        ("draft:", ["public", "internal"]),
        ('Publish: "No"', ["internal"]),
        ("publish: later", ["internal"]),
        ("publish:", ["internal"]),
        ("publish: []", ["internal"]),
        ('{"publish": false}', ["internal"]),
        ("visibility: [public, team]", ["internal"]),
        ("DRAFT: Yes", []),
        ("draft: perhaps", []),
        ("status: Draft", []),
        ("status:\n  - 草稿", []),
    ],
)
def test_vetoes_hold_in_any_spelling(block, readers):
    assert [audience for audience in ("public", "internal") if not veto(properties(block), audience)] == readers


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["---", "--- ", "----", "", " ", "a: b", "prose", "  ---"])))
def test_the_body_is_the_text_from_its_line_on(lines):
    text = "\n".join([*lines, "---", ""])
    split = split_frontmatter(text)
    assert split.body == "\n".join(text.split("\n")[split.body_line - 1 :])

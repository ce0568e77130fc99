import pytest

from site_builder.markdown.render.facts import MOST_FIELDS
from tests.site_builder.markdown.showing import html, markdown, parsed, problems, show


def fields(text):
    return [(field.name, show(field.value)) for field in parsed(text).facts().fields]


def field_html(value, key=None):
    label = "" if key is None else f'<span class="inline-field-key">{key}</span> '
    return f'<span class="inline-field">{label}<span class="inline-field-value">{value}</span></span>'


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("Two words:: a *b* ==c== `d`", "Two words", "a *b* ==c== `d`"),
        ("**Bold**:: x", "Bold", "x"),
        ("**Bold::** x", "Bold", "x"),
        ("_All:: x_", "All", "x"),
        ("a_b/c-d  ::x:: y", "a_b/c-d", "x:: y"),
        ("作者::\u3000鲁迅", "作者", "鲁迅"),
        ("नाम:: x", "नाम", "x"),
        ("📅 Day:: x", "Day", "x"),
        ("🎅:: x", "🎅", "x"),
        ("empty::", "empty", ""),
        ("a:: [[A|b]], ![[c.png]] #d", "a", "{link A|b}, {embed c.png} #d"),
        ("%%x%% a:: b<!-- x -->c <i hidden>x</i> ^id", "a", "bc"),
        ("a:: b^[note] `= this.hush`", "a", "b"),
    ],
)
@pytest.mark.parametrize("place", ["@", "x\n@", "> x\n> @", "> [!note]\n> @", "- @", "## @", "x[^n]\n\n[^n]: @"])
def test_a_whole_line_is_a_field_that_stays_as_typed(line, name, value, place):
    text = place.replace("@", line)
    assert fields(text) == [(name, value)]
    assert "inline-field" not in html(text)


@pytest.mark.parametrize(
    ("typed", "name", "value", "shown"),
    [
        ("[a:: b]", "a", "b", field_html("b", "a")),
        ("[due::soon]", "due", "soon", field_html("soon", "due")),
        ("(a:: b & c)", "a", "b & c", field_html("b &amp; c")),
        ("(n::5)", "n", "5", field_html("5")),
        ("[**a::** *b*]", "a", "*b*", field_html("<em>b</em>", "<strong>a</strong>")),
        ("[🎅:: ]", "🎅", "", field_html("", "🎅")),
        ("(作者::鲁迅)", "作者", "鲁迅", field_html("鲁迅")),
        ("[a:: [b] (c:: d)]", "a", "[b] (c:: d)", field_html("[b] (c:: d)", "a")),
        ("[a:: `]` \\]]", "a", "`]` \\]", field_html("<code>]</code> ]", "a")),
        ("[a:: [[B]]]", "a", "{link B|B}", field_html("{link B|B}", "a")),
        ("(a::[b](C))", "a", "{link C|b}", field_html("{link C|b}")),
        ("[a:: b%%]%%]", "a", "b", field_html("b", "a")),
    ],
)
@pytest.mark.parametrize("place", ["x @ y", "字@字", "- [ ] @", "# @", "|x|\n|-|\n|@|", "> [!tip] @", "**x @ y**"])
def test_a_field_in_brackets(typed, name, value, shown, place):
    text = place.replace("@", typed)
    assert fields(text) == [(name, value)]
    assert shown in html(text)


def test_the_markdown_and_a_headings_name_are_as_typed():
    text = "# Plan (a:: b) [c:: d]\n"
    (heading,) = parsed(text).headings
    assert (markdown(text), heading.title, heading.anchor) == (text, "Plan (a:: b) [c:: d]", "plan-a-b-c-d")


def test_a_url_ends_with_its_field():
    text = "[a:: https://a.org/x_(y)][b:: c](d:: https://a.org)的"
    assert fields(text) == [("a", "https://a.org/x_(y)"), ("b", "c"), ("d", "https://a.org")]


def test_a_line_with_brackets_or_a_task_is_no_field_itself():
    assert fields("a:: b [c:: d]\n\n- [ ] e:: f") == [("c", "d")]
    assert ("a", "b (std::vector)") in fields("a:: b (std::vector)")


def test_a_block_of_html_has_fields():
    assert fields("<div>\na:: b\n<p>[c:: d]</p>\n</div>") == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    "text",
    ["(std::vector)", "(see a::b)", "f(a::b)", "a[i::2]", "[1::2]", "[a::b::c]", "at [fe80::1]:80", "(2001:db8::/32)"],
)
def test_prose_looks_as_typed(text):
    assert html(text) == f"<p>{text}</p>"


@pytest.mark.parametrize(
    "text",
    [
        "[a::b](Note) [[a::b]] [::1]",
        "x, \\[a:: b] [a\\:: b] [a:: b",
        "`[a:: b]` $[a:: b]$ <code>[a:: b]</code>",
        "`a:: b`\n\n```\na:: b\n```\n\n    a:: b\n\n<pre>\na:: b\n</pre>",
        "%%\na:: b\n%%\n<!-- [a:: b] -->",
        "<span hidden>[a:: b]</span>\n\n<div hidden>\n\na:: b\n\n|[a:: b]|\n|-|\n\n</div>",
        "[^unused]: a:: b",
    ],
)
def test_what_is_no_field(text):
    assert (fields(text), "inline-field" in html(text)) == ([], False)


def test_emphasis_that_crosses_a_bracket_stays_whole():
    assert html("*x [a:: b* c]") == "<p><em>x [a:: b</em> c]</p>"


def test_fields_spend_no_elements_and_have_their_own_limit():
    text = ("(a:: b)" * 100 + "\n\n") * (MOST_FIELDS // 100 + 1)
    result = parsed(text, elements=1000)
    assert len(result.facts().fields) == MOST_FIELDS
    assert [problem.code for problem in result.diagnostics] == ["field_limit"]


def test_a_very_long_line_has_none():
    text = "(a:: b)" * 5000
    assert (fields(text), problems(text)) == ([], [])

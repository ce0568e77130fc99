"""`this.risky` is a property, and so plain text. The literals are Markdown."""

import html

import pytest

from site_builder.query.values import Markup, as_markdown
from tests.site_builder.query.dataview.functions.expressions import value
from tests.site_builder.query.vaults import built

BOLD = '("**" + this.risky + "**")'


@pytest.mark.parametrize(
    ("expression", "markdown"),
    [
        ('upper("*a*")', "*A*"),
        ('replace("*a* b", "b", "`c`")', "*a* `c`"),
        ('regexreplace("a", "(a)", "**$1**")', "**a**"),
        ('split("*a*,b", ",")[0]', "*a*"),
        ('substring("x *a*", 2)', "*a*"),
        ('reverse("*ab*")', "*ba*"),
        ('join(["*a*", "b"], "<br>")', "*a*<br>b"),
        ("dateformat(date(2025-01-02), \"'**'d'**'\")", "**2**"),
        ('regexreplace(this.risky, "(y)", "**$1**")', "&#60;b&#62;&#42;x&#42;&#60;/b&#62; **y**"),
        (f"substring({BOLD}, 0, 4)", "**&#60;b"),
        (f"upper(substring({BOLD}, 10))", "B&#62; Y**"),
        ('replace(link("Gone") + " *a* " + link("Oslo"), "*a*", "*b*")', "Gone *b* [[Trips/Oslo.md|Oslo]]"),
    ],
)
def test_markdown_stays_markdown(expression, markdown):
    assert as_markdown(value(expression)) == markdown


@pytest.mark.parametrize("text", ["this.risky", BOLD])
@pytest.mark.parametrize(
    "call",
    [
        "lower(@)",
        "reverse(reverse(@))",
        'replace(@, "y", "z")',
        'replace("-", "-", @)',
        'regexreplace(@, "(.+)", "_$1_")',
        'regexreplace("-", "-", @)',
        'split(@, "y")[0]',
        'padleft(@, 20, "_")',
        'padright("-", 30, @)',
        "substring(@, 0, 12)",
        'truncate(@, 12, "…")',
        'truncate("a long text that is cut in the end", 20, @)',
        'join(["a", "b"], @)',
        'join([@, "b"], "_")',
        'sum(["a", @])',
        "string([@])",
    ],
)
def test_plain_text_stays_text(call, text):
    result = value(call.replace("@", text))
    markdown = as_markdown(result)
    assert "<b>*x*" in result
    assert "<" not in markdown
    assert "*x" not in markdown
    assert html.unescape(markdown) == result


def test_a_format_from_a_property_and_a_display_give_plain_text():
    assert not isinstance(value("dateformat(date(today), this.risky)"), Markup)
    assert not isinstance(value('display(["`<b>`", "a", link("Oslo", "b")])'), Markup)


def test_the_lines_of_a_property_open_no_block():
    steps = r"1. one_two\n- three\n  + four\n---\n\n    five"
    query = 'TABLE WITHOUT ID regexreplace(steps, "(two)", "**$1**")'
    cell = built({"A.md": f'---\nsteps: "{steps}"\n---\n```dataview\n{query}\n```'}).page().select_one("td")
    assert {tag.name for tag in cell.find_all()} <= {"p", "br", "strong"}
    assert cell.get_text().split() == ["1.", "one_two", "-", "three", "+", "four", "---", "five"]

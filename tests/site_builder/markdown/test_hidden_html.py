import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.site_builder.markdown.showing import html, markdown, parsed, problems
from tests.site_builder.markdown.test_comments import CONTAINERS, SECRET_BLOCKS

ATTRIBUTES = [
    "hidden",
    'class="a" HIDDEN="until-found"',
    'style="display:none"',
    "style=display:none",
    "STYLE = 'color: red; DISPLAY : None !important;'",
    'style="visibility: hidden"',
    'style="display:/* a */&#110;one"',
    'style="opacity: 0"',
]
PLACES = [
    "shown @ text",
    "@shown",
    "## shown @ heading",
    "| shown @ | b |\n|---|---|\n| @ | c |",
    "> [!note] shown @\n> body @",
    "[shown @](Note) [a@](https://a.org) ![alt @](https://a.org/a.png) ![alt @](a.png)",
    "shown[^s] ^[inline @]\n\n[^s]: note @",
    "<div>\nshown @\n</div>",
    "- [ ] **shown @**\n\t- @\n\t- b @ ^id",
]
SECRETS = ["hush", "[[hush]] ![[hush.png]] #hush", "*hush* `hush` $hush$", "<span>hush</span> hush", "^[hush]"]
BLOCKS = [
    *SECRET_BLOCKS,
    "> [!hush] hush\n> hush",
    "```\n</div> hush\n```",
    "`</div>` hush ^hush",
    "<div>hush</div>\n\nhush",
    "```dataview\nhush\n```",
    "- [x] hush\n-\n\n***",
    "    hush",
]
BLOCKS.remove("<div>hush")

inline = st.builds(
    lambda place, attribute, secret: place.replace("@", f"<span {attribute}>{secret}</span>"),
    *map(st.sampled_from, (PLACES, ATTRIBUTES, SECRETS)),
)
block = st.builds(
    lambda before, attribute, blocks: f"{before}<div {attribute}>\n\n" + "\n\n".join([*blocks, "</DIV>\n\nshown"]),
    st.sampled_from(["", "text\n", "text ", "<div>text</div>"]),
    st.sampled_from(ATTRIBUTES),
    st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=3),
)
contained = st.builds(
    lambda text, prefixes: prefixes[0] + text.replace("\n", "\n" + prefixes[1]),
    inline | block,
    st.sampled_from(CONTAINERS),
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(contained, min_size=1, max_size=3))
def test_nothing_hidden_reaches_anything_that_is_parsed_and_the_text_around_it_stays(parts):
    text = "\n\n***\n\n".join(parts)
    assert "hush" not in repr(parsed(text)).lower()
    assert problems(text) == []
    assert html(text).count("shown") >= len(parts)
    assert markdown(text).count("shown") == len(parts)


@pytest.mark.parametrize(
    ("text", "expected_html", "expected_markdown"),
    [
        ("a\n\n<div hidden>\n\n# x\n\n|x|\n|-|\n\n- x\n\n</div>\n\nb", "<p>a</p><p>b</p>", "a\n\n\nb"),
        ("a<span hidden>x\n\nx</span>b", "<p>a</p><p>b</p>", "ab"),
        ('a<img hidden src="x.png"><input type="hidden" value="x">b', "<p>ab</p>", "ab"),
        ("a<x-note hidden>x</x-note>b", "<p>ab</p>", "ab"),
        ("*a<b hidden>x*x</b>b", "<p><em>a</em>b</p>", "*ab"),
        ("<ul><li hidden>x<ol><li>x</ol>x<li>a</ul>", "<ul><li>a</li></ul>", "<ul><li>a</ul>"),
        ('<svg><g display="none"/><g></g></svg>', "<p><svg><g></g></svg></p>", "<svg><g></g></svg>"),
        ("a[^n]\n\n<div hidden>\n\n[^n]: x\n\n</div>", "<p>a[^n]</p>", "a[^n]\n\n"),
    ],
)
def test_a_hidden_element_leaves_the_text_around_it(text, expected_html, expected_markdown):
    assert (html(text), markdown(text), problems(text)) == (expected_html, expected_markdown, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n\n<div hidden>hush\n\n<div>hush</div>\n\n# hush", "<p>a</p>"),
        ("a\n\nb<span hidden>hush\nhush\n\nc", "<p>a</p><p>b</p><p>c</p>"),
        ("a\n\n<div><span hidden>hush</div>\n\nc", "<p>a</p><div></div><p>c</p>"),
        ("a\n\n<div hidden/>\n\nhush", "<p>a</p>"),
    ],
)
def test_an_unclosed_one_hides_what_a_browser_would_and_warns(text, expected):
    assert (html(text), problems(text)) == (expected, [("unclosed_html", 3)])
    assert "hush" not in repr(parsed(text))


@pytest.mark.parametrize(
    "text",
    [
        '<b class="hidden" title="a hidden one" aria-hidden="true" data-hidden>shown</b>',
        '<b style="overflow: hidden; display: block; opacity: 0.5; backface-visibility: hidden">shown</b>',
        "`<b hidden>shown</b>`",
        "```html\n<div hidden>shown</div>\n```",
        "\\<b hidden>shown",
        "<the hidden cost> shown",
        "%% <div hidden> %% shown",
    ],
)
def test_what_only_mentions_hiding_is_shown(text):
    assert ("shown" in html(text), "shown" in markdown(text), problems(text)) == (True, True, [])


def test_a_heading_below_hidden_html_is_the_title():
    assert parsed("<div hidden>x</div>\n\n# Title").starts_with_title

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.site_builder.markdown.showing import html, markdown, parsed, problems

PLACES = [
    "shown @ text",
    "@shown",
    "shown\n@\ntext",
    "## shown @ heading",
    "shown @\n---",
    "| shown @ | b |\n|---|---|\n| @ | c | @ |",
    "> [!note] shown @\n> body @",
    "[shown @](Note) [a@](https://a.org)",
    "shown ![alt @](a.png) ![alt @](https://a.org/a.png)",
    "[[Note|shown @]] ![[a.png|@|20]] [[Note@#Part@]]",
    '[shown](Note "title @") [a](https://a.org "@")',
    '[shown][d]\n\n[d]: https://a.org "title @"',
    "shown[^n] ^[inline @]\n\n[^n]: note @",
    '<div title="@">\nshown @\n</div>',
    '<span title="@">shown</span> <img src="a.png" alt="@">',
    "- [ ] shown @\n\t- @\n\t- b ^id @",
    "shown https://a.org/x@ #tag@ **bold @**",
    "~~~py @\nshown\n~~~",
    "shown\n$$\nx @\n$$",
    "shown $$x @ y$$",
    "shown ` a\n@\nb `c`",
    "@\n\t@\nshown",
]
BLOCK_PLACES = ["@\n\nshown", "shown\n@\ntext", "@ shown", "<div>\nshown\n@\n</div>", "|shown|\n|-|\n@\n|b|"]
SECRETS = ["hush", "[[hush]]", "![[hush.png]] #hush", "hush | hush", "hush ]] hush", "`hush`", "<b>hush</b>", "$hush$"]
SECRET_BLOCKS = [
    "# hush",
    "hush\n===",
    "- hush\n> hush",
    "```mermaid\n%% hush\nhush --> hush\n```",
    "|hush|\n|-|",
    "[^n]: hush\n[d]: hush",
    "$$\nhush",
    "<div>hush",
    "",
]
CONTAINERS = [("", ""), ("> ", "> "), ("- ", "  "), ("1. > ", "   > "), ("> [!tip]\n> ", "> "), ("- a\n\t- ", "\t  ")]

markers = st.sampled_from(["%%{}%%", "%% {} %%", "<!--{}-->", "<!-- {} -->"])
inline_comments = st.builds(str.format, markers, st.sampled_from(SECRETS))
block_comments = st.builds(
    lambda marker, blocks: marker.format("\n" + "\n\n".join(blocks) + "\n"),
    markers,
    st.lists(st.sampled_from(SECRET_BLOCKS), min_size=1, max_size=3),
)
planted = st.builds(str.replace, st.sampled_from(PLACES), st.just("@"), inline_comments) | st.builds(
    str.replace, st.sampled_from(BLOCK_PLACES), st.just("@"), block_comments
)
contained = st.builds(
    lambda text, prefixes: prefixes[0] + text.replace("\n", "\n" + prefixes[1]), planted, st.sampled_from(CONTAINERS)
)


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.lists(contained, min_size=1, max_size=3))
def test_no_comment_reaches_anything_that_is_parsed_and_the_text_around_it_stays(parts):
    text = "\n\n***\n\n".join(parts)
    assert "hush" not in repr(parsed(text))
    assert problems(text) == []
    assert html(text).count("shown") >= len(parts)
    assert markdown(text).count("shown") == len(parts)


@pytest.mark.parametrize(
    ("text", "expected_html", "expected_markdown"),
    [
        ("a\n%% x %% <!-- y -->\nb", "<p>a<br>b</p>", "a\nb"),
        ("a %% x\n%% b\n\n%% y %%", "<p>a  b</p>", "a  b\n\n"),
        ("%%\nx\n\n%%     b", "<p>b</p>", "b"),
        ("- a\n%%\n- x\n\n%%\n- b", "<ul><li>a</li><li>b</li></ul>", "- a\n- b"),
        ("> %%\n> x\n\nx\n%%\nb", "<blockquote></blockquote><p>b</p>", "b"),
        ("%% `%%` 5\\%% x %%b", "<p>b</p>", "b"),
        ("$x%% y %%$", "<p><math><mi>x</mi></math></p>", "$x$"),
        ("$5 %% x 4$ %%", "<p>$5</p>", "$5 "),
        ("a <!-- x\n\n- y\n--> b", "<p>a  b</p>", "a  b"),
        ("$5 <!-- x 4$ -->", "<p>$5</p>", "$5 "),
        ("5\\%% and \\<!--", "<p>5%% and &lt;!--</p>", "5\\%% and \\<!--"),
    ],
)
def test_a_comment_leaves_the_text_around_it_as_it_was(text, expected_html, expected_markdown):
    assert (html(text), markdown(text), problems(text)) == (expected_html, expected_markdown, [])


def test_a_comment_after_a_tables_head_is_no_column():
    assert html("| a | %% x %%\n|-|\n| b |") == html("| a |\n|-|\n| b |")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a\n\n%%\nhush", 3),
        ("a\nb <!-- hush", 2),
        ("> a\n> b %% hush\n\nc", 2),
        ("<div>\n<!-- hush\n</div>", 2),
        ("[[Note|%% hush]]", 1),
        ("$$\nx %% hush\n$$", 2),
        ("a <!-- hush\n\nb <!-- c -->", 1),
        ('[a](b "%% hush")', 1),
        ("a\n\n[^unused]: %% hush", 3),
    ],
)
def test_a_comment_left_open_is_an_error_on_its_line(text, line):
    assert problems(text) == [("unclosed_comment", line)]
    assert "hush" not in repr(parsed(text))

import msgspec
import pytest

from site_builder.markdown.anchors import heading_key, slug
from site_builder.markdown.model import Options, Parsed
from site_builder.markdown.parser import tokens
from tests.site_builder.markdown.showing import html, markdown, parsed, problems, show


def test_pieces_run_from_one_top_level_heading_to_the_next():
    result = parsed("%% c %%\n# *One* [[N|x]] %% c %%\na\n> ## In\n> b\n> # Next\n\n## One x\nc\n")
    assert [(piece.line, piece.last_line) for piece in result.pieces] == [(1, 1), (2, 7), (8, 9)]
    assert [(h.anchor, h.piece) for h in result.headings] == [("one-x", 1), ("in", 1), ("next", 1), ("one-x-1", 2)]
    assert (result.headings[0].title, result.headings[0].source) == ("One x", "*One* [[N|x]]")
    assert show(result.headings[1].nested.markdown) == "## In\nb\n"
    assert result.starts_with_title


def test_no_id_is_given_twice():
    assert parsed('# a\n# a\n# a-1\n<i id="a">x</i> ^b\n\ny ^b').ids == ("a", "a-1", "a-1-1", "^b", "a-2")


@pytest.mark.parametrize(
    ("text", "start_tag", "block"),
    [
        ("x\n\na ^id", '<p id="^id">', "a\n"),
        ("![[x]] ^id", '<p id="^id">', "{embed x}\n"),
        ("1. x\n2. a ^id\n   - b", '<li id="^id">', "2. a\n   - b\n"),
        ("- x\n\t- a ^id\n\t\t- b", '<li id="^id">', "  - a\n      - b\n"),
        ("- a\n- b\n^id", '<ul id="^id">', "- a\n- b\n"),
        ("- a\n- b\n\n^id", '<ul id="^id">', "- a\n- b\n"),
        ("> a\n^id", '<blockquote id="^id">', "> a\n"),
        ("> [!tip]\n> x\n>\n> a\n> b ^id", '<p id="^id">', "a\nb\n"),
        ("|a|\n|-|\n^id", '<table id="^id">', "|a|\n|-|\n"),
        ("|a|\n|-|\n|b| ^id", '<table id="^id">', "|a|\n|-|\n|b| \n"),
        ("```\na\n```\n^id", '<pre class="highlight" id="^id">', "```\na\n```\n"),
    ],
)
def test_a_marker_names_its_block_and_is_not_shown(text, start_tag, block):
    text += "\n"
    [found] = parsed(text).blocks
    assert (found.name, show(found.content.markdown)) == ("id", block)
    assert start_tag in show(found.content.html)
    assert "^id" not in html(text).replace(start_tag, "") + markdown(text)


def test_a_caret_within_a_sentence_marks_nothing():
    assert html("2^10 and ^up there x^2") == "<p>2^10 and ^up there x^2</p>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Q&A: C++ (new)", "qa-c-new"), ("安装 步骤！", "安装-步骤"), ("हिन्दी", "हिन्दी"), ("?!", "section")],
)
def test_slugs_are_githubs(text, expected):
    assert slug(text) == expected


def test_heading_keys_ignore_case_form_punctuation_and_spacing():
    assert heading_key("Cre\u0300me / Brûlée?") == heading_key("crème-brûlée")
    assert heading_key("🙂") != heading_key("🙁")


def test_a_result_survives_the_cache():
    result = parsed("# a #t\n[![[i]]](N) <video src=v></video>^[n] $\\no$ ^b")
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(result), type=Parsed) == result


def test_top_level_tokens_cover_every_line_that_is_not_blank():
    stream = tokens("a\n\n%%\n\n%%\n[d]: x\n\n|a|\n|-|\n\n$$\nx\n$$\n[^n]: b", Options())
    lines = [token.map for token in stream if token.level == 0 and token.nesting >= 0]
    assert lines == [[0, 1], [2, 5], [5, 6], [7, 9], [10, 13], [13, 14]]


def test_a_list_ninety_deep_is_whole():
    text = "".join(f"{'  ' * depth}- item\n" for depth in range(90)) + "\nend"
    assert html(text).count("item") == 90
    assert html(text).endswith("<p>end</p>")


@pytest.mark.parametrize("nesting", [100, 100_000])
@pytest.mark.parametrize(
    "deep", [">" * 3000, "- " * 3000 + "a", "![a" * 3000 + "](b)" * 3000], ids=["quote", "list", "image"]
)
def test_deeper_nesting_is_an_error_on_its_line_whatever_the_limit(deep, nesting):
    assert problems(f"a\n\n{deep}", nesting=nesting) == [("nesting_limit", 3)]


@pytest.mark.parametrize("opener", ["[[", "[a](", "$a ", "==a ", "^[", "<a ", "![", "# a\n", "> # a\nb\n"])
def test_thousands_of_openers_lose_no_text(opener):
    assert html(opener * 2000 + "\n\nend").endswith("<p>end</p>")


@pytest.mark.parametrize(
    "tex",
    ["{" * 9000 + "}" * 9000, r"\newcommand{\x}{" + r"\sqrt" * 30 + r"\x}\x", r"\newcommand{\x}[1]{\x{#1#1}}\x a"],
    ids=["groups", "recursion", "doubling"],
)
def test_a_formula_that_would_exhaust_the_converter_is_a_warning(tex):
    assert problems(f"${tex}$") == [("invalid_math", 1)]

import pytest

from site_builder.markdown.model import Query
from tests.site_builder.markdown.showing import html, markdown, parsed, problems


def queries(template):
    return [part for part in template if isinstance(part, Query)]


def only_query(text):
    content = parsed(text).pieces[-1].content
    assert queries(content.html) == queries(content.markdown)
    (query,) = queries(content.html)
    return query


@pytest.mark.parametrize(("language", "label"), [("base", "Base"), ("dataview", "Dataview query")])
@pytest.mark.parametrize(("first", "indent"), [("", ""), ("> ", "> "), ("- ", "  "), ("> 1. ", ">    ")])
def test_a_block_has_its_text_without_the_containers_prefix(language, label, first, indent):
    text = f"a\n\n{first}```{language.title()}\n{indent}x:\n{indent}  - y\n{indent}```"
    assert only_query(text) == Query(label, language, "x:\n  - y", 4, True, indent)
    assert problems(text) == []


def test_the_slot_is_the_whole_element():
    assert html("```base\n```\n\na `= 1 + 1` `$= dv.x`") == "{Base}<p>a {Dataview query} {Dataview script}</p>"


def test_a_block_taken_out_of_its_container_loses_the_indent():
    (block,) = parsed("> ```base\n> x\n> ```\n>\n> ^name").blocks
    assert [query.indent for query in queries(block.content.markdown)] == [""]


def test_an_inline_query_has_its_expression():
    assert only_query("> a\n> b `= this.x `") == Query("Dataview query", "dataview", "this.x", 2, False, "> ")
    assert only_query("|a|\n|-|\n|`=[[A\\|b]].x`|") == Query("Dataview query", "dataview", "[[A|b]].x", 3, False, None)


def test_a_script_has_no_text():
    assert only_query("`$= dv.hush()`") == Query("Dataview script", line=1)
    assert problems("`$= dv.hush()`") == [("unsupported_block", 1)]


@pytest.mark.parametrize("comment", ["%%hush%%", "%% hush\n\nhush %%", "<!-- hush -->"])
def test_a_comment_is_no_part_of_a_query(comment):
    assert only_query(f'```dataview\nLIST "a{comment}b" + "5%%"\n```').text == 'LIST "ab" + "5%%"'
    assert only_query(f'`= "a{" ".join(comment.split())}b"`').text == '"ab"'


def test_a_block_that_is_one_expression_is_an_inline_query():
    text = "```\n= this.a +\n  1\n```"
    assert (html(text), only_query(text).text, only_query(text).is_block) == (
        "<p>{Dataview query}</p>",
        "this.a +\n  1",
        False,
    )


@pytest.mark.parametrize("text", ["```text\n= this.a\n```", "```\n=SUM(A1:A9)\n```", "```\n= 1 + 2\n= 3\n```"])
def test_other_blocks_that_start_with_an_equals_sign_stay_code(text):
    assert (html(text)[:4], markdown(text)) == ("<pre", text)

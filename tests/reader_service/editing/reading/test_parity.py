import pytest

from site_builder.markdown.allow_list import EMPTIED_TAGS, OWN_TAGS, TAGS, UNWRAPPED_TAGS
from tests.reader_service.editing.reading.cases import MKDOCS, OBSIDIAN, UNLIKE_THE_SERVER
from tests.reader_service.editing.reading.grammar import PROJECT
from tests.reader_service.editing.reading.parity import differences, notes_in, server_cases
from tests.reader_service.editing.reading.soup import Soup
from tests.reader_service.editing.sample import SAMPLE

DIALECTS = pytest.mark.parametrize("mkdocs", [False, True], ids=["obsidian", "mkdocs"])


def shape(parent, text):
    return " ".join(
        f"{node.name}({inner})" if (inner := shape(node, text)) else f"{node.name}«{text[node.start : node.end]}»"
        for node in parent.children
        if not node.name.endswith("Mark")
    )


@DIALECTS
def test_tricky_texts_are_read_as_the_server_reads_them(grammar, mkdocs):
    cases = MKDOCS if mkdocs else OBSIDIAN
    trees = zip(cases, grammar.trees(cases, mkdocs=mkdocs), strict=True)
    assert {text: shape(tree, text) for text, tree in trees} == cases
    assert differences(grammar, [*cases], mkdocs=mkdocs) == {}


@pytest.mark.parametrize(("text", "reading", "expected"), UNLIKE_THE_SERVER)
def test_a_begun_item_and_an_element_with_markdown_are_one_block(grammar, text, reading, expected):
    assert shape(*grammar.trees([text], **reading), text) == expected


@DIALECTS
def test_the_manual_is_read_as_the_server_reads_it(grammar, mkdocs):
    notes = [SAMPLE, *notes_in(PROJECT / "content").values()]
    assert [*differences(grammar, notes, mkdocs=mkdocs).values()] == []


def test_the_servers_own_cases_are_read_alike(grammar):
    cases = server_cases()
    assert len(cases) > 500
    assert differences(grammar, cases) == {}


def test_the_same_names_are_elements(grammar):
    names = [*TAGS, *OWN_TAGS, *UNWRAPPED_TAGS, *EMPTIED_TAGS, "dialog", "textarea", "x-note"]
    texts = [f"a\n<{name}{words}>b</{name}>\n\n<{name}>" for name in names for words in ("", " hidden")]
    assert differences(grammar, texts) == {}


@DIALECTS
def test_jumbles_of_syntax_are_read_alike(grammar, mkdocs):
    soup = Soup(1, mkdocs)
    assert differences(grammar, [soup.note() for _ in range(1000)], mkdocs=mkdocs) == {}


def test_what_an_mkdocs_project_does_without_is_text(grammar):
    text = "*[A]: b\n\nc\n: d\n\n$$\n\\(e\\)\n$$\n\n#f ==g== ~~h~~ ^i^ $j$ ++k++ :smile: *l*{ .m }"
    without = ["abbr", "arithmatex", "attr_list", "caret", "def_list", "emoji", "keys", "mark", "tag", "tilde"]
    [tree] = grammar.trees([text], mkdocs=True, without=without)
    assert {node.name for node in tree.walk()} == {"Document", "Paragraph", "Escape", "Emphasis", "EmphasisMark"}
    assert differences(grammar, [text], mkdocs=True, without=without) == {}


def test_a_difference_is_found(grammar):
    assert differences(grammar, ["* a\n  * "]) == {"* a\n  * ": "the server has 'a*', the editor 'a'"}

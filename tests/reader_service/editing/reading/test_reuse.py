import pytest

from tests.reader_service.editing.reading.soup import Soup

FILLER = "Plain words that no edit below touches.\n\n" * 5
NOTE = FILLER.join(["---\na: b\n---\n", "[c] [^d]\n\n", "- one\n- two\n- three\n\n", "<b> and List<T>\n\n", "end\n"])
RUNS = [
    *["*a ", "a* ", "*a _b ", "**a ", "==a ", "~~a ", "[", "[[a", "[a](", '[a](b "', "[^a", "^[", "![a]", "`a``b"],
    *["$1 ", "$$ a\n\n", "%% `%%` ", "<!--\n\n", "a <!--\n\n", "<!--\n\n```\n```\n", "<a b='", "<b>\n\n", "<T>\n\n"],
    *["> ", "- ", "> # a\nb\n", "[a]: b\n", "[a]: b\n'", "a | b\n", "#a ", " ^a", "a@", "www.a.", " ", "\n", "-"],
    *["<div hidden>\n\n", "<script>\n\n", "```a\n", "/// a\n", "!!! a\n", ": a\n", "\\[\n\n", "\\(", "~a", "{a", "++a"],
]


@pytest.mark.parametrize("mkdocs", [False, True], ids=["obsidian", "mkdocs"])
def test_the_tree_after_edits_is_that_of_a_fresh_parse(grammar, mkdocs):
    soup = Soup(2, mkdocs)
    notes = ["\n\n".join(soup.note(4) for _ in range(20)) for _ in range(25)]
    calls = [[note, [soup.edit() for _ in range(20)], {"mkdocs": mkdocs}] for note in notes]
    assert [stale for stale in grammar.call("firstStale", *calls) if stale] == []


@pytest.mark.parametrize(
    ("before", "typed", "expected"),
    [
        ("end", "the ", ["the end"]),
        ("three", "x", ["- two", "- xthree"]),
        ("end", "[c]: e\n", ["[c] [^d]", "[c]: e"]),
        ("end", "[^d]: ", ["[c] [^d]", "[^d]: end"]),
        ("end", "a</b>", ["<b> and List<T>", "a</b>end"]),
    ],
)
def test_an_edit_has_only_the_blocks_read_again_that_it_may_change(grammar, before, typed, expected):
    assert grammar.call("readAgain", [NOTE, {"from": NOTE.index(before), "insert": typed}, {}]) == [expected]


@pytest.mark.parametrize("mkdocs", [False, True], ids=["obsidian", "mkdocs"])
def test_no_run_of_openers_takes_quadratic_work(grammar, mkdocs):
    few, many = (grammar.call("work", *([run * n, {"mkdocs": mkdocs}] for run in RUNS)) for n in (400, 1200))
    assert [run for run, one, other in zip(RUNS, few, many, strict=True) if other > 5 * one] == []


def test_what_is_nested_too_deeply_stays_text(grammar):
    texts = [">" * 5000, "- " * 5000 + "a", "*a " * 5000 + "b* " * 5000, "![" * 5000 + "a" + "](b)" * 5000]
    assert [len([*tree.walk()]) < 1000 for tree in grammar.trees(texts)] == [True] * 4

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from site_builder.building.validate import validate
from site_builder.snapshot.search.indexes import Indexes
from site_builder.workspace import Workspace
from tests.workspaces import make_workspace

NOTES = {
    "Deploy.md": "我们使用Docker部署服务，每周备份数据库。",
    "Cat.md": "办公室里有一只猫。",
    "Tokyo.md": "東京のサーバーを再起動します。ｶﾞｲﾄﾞ",
    "Seoul.md": "데이터베이스를 매일 점검합니다.",
    "Kyiv.md": "Резервне копіювання",
    "Menu.md": "Straße… ❤️ the Café serves ＧＲＥＥＮ tea.",
    "Policies.md": "Staff copied the configuration while travelling.",
    "Leave.md": "---\naliases: [Vacation]\ntags: [people/benefits]\nsummary: Sabbaticals too.\n---\nAsk first.",
    "C.md": "# C\n\nC is old. C is small. Write C. A net, a file, an open obsidian. Max wait, in ms: max wait ms.",
    "Sharp.md": "Some of the many tools here are in C#.",
    "Plus.md": "Some of the many tools here are in C++.",
    "Runtime.md": "Some of the many tools here run on .NET.",
    "Api.md": "```js\nthis.file.hasTag('x')\n```\n\nSet `max_wait_ms`, then follow `obsidian://open?vault=x`.",
    "Guide.md": "## Kettle\n\nBoil it.\n\n## Teapot & cup\n\nWarm the un**glazed** `<pot>`.\n\n## End\n\nPour.",
    "Long.md": "Filler words. " * 200 + "A lone marmot. " + "Filler words. " * 200 + "\n\n## Part\n\nOne walrus.",
    "Host.md": "## Borrowed\n\n![[Long#Part]]",
    "Quiet.md": "Seen %%whispered%% <!-- muttered --> [label](https://example.org/addressed) $\\frac{a}{b}$",
    "Secret.md": "Zeppelin buys Kittle.",
    "Bar.md": "# Bar\n\n## Drinks\n\n### Cold\n\nFresh juice.",
    "Reference.md": "Padding here. " * 300 + "\n\n## `drain()`\n\n`queue.drain()` ends it.",
    "Recipe.md": "Call `queue.drain()`, and `queue.drain()` again.",
    "Empty.md": "",
    "fruit/Red.md": "---\ntags: [Food/fruit]\n---\nRed, apples and pears.",
    "fruit/Apple red.md": "Paint it red\n\n## Apple\n\nAn apple, with `parseXMLTree`.",
}


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("workspace"), NOTES)
    snapshot = validate(Workspace.at(root), rev=None, strict=False).internal
    indexes = Indexes(tmp_path_factory.mktemp("cache"))
    return lambda query, among=NOTES, limit=10, **options: indexes.search(snapshot, query, among, limit, **options)


def paths(hits):
    return [hit.path for hit in hits]


@pytest.mark.parametrize(
    ("query", "path", "marked"),
    [
        ("部署", "Deploy.md", "部署"),
        ("docker", "Deploy.md", "Docker"),
        ("用Docker部署", "Deploy.md", "用Docker部署"),
        ("请问怎么备份我的数据库？", "Deploy.md", "备份数据库"),
        ("猫", "Cat.md", "猫"),
        ("我的猫在哪里", "Cat.md", "猫"),
        ("サーバー", "Tokyo.md", "サーバー"),
        ("ガイド", "Tokyo.md", "ガイド"),
        ("데이터베이스", "Seoul.md", "데이터베이스"),
        ("РЕЗЕРВ", "Kyiv.md", "Резервне"),
        ("cafe", "Menu.md", "Café"),
        ("cafe\u0301", "Menu.md", "Café"),
        ("strasse", "Menu.md", "Straße"),
        ("green", "Menu.md", "ＧＲＥＥＮ"),
        ("ｔｅａ", "Menu.md", "tea"),
        ("copying", "Policies.md", "copied"),
        ("configura", "Policies.md", "configuration"),
        ("confgiuration", "Policies.md", "configuration"),
        ("konfiguration", "Policies.md", "configuration"),
        ("configarasion", "Policies.md", "configuration"),
        ("what do I do when I travel abroad?", "Policies.md", "travelling"),
        ("C#", "Sharp.md", "C#"),
        ("c++", "Plus.md", "C++"),
        (".NET", "Runtime.md", ".NET"),
        ("file.hasTag", "Api.md", "file.hasTag"),
        ("hasTag", "Api.md", "hasTag"),
        ("max_wait_ms", "Api.md", "max_wait_ms"),
        ("obsidian://open", "Api.md", "obsidian://open"),
        ("unglazed", "Guide.md", "unglazed"),
        ('"marmot* NOT (', "Long.md", "marmot"),
    ],
)
def test_a_query_finds_its_note_first_and_marks_the_words_as_written(search, query, path, marked):
    hit = search(query)[0]
    assert hit.path == path
    assert f"<mark>{marked}</mark>" in hit.snippet


@pytest.mark.parametrize("query", ["vacation", "#people/benefits", "sabbatical", "leave"])
def test_a_note_is_found_by_its_properties_and_shows_its_opening(search, query):
    assert [(hit.path, hit.snippet) for hit in search(query)] == [("Leave.md", "Ask first.")]


def test_an_empty_note_is_found_by_its_name(search):
    assert [(hit.path, hit.snippet) for hit in search("empty")] == [("Empty.md", "")]


def test_a_hit_names_its_best_section_and_escapes_its_text(search):
    (hit,) = search("warm pot")
    assert (hit.anchor, hit.heading) == ("teapot--cup", "Teapot & cup")
    assert hit.snippet == "<mark>Warm</mark> the unglazed &lt;<mark>pot</mark>&gt;."


def test_a_snippet_of_a_long_section_is_cut_between_words_around_the_match(search):
    assert re.fullmatch(
        r"…(Filler|words\.) .{,40}<mark>marmot</mark>.{,140} (Filler|words\.)…", search("marmot")[0].snippet
    )


def test_an_embedded_note_comes_before_the_note_that_embeds_it(search):
    assert [(hit.path, hit.anchor) for hit in search("walrus")] == [("Long.md", "part"), ("Host.md", "borrowed")]


@pytest.mark.parametrize("query", ["whispered", "muttered", "addressed", "frac", "mfrac", "span"])
def test_what_a_reader_does_not_see_is_not_found(search, query):
    assert search(query) == []


@pytest.mark.parametrize("query", ["", "  ", "*", '"', "-", "\0", "\ud800", "xqzv the blorf", "香蕉跳舞的", "z" * 1000])
def test_nonsense_finds_nothing(search, query):
    assert search(query) == []


def test_documents_are_filtered_before_the_limit(search):
    assert paths(search("tools", among={"Sharp.md"}, limit=1)) == ["Sharp.md"]
    assert len(search("tools", limit=2)) == 2


@pytest.mark.parametrize("query", ["zeppelin", "zepp", "zepelin"])
def test_no_guess_reaches_a_document_that_may_not_be_found(search, query):
    assert paths(search(query)) == ["Secret.md"]
    assert search(query, among=NOTES.keys() - {"Secret.md"}) == []


def test_a_hidden_word_does_not_keep_a_typo_from_being_corrected(search):
    assert paths(search("kittle")) == ["Secret.md"]
    assert paths(search("kittle", among=NOTES.keys() - {"Secret.md"})) == ["Guide.md"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from([*'"*-^:(){}+#._ \0\udc00猫的é', "NEAR", "OR", "pot", "c"]) | st.text(max_size=4)).map(
        "".join
    )
)
@example("a." * 500)
def test_whatever_is_typed_gives_snippets_with_no_markup_but_marks(search, query):
    for hit in search(query):
        text = re.sub(r"<mark>([^<>]+)</mark>", r"\1", hit.snippet)
        assert not re.search("[<>]", text)


def test_a_heading_with_no_text_of_its_own_shows_the_next_text(search):
    assert [(hit.heading, hit.snippet) for hit in search("drinks")] == [("Drinks", "Fresh juice.")]


def test_the_section_that_defines_an_identifier_comes_before_notes_that_use_it(search):
    hits = search("queue.drain")
    assert paths(hits) == ["Reference.md", "Recipe.md"]
    assert hits[0].heading == "drain()"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"red apple"', ["fruit/Red.md"]),
        ("“red apple”", ["fruit/Red.md"]),
        ('"pea', ["fruit/Red.md"]),
        ("pear tag:", ["fruit/Red.md"]),
        ('"red apple" kettle', ["fruit/Red.md"]),
        ('"red appl"', ["fruit/Red.md"]),
        ('"red ap"', []),
        ("apple -pear", ["fruit/Apple red.md"]),
        ('apple -"red apples"', ["fruit/Apple red.md"]),
        ("apple -xml", ["fruit/Apple red.md", "fruit/Red.md"]),
        ("apple tag:#food", ["fruit/Red.md"]),
        ("apple -TAG：food/fruit", ["fruit/Apple red.md"]),
        ("tag:foo", []),
        ("path:Fruit/", ["fruit/Apple red.md", "fruit/Red.md"]),
        ('path:"apple red"', ["fruit/Apple red.md"]),
        ('"数据库" 猫', ["Deploy.md"]),
        ('"" - --pear', ["fruit/Red.md"]),
    ],
)
def test_operators_narrow_a_search(search, query, found):
    assert paths(search(query, syntax=True)) == found


def test_operators_are_plain_text_unless_asked_for_and_reach_no_hidden_document(search):
    assert paths(search("apple -pear"))[0] == "fruit/Red.md"
    assert paths(search("path:fruit", among={"fruit/Red.md"}, syntax=True)) == ["fruit/Red.md"]


def test_a_phrase_is_marked_in_any_of_its_forms(search):
    [hit] = search('"red apple"', syntax=True)
    assert (hit.snippet, hit.matched) == ("<mark>Red, apples</mark> and pears.", ("red apple",))


@pytest.mark.parametrize(
    ("query", "marked"),
    [("xml", "parse<mark>XML</mark>Tree"), ("trees", "XML<mark>Tree</mark>"), ("XmlTree", "<mark>XMLTree")],
)
def test_a_camel_case_name_is_found_by_its_parts(search, query, marked):
    [hit] = search(query)
    assert (hit.anchor, marked in hit.snippet) == ("apple", True)

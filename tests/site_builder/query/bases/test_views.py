import pytest

from site_builder.query.bases.views import run_base
from site_builder.query.errors import QueryError
from site_builder.query.results import Bullet, Heading, Summary
from site_builder.query.values import Duration, Image, Link, WebLink
from tests.site_builder.query.bases.running import blocks, fresh_run, names
from tests.site_builder.query.vaults import built, rows

TOOLS = 'filters: file.inFolder("Tools")\n'


def tools(view, sections=""):
    return blocks(f"{TOOLS}{sections}\nviews: [{{{view}}}]")


@pytest.mark.parametrize("text", ["", "# nothing\n", "views:\n", "filters: {or: []}\nviews: [{order: [], limit: 0}]"])
def test_a_bare_base_lists_every_file_by_name(text):
    [table] = blocks(text)
    assert table.headers == ["file name"]
    assert names(table) == ["Ada", "Awl", "Home", "Kiln", "plan.png", "Saw 2", "saw 10", "Toolshed", "鲁迅"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("price > this.goal && price < 100", ["Saw 2", "saw 10"]),
        ("{or: [works, {and: [price == 30, {not: []}]}]}", ["Kiln", "Saw 2"]),
        ("{AND: [price, {not: [works, price == 8]}]}", ["Awl", "Saw 2"]),
        ("""['file.hasTag("#CRAFT")', 'file.inFolder("tools")']""", ["Kiln", "saw 10"]),
        ("""{or: ['file.hasTag("hot")', 'file.inFolder("Tools/Old")']}""", ["Kiln", "Saw 2"]),
        ("file.hasLink(this)", ["Kiln"]),
        ("file.hasLink('Nowhere')", ["Saw 2"]),
        ("this.file.hasLink(file)", ["Ada", "Kiln", "plan.png"]),
        ("\n  and:\n    - kind\n    - !works\n", ["Saw 2", "saw 10"]),
        ("[price, price * 2 > 50]", ["Kiln", "Saw 2"]),
        ("[price, {not: [price * 2 > 50]}]", ["saw 10"]),
    ],
)
def test_filters_choose_the_rows(filters, expected):
    assert names(blocks(f"filters: {filters}")[0]) == expected


def test_a_view_adds_its_filters_and_is_not_spoilt_by_another():
    text = TOOLS + "formulas: {bad: '1 +'}\nviews: [{order: [formula.bad]}, {filters: kind == 'blade'}]"
    assert names(blocks(text, 1)[0]) == ["Saw 2", "saw 10"]


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("sort: [{property: price}]", ["saw 10", "Saw 2", "Kiln", "Awl"]),
        ("sort: [{property: note.bought, direction: desc}]", ["saw 10", "Kiln", "Awl", "Saw 2"]),
        ("sort: [{property: kind, direction: DESC}]", ["Kiln", "Saw 2", "saw 10", "Awl"]),
        ("sort: [{column: kind}, {property: price}], limit: 3", ["saw 10", "Saw 2", "Kiln"]),
    ],
)
def test_rows_are_sorted_with_empty_values_last(view, expected):
    assert names(tools(view)[0]) == expected


def test_columns_have_titles_and_an_odd_value_leaves_its_cell_empty():
    sections = """
formulas: {with tax: formula.twice + 1, twice: price * 2}
properties: {note.price: {displayName: 价格}}
display: {file.name: Tool}"""
    [table] = tools("order: [file.name, price, formula.with tax, file.ext]", sections)
    assert table.headers == ["Tool", "价格", "with tax", "file extension"]
    assert [row[1:] for row in table.rows[:2]] == [("ask", None, "md"), (120.5, 242, "md")]


def test_each_group_has_a_heading_and_its_own_summaries():
    result = tools("order: [file.name, price], groupBy: {property: kind, direction: DESC}, summaries: {price: Sum}")
    assert result[::2] == [Heading("Oven", "kind", 1), Heading("blade", "kind", 2), Heading("None", "kind", 1)]
    assert [table.summaries for table in result[1::2]] == [[None, Summary("Sum", each)] for each in (120.5, 38, None)]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("price", {"average": 52.83, "Min": 8, "Max": 120.5, "Range": 112.5, "Median": 30, "Stddev": 48.68}),
        ("price", {"Count": 4, "Exact": 52.8333}),
        ("bought", {"Range": Duration(days=45), "Average": None}),
        ("works", {"Checked": 1, "Unchecked": 1, "Empty": 2, "Filled": 2}),
        ("kind", {"Unique": 2}),
    ],
)
def test_summaries(column, expected):
    custom = "summaries: {Count: values.length, Exact: values.mean().round(4)}"
    found = {name: tools(f"order: [{column}], summaries: {{note.{column}: {name}}}", custom) for name in expected}
    assert {name: table.summaries[0].value for name, [table] in found.items()} == expected


def test_the_first_and_last_date():
    [table] = tools(
        "order: [bought, formula.x], summaries: {bought: Earliest, formula.x: Latest}", "formulas: {x: bought}"
    )
    assert [summary.value.month for summary in table.summaries] == [1, 3]


def test_cards_have_covers():
    [cards] = tools("type: cards, image: note.cover, imageFit: contain, imageAspectRatio: 1.5, cardSize: 90")
    web = Image(WebLink("https://example.org/saw.png"))
    assert [card.cover for card in cards.cards] == [None, Image(Link("plan.png", "plan.png")), web, "#ff8800"]
    assert (cards.fit, cards.aspect_ratio, cards.width) == ("contain", 1.5, 90)
    [own] = blocks("filters: file.ext == 'png'\nviews: [{type: cards, image: file.file}]")
    assert own.cards[0].cover == Image(Link("plan.png", "plan.png"))


@pytest.mark.parametrize("layout", ["list", "map", "kanban"])
def test_other_layouts_are_lists_without_their_empty_values(layout):
    [bullets] = tools(f"type: {layout}, order: [price, kind], limit: 2, markers: number, separator: ' / '")
    assert (bullets.items, bullets.marker, bullets.separator) == (
        [Bullet(["ask"]), Bullet([120.5, "Oven"])],
        "number",
        " / ",
    )


def test_a_list_may_indent_its_properties():
    [bullets] = tools("type: list, order: [price, kind], indentProperties: true")
    assert bullets.items[1] == Bullet([120.5], [Bullet(("Oven",))])


def test_a_random_formula_is_the_same_in_the_sort_the_cell_and_the_next_run():
    arguments = "order: [formula.r], sort: [formula.r]", "formulas: {r: random()}"
    drawn = tools(*arguments)[0].rows
    assert drawn == sorted(set(drawn)) == tools(*arguments)[0].rows


def test_only_what_the_view_needs_is_read():
    run = fresh_run()
    run_base("filters: file.hasTag('hot')\nformulas: {a: now() - bought}\nviews: [{order: [price]}]", 0, run)
    read = {column: [file.name for file in files] for column, files in run.facts.cells.items()}
    assert read == {("tags", ""): ["Kiln"], ("property", "price"): ["Kiln"]}
    assert list(run.facts.questions) == [("tag", "hot", "")]


CHAIN = "formulas:\n" + "".join(f"  f{n}: formula.f{n + 1}\n" for n in range(99))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("views:\n  - name: 'a\n", 2, "not valid YAML"),
        ("- a", 1, "sections such as"),
        ("filters:\n  and:\n    - price\n    - price >", 4, "ends too early"),
        ("filters:\n  any:\n    - price", 2, "not `any:`"),
        ("\nfilters: file.name.round() > 1", 2, "round cannot take text"),
        ("formulas:\n  a: file.size.trim()\nviews:\n  - order: [formula.a]", 2, "trim cannot take a number"),
        ("formulas:\n  a: [x, y]\nfilters: formula.a", 2, "single quotes"),
        ("formulas:\n  a: formula.b\n  b: formula.c\n  c: formula.b\nfilters: formula.a", 4, ": b -> c -> b"),
        ("formulas:\n  total: 1\nviews:\n  - order:\n    - formula.totl", 5, "did you mean `total`"),
        (CHAIN + "filters: formula.f0", 33, "more than 32 deep"),
        ("views:\n  - summaries:\n      file.name: Mode", 3, 'no summary "Mode"'),
        ("views:\n  - name: a\n    limit: few", 3, "whole number"),
        ("views:\n  - sort:\n    - property: a\n      direction: up", 4, "ASC or DESC"),
        ("views:\n  - groupBy:\n      direction: ASC", 2, "needs a `property`"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_mistake_names_its_line_and_cause(text, line, cause):
    with pytest.raises(QueryError) as raised:
        blocks(text)
    assert (raised.value.line, cause in raised.value.message) == (line, True), raised.value.message


def test_a_page_shows_links_and_tags_and_keeps_texts_as_typed():
    base = "filters: say\nformulas: {b: \"html('<b>x</b>')\"}\nviews: [{order: [file.name, say, tags, formula.b]}]"
    site = built({"A.md": f"```base\n{base}\n```", "B.md": "---\nsay: '*a* <i>b</i>'\ntags: [my_tag]\n---\n"})
    page = site.page()
    assert rows(page) == [["B", "*a* <i>b</i>", "#my_tag", "x"]]
    assert [tag.name for tag in page.select("td > *")] == ["a", "a", "b"]

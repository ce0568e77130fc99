import random
from datetime import UTC, datetime

import pytest

from site_builder.query.dataview.queries import run_block
from tests.site_builder.query.dataview.running import Notes, named
from tests.site_builder.query.vaults import built


@pytest.fixture(scope="module")
def notes():
    return Notes(
        {
            "A.md": "least:: 5\n\n[[Kale]] [[Someday]]",
            "fruit.md": "",
            "fruit/Fig.md": "---\ntags: [food/sweet]\nprice: 9\nkind: fruit\nshops: [north, south]\n---\n[[A]]",
            "fruit/dry/Date.md": "---\ntags: [food/sweet, dry]\nprice: 4\nkind: fruit\nshops: [south]\n---\n",
            "veg/Kale.md": "#Food [[Fig]] [[someday]]\n\nprice:: 4\nkind:: leaf\nsort:: 1\nwhere:: bed\nrow:: 3",
        }
    )


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("#food", "Date Fig Kale"),
        ("#FOOD/sweet", "Date Fig"),
        ('"fruit"', "Date Fig"),
        ('"fruit/dry/"', "Date"),
        ('"fruit.md" or "veg/Kale"', "Kale fruit"),
        ('"fru"', ""),
        ('""', "A Date Fig Kale fruit"),
        ("[[]]", "Fig"),
        ("[[Fig#Taste|figs]]", "Kale"),
        ("[[Someday]]", "A Kale"),
        ("outgoing([[A]])", "Kale"),
        ("outgoing([[Someday]])", ""),
        ("#food and -#dry", "Fig Kale"),
        ("!#dry AND #food", "Fig Kale"),
        ('-#dry & -"veg"', "A Fig fruit"),
        ("-#food or #dry", "A Date fruit"),
        ('-#food | -"fruit"', "A Kale fruit"),
        ('#dry or "veg" and [[Fig]]', "Kale"),
        ('#dry or ("veg" and [[Fig]])', "Date Kale"),
    ],
)
def test_from_selects_notes(notes, source, names):
    assert sorted(notes.listed(f"LIST FROM {source}")) == names.split()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("list where price > this.least", ["Fig"]),
        ("LIST SORT price DESC, file.name ascending LIMIT 1 + 2", ["Fig", "Date", "Kale"]),
        ("LIST\r\n// cheap ones\r\nFROM #food // all\r\nSORT price\r\nWHERE price\u00a0< 5\r\n", ["Date", "Kale"]),
        ("LIST FROM #food SORT file.name LIMIT 2 SORT price DESC", ["Fig", "Date"]),
        ("LIST WITHOUT ID sort WHERE sort SORT sort", [1]),
        ('LIST WITHOUT ID row["where"] + row + row["ki" + "nd"] FROM "veg"', ["bed3leaf"]),
        ("LIST WHERE price * 2 < 10", ["Date", "Kale"]),
        ("LIST GROUP BY kind", [None, "fruit", "leaf"]),
        ('LIST WITHOUT ID shops FROM #food FLATTEN shops SORT row["shops"]', [None, "north", "south", "south"]),
        ("LIST FLATTEN [] AS nothing", []),
        ('LIST WITHOUT ID file.name FROM "veg" FLATTEN {name: "other"} AS file', ["other"]),
        ("LIST WITHOUT ID FROM #dry", ["Date"]),
    ],
)
def test_commands_run_in_order(notes, query, expected):
    assert notes.listed(query) == expected


def test_a_column_is_named_by_its_text_or_its_as(notes):
    (table,) = notes.blocks('TABLE (price +\n   1), kind AS "A, b", price as 价格 FROM #dry')
    assert table.headers == ["File", "(price + 1)", "A, b", "价格"]
    assert notes.blocks("TABLE rows GROUP BY kind AS Sort")[0].headers == ["Sort", "rows"]


def test_a_row_whose_column_fails_is_left_out(notes):
    assert notes.table("TABLE price * 2 SORT file.name") == [["Date", 8], ["Fig", 18], ["Kale", 8]]


def test_groups_have_their_rows_and_can_be_grouped_again(notes):
    assert notes.table('TABLE rows.file.link, rows.s, price FROM "fruit" FLATTEN shops AS s SORT price GROUP BY s') == [
        ["north", ["Fig"], ["north"], None],
        ["south", ["Date", "Fig"], ["south", "south"], None],
    ]
    twice = "TABLE rows.key, rows.rows.price FROM #food SORT price GROUP BY kind GROUP BY length(rows)"
    assert notes.table(twice) == [[1, ["leaf"], [[4]]], [2, ["fruit"], [[4, 9]]]]
    assert notes.table("TABLE rows.price FROM #food GROUP BY kind FLATTEN rows WHERE rows.price > 5") == [["fruit", 9]]


def test_a_list_value_is_shown_below_its_bullet(notes):
    (item,) = notes.blocks('LIST shops FROM "fruit/Fig"')[0].items
    assert named(item.values) == ["Fig", ""]
    assert [child.values for child in item.children] == [["north"], ["south"]]


def test_a_calendar_lists_notes_by_day():
    notes = Notes({"B.md": "on:: 2024-02-02T09:00", "C.md": "on:: 2024-02-02, 2024-01-01", "D.md": "on:: soon"})
    days = notes.blocks("CALENDAR on GROUP BY x")[0].items
    assert [(day.values[0], [named(each.values[0]) for each in day.children]) for day in days] == [
        (datetime(2024, 1, 1, tzinfo=UTC), ["C"]),
        (datetime(2024, 2, 2, tzinfo=UTC), ["B", "C"]),
    ]


def test_generated_notes_give_what_python_computes():
    chance = random.Random(7)
    facts = {f"n{number}": (chance.choice("abc"), chance.randrange(20)) for number in range(60)}
    notes = Notes({f"{name}.md": f"kind:: {kind}\nn:: {n}" for name, (kind, n) in facts.items()})
    kept = {kind: [n for other, n in facts.values() if other == kind and n % 3] for kind in "cba"}
    assert notes.table("TABLE sum(rows.n), rows.n WHERE n % 3 SORT n GROUP BY kind SORT key DESC") == [
        [kind, sum(numbers), sorted(numbers)] for kind, numbers in kept.items()
    ]


def test_a_query_reads_only_what_it_needs(notes):
    run_block("TABLE kind, file.name FROM #food AND -#dry WHERE price > 5", run := notes.run())
    read = {column: sorted(file.name for file in files) for column, files in run.facts.cells.items()}
    assert read == {("field", "price"): ["Fig", "Kale"], ("field", "kind"): ["Fig"]}
    assert {question[0] for question in run.facts.questions} == {"tag"}


def test_a_querys_text_is_markdown_and_a_propertys_is_not():
    query = '```dataview\nLIST WITHOUT ID "**" + motto + "** by " + file.link WHERE motto\n```'
    page = built({"A.md": query, "B.md": '---\nmotto: "<i>a</i> _b_ c"\n---\n'}).page()
    assert page.select_one("li strong").get_text() == "<i>a</i> _b_ c"
    assert page.select_one("li a")["href"] == "B.md"


def test_a_link_in_a_text_keeps_its_brackets():
    notes = {"A.md": '`= "See " + this.file.inlinks[0]`', "Report [old].md": "[[A]]"}
    assert built(notes).links() == {"Report [old]": "Report [old].md"}

import random
from contextlib import suppress

import pytest

from site_builder.query.dataview.queries import run_block
from site_builder.query.errors import QueryError
from site_builder.query.render.blocks import Words, render
from tests.site_builder.query.dataview.running import Notes
from tests.site_builder.query.vaults import ALL_PROPERTIES

TEN = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"


@pytest.fixture(scope="module")
def notes():
    limits = "limits.query_rows = 500\nlimits.query_steps = 50000\n"
    return Notes({"B.md": "n:: 1\nword:: hi\n\n- [ ] a #t\n  - b"}, config=ALL_PROPERTIES + limits)


@pytest.mark.parametrize(
    ("query", "line", "cause"),
    [
        (" \n", 1, "LIST, TABLE, TASK or CALENDAR"),
        ("SELECT n", 1, "found `SELECT`"),
        ('TABLE n\nFORM "x"', 2, "found `FORM`"),
        ("LIST\n\nWHERE (n > 1\n", 3, "`)` should follow"),
        ("LIST\nWHERE n >", 2, "a field or a value"),
        ('LIST\nWHERE word = "hi', 2, "no closing quote"),
        ("LIST WHERE word = “hi”", 1, "straight double quotes"),
        ("LIST WHERE n == 1", 1, "single `=`"),
        ("LIST WHERE n && n", 1, "AND or OR"),
        ("TABLE n，word", 1, "ASCII"),
        ("TABLE n, limit", 1, 'row["limit"]'),
        ("LIST FROM books", 1, "a source such as"),
        ('TABLE FROM csv("a.csv")', 1, "CSV"),
        ("LIST WHERE n\nFROM #t", 2, "FROM can come only once"),
        ("LIST\nWHERE date(2023-02-29)", 2, "no date 2023-02-29"),
        ("TABLE n,\n  shout(n)", 2, "shout"),
        ("LIST FROM #t\nSORT word - n", 2, "`string - number`"),
        ("LIST FROM #t\nWHERE word.size", 2, "a text has no fields"),
        ('LIST WHERE file.name.contains("B")', 1, "every row"),
        ('LIST\nLIMIT "3"', 2, "LIMIT needs a number"),
        ("CALENDAR word", 1, "holds dates"),
        ("LIST date(today) + dur(99999 years)", 1, "cannot take"),
        ('LIST "a" * 1000000000000', 1, "query_value_size"),
        (f"LIST\nFLATTEN {TEN}\nFLATTEN {TEN}\nFLATTEN {TEN}", 4, "query_rows"),
        ("LIST " + f"any({TEN}, (x) => !" * 6 + "x" + " and null)" * 6, 1, "query_steps"),
        ("LIST ((f) => [f][0](f))((f) => [f][0](f))", 1, "calls itself"),
        ("LIST " + "!" * 3000 + "n", 1, "nested"),
        ("LIST n" + ".n" * 3000, 1, "nested"),
        ("LIST FROM " + "-" * 3000 + "#t", 0, "nested"),
        ("TASK" + "\nGROUP BY 1" * 21, 22, "GROUP BY is used more than 20"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_query_gives_its_line_and_cause(notes, query, line, cause):
    with pytest.raises(QueryError) as caught:
        notes.blocks(query)
    assert cause in caught.value.message
    assert caught.value.line == line


def test_a_generated_query_has_a_result_or_a_query_error(notes):
    chance = random.Random(3)
    atoms = ["n", "word", "file", "this", "rows", "key", "x", "file.lists", "file.link", "null", "0", "-1.5", '"a"']
    atoms += ["date(now)", "dur(3 mo)", "[[B]]", "![[gone]]", "(1 / 0)", "(0 / 0)", "((x) => x)", "children"]
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} < {})", "({} or {})", "[{}, {}]"]
    forms += ["({})[{}]", "{{a: {}, b: {}}}", "({}).file", "({}).days", "row[{}]", "({})({})", "!{}"]

    def expression(depth=2):
        if not depth or chance.random() < 0.4:
            return chance.choice(atoms)
        return chance.choice(forms).format(expression(depth - 1), expression(depth - 1))

    commands = ["WHERE {}", "SORT {} DESC", "GROUP BY {}", "FLATTEN {} AS x", "FLATTEN rows", "LIMIT {}"]
    results = 0
    for _ in range(1500):
        parts = [chance.choice(["LIST {}", "TABLE {}", "TASK", "CALENDAR {}"]), *chance.choices(commands, k=2)]
        with suppress(QueryError):
            run = notes.run()
            render(run_block(" ".join(part.format(expression()) for part in parts), run), run, Words("", "", ""))
            results += 1
    assert results > 300

import math
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from site_builder.query.dataview.semantics import compare, sort_key
from site_builder.query.values import Duration, Link
from tests.site_builder.query.dataview.running import Notes, named


@pytest.fixture(scope="module")
def notes():
    return Notes(
        {
            "A.md": "---\nShelf Mark: B4\n作者: 鲁迅\nfrom: Leeds\nnested: {a: [{b: 1}, {b: 2}]}\n---\n"
            "friend:: [[Ben]]\n\n[🌧️:: 3] [true-ish:: 7] [datetime:: 8]",
            "people/Ben.md": "age:: 41\nfriend:: [[A]]",
        }
    )


def at(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("2 + 3 * 4 - 10 / 4", 11.5),
        ("5 -2 - -1", 4),
        ("-7 % 4", -3),
        ("1 / 0", math.inf),
        ("true or false and false", False),
        ("false AND false | true", True),
        ("!0 = true", True),
        ('!!"" & 1', False),
        ("null < -5", True),
        ('1 = "1"', False),
        ("true = 1", False),
        ('"apple" < "Banana"', True),
        ('"a" = "A"', False),
        ("[1, 2] < [1, 2, 0]", True),
        ("{a: 1, b: 2} = {b: 2, a: 1}", True),
        (r'"a\"b\\c\d"', 'a"b\\c\\d'),
        ('"http://x" // the rest is a comment', "http://x"),
        ('"n" + 1.50 + true + null + [1, [2]]', "n1.5true-1, [2]"),
        ('2 * "ab" + "c" * -1', "abab"),
        ("null * null", None),
        ("[1] + [2]", [1, 2]),
        ('{a: 1, "b c": 2} + {a: 3}', {"a": 3, "b c": 2}),
        ("[[1, 2], [3]][0][1]", 2),
        ("[1][-1]", None),
        ('"xyz"[1 + 1]', "z"),
        ("((a, b) => a - b)(5, 3)", 2),
        ("map([1, 2], (x) => map([10], (y) => x + y))", [[11], [12]]),
        ("map([{a: 1}], (row) => row.a)", [1]),
        ("this.shelf-mark", "B4"),
        ('this["Shelf" + " Mark"]', "B4"),
        ("this.作者 + this.🌧️", "鲁迅3"),
        ("this.from", "Leeds"),
        ("this.true-ish + this.datetime", 15),
        ("this.nested.a.b", [1, 2]),
        ("this.friend.age", 41),
        ("this.friend.friend.file.name", "A"),
        ("[[Ben|him]].file.folder", "people"),
        ("[[Ben|him]] = [[people/Ben]]", True),
        ("[[Ben#Work]] = [[Ben]]", False),
        ("[[]] = this.file.link", True),
        ("[[nobody]].age", None),
        ('[[[Ben]], "text", null].age', [41, None]),
        ("shelf-mark", None),
        ("date(2024-02)", at(2024, 2, 1)),
        ("date( 2024-02-03T04:05:06.007+02:00 )", at(2024, 2, 3, 2, 5, 6, 7000)),
        ("date(now)", at(2026, 3, 4, 10, 30)),
        ("date(Yesterday)", at(2026, 3, 3)),
        ("date(sow)", at(2026, 3, 2)),
        ("date(end-of-month)", at(2026, 3, 31, 23, 59, 59, 999000)),
        ("date(soy)", at(2026, 1, 1)),
        ("date(2024-01-31) + dur(1 mo)", at(2024, 2, 29)),
        ("date(today) - null", None),
        ("dur(1 day, 3h 2 MINS)", Duration(days=1, hours=3, minutes=2)),
        ("dur(90 min) = dur(1.5 h)", True),
        ("dur(50 min) * 3 - dur(1 h)", Duration(hours=1, minutes=30)),
        ("dur(1 month) - dur(1 day)", Duration(weeks=4, days=1)),
        ("date(2025-03-09T06:00) - date(2024-01-01)", Duration(years=1, months=2, weeks=1, days=1, hours=6)),
        ("(date(2024-03-01) - date(2024-03-30)).days", -29),
        ("(date(2024-05-06) - date(2000-05-06)).years", 24),
        ("(date(2024-08-15) - date(2024-02-04)).days", 193),
        ("(date(2020-02-04) - date(2024-03-04)).days", -1490),
        ("(date(2024-08-15) - date(2020-08-15)).years", 4),
        ("dur(36 h).days", 1.5),
        ("[date(today).weekday, date(today).weekyear, date(today).week, date(now).minute]", [3, 10, 1, 30]),
        ('"" + date(today) + " / " + date(now)', "March 04, 2026 / 10:30 AM - March 04, 2026"),
    ],
)
def test_an_expression_has_its_value(notes, expression, expected):
    value = named(notes.value(expression))
    assert value == expected
    assert isinstance(value, bool) == isinstance(expected, bool)


def test_dates_are_in_the_sites_zone():
    notes = Notes({}, config='site.timezone = "Asia/Tokyo"')
    assert notes.value("date(2024-01-01)") == datetime(2024, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo"))
    assert notes.value("date(2024-01-01T20:00Z).day") == 2


def test_all_values_have_one_order():
    ordered = [None, [], [1], [1, "a"], False, True, at(2020, 1, 1), Duration(hours=25), Duration(weeks=1)]
    ordered += [Link("a.md", "z"), Link("B.md", "y"), -1, 2.5, 10, {"a": 1}, {"a": 2}]
    ordered += ["", "_x", "🙂", "10", "9", "e", "E", "é", "ez", "F", "中"]
    assert sorted(random.Random(1).sample(ordered, len(ordered)), key=sort_key) == ordered
    assert compare("e\u0301", "é") == compare(2, 2.0) == compare(Link("", "Gone"), Link("", "gone")) == 0

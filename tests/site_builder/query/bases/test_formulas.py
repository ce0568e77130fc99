import pytest

from site_builder.query.errors import QueryError
from site_builder.query.values import Icon, Image, Link, Markup, WebLink
from tests.site_builder.query.bases.running import value_of

SYNTAX = {
    "2 + 3 * 4 - 10 / 4": 11.5,
    "20 - 5 - 3": 12,
    "-2 * -(1 + .5) + 1e2": 103,
    "-7 % 4": -3,
    "1 < 2 == 3 > 2": True,
    "true || false && false": True,
    "!0 && !![1] && !'' && ![]": True,
    "8 / 2 / 2": 2,
    "1 === 1 && 1 !== 2": True,
    r"""'it\'s' + "\t\u4e2d\ud83c\udf32\ud800" """: "it's\t中🌲\ufffd",
    "[[1, 2], [3,],][0][-1]": 2,
    "{'a b': 1, c: [2]}['a b'] + {c: [2]}.c[0]": 3,
    "[1][5]": None,
    r"/[/]\//.matches('a//')": True,
    "7\u00a0+\r\n 1": 8,
    "if(false, number('x'), 4)": 4,
    "if(missing, 1)": None,
    "not(empty(note.price))": True,
}
NUMBERS = {
    "[(4.5).round(), (-4.5).round(), 1.23456.round(3), 4.2.ceil(), (-4.2).floor(), (-3).abs()]": [
        5,
        -4,
        1.235,
        5,
        -5,
        3,
    ],
    "[price.toFixed(2), 0.5.toFixed(0), 1.005.toFixed(2)]": ["120.50", "1", "1.00"],
    "[max(3, 11, missing), min(3, -1)]": [11, -1],
    "[number(' 7.25'), number(works), number(date('1970-01-02T00:00Z'))]": [7.25, 1, 86_400_000],
    "[1 / 0, -1 / 0, 0 / 0, 1 % 0].join(' ')": "Infinity -Infinity NaN NaN",
    "price.toFixed(1) > 99": True,
    "[2, 4, 9, null, 'x'].mean() + [0.1, 0.2].sum()": 5.3,
}
TEXTS = {
    "kind + ' ' + price + works": "Oven 120.5true",
    "[kind.contains('ve'), kind.containsAll('O', 'z'), kind.containsAny('z', 'n')]": [True, False, True],
    "[kind.startsWith('Ov'), kind.endsWith('Ov'), kind.isEmpty(), kind.length]": [True, False, False, 4],
    "[kind.lower(), kind.reverse(), kind.slice(-3, -1), kind.slice(2)]": ["oven", "nevO", "ve", "en"],
    '" it\'s (very) oK ".trim().title()': "It's (Very) OK",
    "'x.y.z'.replace('.', '$1')": "x$1y$1z",
    r"['a1b2'.replace(/\d/, '_'), 'a1b2'.replace(/(.)(\d)/g, '$2$1')]": ["a_b2", "1a2b"],
    "['p;q;r'.split(';', 2), 'p1q'.split(/\\d/), 'pq'.split('')]": [["p", "q"]] * 3,
    "'ab'.repeat(3)": "ababab",
    "/^OV/i.matches(kind)": True,
    "escapeHTML('<a b=\"&\">')": "&lt;a b=&quot;&amp;&quot;&gt;",
}
LISTS = {
    "[list(1), list([1]), list(missing)]": [[1], [1], []],
    "[5, 6, 7].filter(value > 5 && index < 2).map(value * 10 + index)": [60],
    "[[1, 2], [3]].map(value.reduce(acc + value, 100))": [103, 103],
    "[1, [2, [3]]].flat().reverse().slice(1)": [2, 1],
    "['b10', null, 'B9', 10, 9].sort()": [9, 10, "B9", "b10", None],
    "[1, true, 1, '1', [1], [1]].unique()": [1, True, "1", [1]],
    "[[4, 5].containsAll(5, 4), [4, 5].containsAny([6, 5]), [4].contains(5)]": [True, True, False],
    "kind.map(value + '!')": ["Oven!"],
    "[size.keys(), size.values(), size.isEmpty(), size['wi' + 'de']]": [["wide"], [3], False, 3],
    "[1, 'a', [], {}, bought, file].map(value.isType('Object'))": [False, False, False, True, False, False],
}
DATES = {
    "(bought + '1M' + '2 hours' - '30m').toString()": "2025-02-28 01:30:00",
    "(bought + '1y 1w').format('D MMM YYYY')": "7 Feb 2026",
    "(bought + duration('3d') * 2).day": 6,
    "(bought + '2h') - bought": 7_200_000,
    "(date('2026-03-30') - date('2026-03-29')).hours": 23,
    "(date('2026-03-30') - date('2026-03-29')).days": 1,
    "(today() - link('Ada').born).years": 36,
    "(today() - '1d' - link('Ada').born).years.floor()": 35,
    "(bought - date('2025-04-30')).months": -3,
    "[now().time(), now().date() == today(), (now() - '5d').relative()]": ["10:30:00", True, "5 days ago"],
    "[date('2024-2-9 08:07:06.005')].map([value.year, value.month, value.second, value.millisecond])[0]": [
        2024,
        2,
        6,
        5,
    ],
    "[bought < '2025-02-01', bought == '2025-01-31', bought > 'soon']": [True, True, False],
    "now() - bought > duration('1 year')": True,
    "duration('45d').toString()": "45 days",
    "date(link('2024-05-06')).month": 5,
}
FILES = {
    "[file.name, file.basename, file.path, file.folder, file.ext]": ["Kiln", "Kiln", "Tools/Kiln.md", "Tools", "md"],
    "[file('plan.png').name, file('plan.png').basename, file('plan.png').size]": ["plan.png", "plan", 8],
    "[file.inFolder('tools/'), file.inFolder('Tool'), file.inFolder('/')]": [True, False, True],
    "[file.hasTag('#craft'), file.hasTag('cr'), file.hasTag('x', 'BIG'), file.hasTag('clay')]": [True, False] * 2,
    "[file.tags.contains('craft'), file.tags.contains('#big'), tags.containsAny('big')]": [True, True, False],
    "[file.tags.join(' '), tags.filter(value != '#hot').join(' ')]": ["#Craft/Clay #hot #big", "Craft/Clay"],
    "[file.hasProperty('blank'), file.hasProperty('PRICE'), file.hasProperty('x')]": [True, True, False],
    "[file.hasLink('Ada'), file.hasLink(this.file), link('Ada').linksTo(file)]": [True, True, False],
    "[owners.contains(this), owners.contains(link('Ada')), owners.contains('[[Ada]]')]": [True] * 3,
    "[owners[0] == this.favourite, owners[0] == this, link('Gone') == link('gone')]": [True, False, True],
    "[this.goal, this.note.goal, this.file.name, this.file.embeds.length]": [6, 6, "Home", 1],
    "owners[0].asFile().properties.icon": "star",
    "[file.backlinks[0].path, file.links.length, file.properties.keys()[0]]": ["Home.md", 3, "price"],
    "owners.join(' & ')": "[[Ada]] & [[Home]]",
    "cover.containsAny('jpg', 'png')": True,
    "file.asLink('it')": Link("Tools/Kiln.md", "Kiln", "it"),
    "link('[[Ada|her]]')": Link("People/Ada.md", "Ada", "her"),
    "link('https://example.org', 7)": WebLink("https://example.org", "7"),
    "image('plan.png')": Image(Link("plan.png", "plan.png")),
    "icon('flame')": Icon("flame"),
    "link('Gone').asFile()": None,
}
UNSET = {
    "[missing + 1, missing * 2, missing + '2w', missing.round(), missing.a.b, missing[0], date(missing)]": [None] * 7,
    "[missing > 0, missing <= 0, missing == 0, missing.contains(''), kind.contains(missing)]": [False] * 5,
    "[missing.isEmpty(), missing != 'done', missing == null, !missing.isTruthy()]": [True] * 4,
    "missing + ' ' + kind": " Oven",
}


@pytest.mark.parametrize(("formula", "expected"), (SYNTAX | NUMBERS | TEXTS | LISTS | DATES | FILES | UNSET).items())
def test_a_formula_gives_its_value(formula, expected):
    assert repr(value_of(formula)) == repr(expected)


def test_properties_may_have_any_name():
    assert value_of('note["Full Name"] + 评分', "People/鲁迅.md") == "周树人9"


def test_one_link_serves_as_a_list_of_one():
    assert value_of("[owners.contains(this.favourite), owners.contains(this)]", "Tools/saw 10.md") == [True, False]


def test_only_html_makes_markup_and_it_is_not_markdown():
    assert not isinstance(value_of("'<b>' + kind"), Markup)
    assert value_of("html('<b class=\"a_b\">*' + escapeHTML('<') + '</b>')").markdown == '<b class="a_b">&#42;&lt;</b>'


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("price = 1", "compare with `==`"),
        ("works and kind", "write `&&`"),
        ("full name", 'note["my name"]'),
        ("kind == “Oven”", "straight quotes"),
        ("kind == 'Oven", "close the quotes"),
        ("(1 +", "ends too early"),
        ("kind.startswith('a')", "did you mean `startsWith`"),
        ("lower(kind)", "`x.lower()`"),
        ("frobnicate()", "no function frobnicate()"),
        ("file.nmae", "did you mean `name`"),
        ("kind.slice()", "slice() takes 1 or 2 arguments, not 0"),
        ("if(works)", "if() takes 2 or 3"),
        ("price.lower()", "lower cannot take a number"),
        ("number(kind)", "not a number"),
        ("date('soon')", "date() needs a text"),
        ("bought - 'a while'", "a duration such as"),
        ("'ab'.repeat(1e12)", "query_value_size"),
        ("'a'.repeat(9999).replace('', 'b'.repeat(9999))", "query_value_size"),
        ("'a'.repeat(9999).split('').join('b'.repeat(9999))", "query_value_size"),
        ("'a'.repeat(99).split('').reduce([acc, acc], 0)", "query_value_size"),
        ("'a'.repeat(999).split('').map((value + 'b'.repeat(9999)).split('').length)", "query_steps"),
        ("link('a'.repeat(9999))", "over 2,048 characters"),
        ("!" * 9999 + "1", "nested more than"),
        ("1+" * 20_000 + "1", "over 20,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_formula_names_its_cause(formula, cause):
    with pytest.raises(QueryError) as raised:
        value_of(formula)
    assert cause in raised.value.message

import pytest

from site_builder.query.values import Link, WebLink
from tests.site_builder.query.dataview.functions.expressions import same, value

NUMBERS = {
    'number("about -2.50 kg, or 3")': -2.5,
    'number(["7th", "none", null, 4])': [7, None, None, 4],
    "round([2.5, 3.5, -2.5, 0.49999999999999994])": [3, 4, -2, 0],
    "[round(0.125, 2), round(1.005, 2), round(7.04, 1), round(1234.5, -2), round(1.5, null)]": [0.13, 1, 7, 1235, 2],
    "[trunc(-7.8), floor(-7.2), ceil(7.2), ceil(-0.2), floor(null)]": [-7, -8, 8, 0, None],
    'currencyformat([1234.565, -3], "eur")': ["€1,234.57", "-€3.00"],
    '[currencyformat(2.5, "JPY"), currencyformat(9)]': ["¥3", "$9.00"],
    '[hash("a"), hash("revenge"), hash("rev", "enue", 1)]': [7929297801672961, 4051478007546757, 8697026808958300],
    'hash("中🍋", -3)': 6950341318605452,
}
AGGREGATES = {
    '[min(4, null, 2), max([4, null, 9]), min([]), max("pear", "Quince", "apple")]': [2, 9, None, "Quince"],
    'minby(["ccc", "a", "b"], (s) => length(s))': "a",
    'maxby(["a", "ccc", "ddd"], (s) => length(s))': "ddd",
    "[maxby([5, 6], (n) => null), minby([], (n) => n), minby(null, (n) => n)]": [5, None, None],
    "[sum([1.5, 2.5]), sum([]), sum(7), product([2, 5]), average([2, 5]), average([])]": [4, None, 7, 10, 3.5, None],
    "string(average([dur(1 h), dur(2 h)]))": "1 hour, 30 minutes",
    'reduce([36, 3, 2], ["-", "/", "&"])': [31, 6, True],
    'reduce([0, ""], "|")': False,
    "reduce([2, null, 5], (total, n) => total * 10 + n)": 25,
    '[all([]), all(1, ""), any([0, "a"]), any(null), none(0, null)]': [True, False, True, False, True],
    "[all([2, 4], (n) => n < 4), any([2, 4], (n) => n < 4), none([2], (n) => n > 4)]": [False, True, True],
    "[nonnull(this.stops), nonnull(0, null), firstvalue([null, 0, 1])]": [["Oslo", "Bergen"], [0], 0],
}
LISTS = {
    '[list(), array(4, "x"), object("k", [1])]': [[], [4, "x"], {"k": [1]}],
    '[length("中文🍋"), length([[1], 2]), length({a: 1}), length(null)]': [3, 2, 1, 0],
    'sort(["b", 10, "A", null, 9])': [None, 9, 10, "A", "b"],
    "[sort([1, 3, 2], (n) => 0 - n), sort(5)]": [[3, 2, 1], 5],
    '[reverse([1, [2, 3]]), reverse("a🍋"), reverse(4)]': [[[2, 3], 1], "🍋a", 4],
    'unique([2, 1, true, 2, "1", [1], [1]])': [[1], True, 1, 2, "1"],
    'length(unique([[[Oslo]], link("Trips/Oslo", "there"), link("Oslo#Day one")]))': 2,
    "[filter([1, 0, 5], (n) => n), map([1, 2], (n) => [n]), map(null, (n) => n)]": [[1, 5], [[1], [2]], None],
    "[flat([1, list(2, list(3))]), flat([1, list(2, list(3))], 5)]": [[1, 2, [3]], [1, 2, 3]],
    "[slice([1, 2, 3], 1), slice([1, 2, 3], -2, -1), slice([1], 9)]": [[2, 3], [2], []],
    'extract([{a: 1, b: 2}, {b: 3}], "a")': [{"a": 1}, {"a": None}],
    'extract([[Oslo]], "cost")': {"cost": 40},
    'extract(this.file, "name", "folder")': {"name": "A", "folder": "Trips"},
}
SEARCHING = {
    'contains(this.stops, ["erg", "oslo", null])': [True, False, True],
    'icontains(this.stops, ["OSL", "rome"])': [True, False],
    'econtains(this.stops, ["erg", "Bergen", null])': [False, True, True],
    "[contains([1, list(2)], 2), econtains([1, list(2)], 2), contains([1], true)]": [True, False, False],
    '[contains(7, 7), contains(17, "7"), contains(null, "a"), econtains(null, "a")]': [True, False, False, False],
    '[contains({k: "v"}, "k"), contains({key: "v"}, "k"), contains([{k: 1}], "k")]': [True, False, True],
    '[contains(this, "stops"), contains(this.file, "day"), contains([[Oslo]].file, "day")]': [True, False, True],
    'contains([1, link("Oslo", "x")], [link("Trips/Oslo.md"), link("A")])': [True, False],
    'contains([1, link("Nowhere")], link("nowhere"))': True,
    '[contains(this.decomposed, "Café"), startswith(this.decomposed, "Café")]': [True, True],
    'containsword("Un café, s.v.p.", ["CAFÉ", "caf", "s.v", "un café"])': [True, False, True, True],
    'containsword("学习python编程", ["Python", "编程", "pyth"])': [True, True, False],
    '[startswith(this.stops, "O"), endswith("fjord", ["rd", "j"])]': [[True, None, False], [True, False]],
}
TEXTS = {
    '[upper(this.stops), lower("ÅS")]': [["OSLO", None, "BERGEN"], "ås"],
    '[replace("a.b.", ".", "$&"), replace("abc", "", "-"), replace("a", null, "b")]': ["a$&b$&", "a-b-c", None],
    'replace(["ab", "ab", "ab"], ["a", "b"], "_")': ["_b", "a_"],
    r'regexreplace("7/4 and 9/1", "(\d)/(\d)", "$2.$1")': "4.7 and 1.9",
    '[regextest("^B", this.stops), regexmatch("a|b", ["b", "ab"])]': [[False, False, True], [True, False]],
    '[regexmatch("^fj", "fjord"), regexmatch("fj", "fjord")]': [True, False],
    '[split("a, b,c", ", ?"), split("a-b-c", "(-)", 2), split(null, ",")]': [["a", "b", "c"], ["a", "-"], None],
    '[padleft("7", 6, "ab"), padright("中", 3), padleft("long", 2), padleft("a", 3, "")]': [
        "ababa7",
        "中  ",
        "long",
        "a",
    ],
    '[substring("fjord", 3, 1), substring("fjord", -2), substring("🍋🍋", 1, 99)]': ["jo", "fjord", "🍋"],
    '[truncate("Trondheim", 7), truncate("Trondheim", 5, "…"), truncate("Bodø", 7)]': ["Tron...", "Tron…", "Bodø"],
}
CONVERSIONS = {
    "map([null, true, [[Oslo]], this, (x) => x], (v) => typeof(v))": ["null", "boolean", "link", "object", "function"],
    "[string(2.50), string([1, list(2)]), string(date(2025-05-02))]": ["2.5", "1, [2]", "May 2nd, 2025"],
    '[join(this.stops), join([1, 2], ""), join("one", "+"), join([])]': ["Oslo, -, Bergen", "12", "one", ""],
    'display("## ==A== `b` [[Oslo|c]] <i>d</i> ~~e~~ [f](https://example.org) snake_case")': "A b c d e f snake_case",
    'display([link("Log/2025-02-03 Ferry"), link("x/Gone.md"), link("Oslo", "*O*"), null])': (
        "2025-02-03 Ferry, Gone, O, "
    ),
    'display("**" + this.risky + "**")': "<b>*x*</b> y",
    '[default(this.stops, "?"), ldefault(this.stops, "?")]': [["Oslo", "?", "Bergen"], ["Oslo", None, "Bergen"]],
    "[default(0, 1), default(null, [1]), default([], 1), ldefault(null, [])]": [0, [1], [], []],
    '[choice("", 1, 2), choice([1, 0], "y", ["n"])]': [2, ["y", ["n"]]],
}
LINKS = {
    'link("Oslo")': Link("Trips/Oslo.md", "Oslo"),
    'link("")': Link("Trips/A.md", "A"),
    'link("Trips/C# camp.md", "code")': Link("Trips/C# camp.md", "C# camp", "code"),
    'link("Trips/Oslo#Day one")': Link("Trips/Oslo.md", "Oslo > Day one", fragment="Day one"),
    'link(["Gone", null], null)': [Link("", "Gone"), None],
    'link(link("Oslo", "old"), "new").cost': 40,
    'meta([link("Oslo", "a", true), embed(link("Oslo")), embed(![[Oslo]], false)]).embed': [True, True, False],
    "meta([[Oslo#^pack|Bag]])": {
        "display": "Bag",
        "embed": False,
        "path": "Trips/Oslo.md",
        "subpath": "pack",
        "type": "block",
    },
    "meta([[Gone#Part]])": {"display": None, "embed": False, "path": "Gone", "subpath": "Part", "type": "header"},
    'elink("https://example.org", "Go")': WebLink("https://example.org", "Go"),
    'elink("example.org:8080/a")': WebLink("https://example.org:8080/a", "example.org:8080/a"),
}
VALUES = NUMBERS | AGGREGATES | LISTS | SEARCHING | TEXTS | CONVERSIONS | LINKS


@pytest.mark.parametrize("expression", VALUES)
def test_value(expression):
    assert same(value(expression), VALUES[expression])


def test_currencies_are_written_in_the_sites_language():
    assert value('currencyformat(1234.5, "EUR")', 'site.language = "de"') == "1.234,50\xa0€"

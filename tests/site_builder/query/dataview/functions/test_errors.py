import pytest

from site_builder.query.dataview.functions import function
from site_builder.query.errors import QueryError, WrongValue
from tests.site_builder.query.dataview.functions.expressions import value
from tests.site_builder.query.vaults import new_run

MANY = 'split(padleft("", 20000, "a"), "")'


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("lenght(1)", "there is no function lenght(); did you mean length()?"),
        ("zzz(1)", "there is no function zzz()"),
        ("lower()", "lower() takes 1 argument, not 0"),
        ("round(1, 2, 3)", "round() takes 1 to 2 arguments, not 3"),
        ("extract()", "extract() takes at least 1 argument, not 0"),
    ],
)
def test_a_call_that_fits_no_row_is_an_error_of_the_query(expression, message):
    with pytest.raises(QueryError) as raised:
        value(expression)
    assert raised.value.message == message


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("round(this.risky)", "round() takes (number), not (string)"),
        ("upper([true])", "upper() takes (string), not (boolean)"),
        ("length(731)", "length() takes (array or object or string), not (number)"),
        ("filter([1], 2)", "filter() takes (array, function), not (array, number)"),
        ("sum([1, null])", "in sum(), `number + null` has no meaning; leave out missing values with nonnull()"),
        ("object(731, 1)", "object() takes keys that are strings, not number"),
        ('object("a")', "object() takes a value for each key"),
        ("reduce([1], this.risky)", 'reduce() takes a function, or one of "+", "-", "*", "/", "&" and "|"'),
        ("currencyformat(1, this.risky)", 'currencyformat() takes a currency code of three letters, such as "EUR"'),
    ],
)
def test_a_wrong_value_is_named_by_its_type_alone(expression, message):
    with pytest.raises(QueryError) as raised:
        value(expression)
    assert raised.value.message == message


def test_a_wrong_value_spoils_only_its_own_row():
    lower = function("lower", 1, new_run())
    with pytest.raises(WrongValue):
        lower(3)
    assert lower("A") == "a"


def test_a_name_may_be_in_any_case():
    assert value('startsWith("ab", "a")') is True


@pytest.mark.parametrize(
    "expression",
    [
        'padleft("a", 99999999999999)',
        'replace(padleft("", 100000), " ", padleft("", 100000))',
        f'join({MANY}, padleft("", 100000))',
        f"padleft({MANY}, 200000)",
        f"contains({MANY}, {MANY})",
        f"sum(map({MANY}, (x) => [x]))",
        f"string(map({MANY}, (x) => this))",
    ],
)
def test_what_would_blow_up_meets_a_limit(expression):
    with pytest.raises(QueryError, match=r"\[limits\] query_(steps|value_size)"):
        value(expression, "limits.query_steps = 300000")

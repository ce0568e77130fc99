import pytest

from site_builder.query.errors import QueryError
from tests.site_builder.query.dataview.functions.expressions import value

OSLO = 'site.timezone = "Europe/Oslo"\n'


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('date(" 2025-07-08T09:10 ")', "2025-07-08T09:10:00+02:00"),
        ('date("tomorrow")', "2026-03-05T00:00:00+01:00"),
        ("date([[Oslo]])", "2025-06-07T00:00:00+02:00"),
        ("date([[2025-02-03 Ferry]])", "2025-02-03T00:00:00+01:00"),
        ("date([[Days/2025-12-24]])", "2025-12-24T00:00:00+01:00"),
        ("date([[Oslo|2020-01-02]])", "2020-01-02T00:00:00+01:00"),
        ("striptime(date(now))", "2026-03-04T00:00:00+01:00"),
        ("localtime(date(2025-01-01T00:00Z))", "2025-01-01T01:00:00+01:00"),
        ('date("7.8.25", "d.M.yy")', "2025-08-07T00:00:00+02:00"),
        ('date("610203", "yyMMdd")', "1961-02-03T00:00:00+01:00"),
        ('date("sat, FEB 1 2025 at 12:05 am", "EEE, MMM d yyyy \'at\' h:mm a")', "2025-02-01T00:05:00+01:00"),
        ('date("March 9, 2025, 1:02 PM", "DDD, t")', "2025-03-09T13:02:00+01:00"),
        ('date("2025年3月", "yyyy年M月")', "2025-03-01T00:00:00+01:00"),
        ('date("17.05", "dd.MM")', "2026-05-17T00:00:00+02:00"),
        ('date("08:15:01.5", "HH:mm:ss.u")', "2026-03-04T08:15:01.500000+01:00"),
        ('date("2026-W01", "kkkk-\'W\'WW")', "2025-12-29T00:00:00+01:00"),
        ('date("2024 060", "yyyy ooo")', "2024-02-29T00:00:00+01:00"),
        ('date("2025 Q4", "yyyy \'Q\'q")', "2025-10-01T00:00:00+02:00"),
        ('date("20250101 10 -0530", "yyyyMMdd H ZZZ")', "2025-01-01T16:30:00+01:00"),
        ('date("20250101 10 Asia/Tokyo", "yyyyMMdd H z")', "2025-01-01T02:00:00+01:00"),
        ('date("86400", "X")', "1970-01-02T01:00:00+01:00"),
    ],
)
def test_dates(expression, expected):
    assert value(expression, OSLO).isoformat() == expected


def test_what_is_no_date_or_duration_is_null():
    assert value('[date("soon"), date("2025-02-30"), date([[A]]), date(null, "y"), dur("long")]') == [None] * 5


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("30.02.2025", "dd.MM.yyyy"),
        ("2025-01-01 or so", "yyyy-MM-dd"),
        ("Mon 2025-02-01", "EEE yyyy-MM-dd"),
        ("2025180", "yyyy o"),
        ("2025 366", "yyyy ooo"),
        ("10 localtime", "H z"),
        ("10 Europe", "H z"),
        ("soon", "x"),
        ("9" * 30, "x"),
    ],
)
def test_a_text_that_does_not_fit_its_format_is_wrong(text, pattern):
    with pytest.raises(QueryError, match="date") as raised:
        value(f'date("{text}", "{pattern}")')
    assert text not in raised.value.message


def test_a_format_that_could_backtrack_for_ever_is_refused():
    with pytest.raises(QueryError, match="no fixed width"):
        value(f'date("{"1" * 150}x", "{"dM" * 50}")')


def test_names_are_read_in_the_sites_language_and_in_english():
    expression = 'dateformat(date(["1 März 2025", "1 May 2025"], "d MMMM yyyy"), "LLLL")'
    assert value(expression, 'site.language = "de"') == ["März", "Mai"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('dateformat([date(2025-05-06), null], "EEE d")', ["Tue 6", None]),
        ('durationformat(dur(" 100 minutes "), "hh:mm")', "01:40"),
        ("durationformat(dur(2 weeks 36 h), \"d'd' h'h'\")", "15d 12h"),
        ('durationformat(dur(90 s), "m")', "1"),
        ('durationformat(dur(1.5 s), "s.SSS")', "1.500"),
        ('durationformat(dur(-5 min), "mm")', "-05"),
        ('durationformat(dur(3 yrs), "M months")', "36 months"),
        ('durationformat(dur(26 h), "d天h小时")', "1天2小时"),
        ('durationformat(dur(61 s), "mmss")', "0101"),
    ],
)
def test_formats(expression, expected):
    assert value(expression) == expected

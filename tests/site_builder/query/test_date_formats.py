from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from site_builder.query.errors import QueryError
from site_builder.query.formats import luxon_tokens, moment_tokens
from site_builder.query.formats.dates import duration_text, format_luxon, format_moment, relative
from site_builder.query.values import Duration

EVENING = datetime(2027, 1, 3, 21, 5, 9, 42_000, ZoneInfo("America/Chicago"))
"""A Sunday, in the last ISO week of 2026 and the second American week of 2027."""


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("yyyy-MM-dd HH:mm:ss.SSS", "2027-01-03 21:05:09.042"),
        ("yy M d h m s S a", "27 1 3 9 5 9 42 PM"),
        ("E EEE cccc MMM LLLL MMMMM G", "7 Sun Sunday Jan January J AD"),
        ("kkkk-'W'WW iiii n ooo 'Q'q", "2026-W53 2027 2 003 Q1"),
        ("Z ZZ ZZZ ZZZZ ZZZZZ z", "-6 -06:00 -0600 CST Central Standard Time America/Chicago"),
        ("X x", "1799031909 1799031909042"),
        ("D | DD | DDD | DDDD", "1/3/2027 | Jan 3, 2027 | January 3, 2027 | Sunday, January 3, 2027"),
        ("t | tt | T | TTT", "9:05 PM | 9:05:09 PM | 21:05 | 21:05:09 CST"),
        ("f | FF | fff", "1/3/2027, 9:05 PM | Jan 3, 2027, 9:05:09 PM | January 3, 2027, 9:05 PM CST"),
        ("YYYY年M月 '' 'days", "YYYY年1月 ' days"),
    ],
)
def test_luxon_tokens(pattern, expected):
    assert format_luxon(EVENING, pattern, "en") == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("YYYY-MM-DD HH:mm:ss.SSS", "2027-01-03 21:05:09.042"),
        ("dddd, MMMM Do YY, h:mm a", "Sunday, January 3rd 27, 9:05 pm"),
        ("d dd ddd e E DDDD Qo", "0 Su Sun 0 7 003 1st"),
        ("GGGG-[W]WW gggg wo", "2026-W53 2027 2nd"),
        (r"[Day] \D YYYYMMDD", "Day D 20270103"),
        ("L | l | LL | ll | LTS", "01/03/2027 | 1/3/2027 | January 3, 2027 | Jan 3, 2027 | 9:05:09 PM"),
        ("LLL | llll", "January 3, 2027 9:05 PM | Sun, Jan 3, 2027 9:05 PM"),
        ("", "2027-01-03T21:05:09-06:00"),
    ],
)
def test_moment_tokens(pattern, expected):
    assert format_moment(EVENING, pattern, "en") == expected


def test_english_ordinals():
    days = (format_moment(EVENING.replace(day=day), "Do", "en") for day in (1, 11, 12, 13, 22, 31))
    assert " ".join(days) == "1st 11th 12th 13th 22nd 31st"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("zh", ["2027年1月3日 星期日", "3日", "4天前", "2小时"]),
        ("zh-TW", ["2027年1月3日 星期日", "3日", "4 天前", "2 小時"]),
        ("de-ZZ", ["3. Januar 2027 Sonntag", "3.", "vor 4 Tagen", "2 Stunden"]),
        ("qqq", ["January 3, 2027 Sunday", "3rd", "4 days ago", "2 hours"]),
    ],
)
def test_the_language_is_the_sites_and_never_the_machines(monkeypatch, language, expected):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert [
        format_luxon(EVENING, "DDD cccc", language),
        format_moment(EVENING, "Do", language),
        relative(EVENING, EVENING + timedelta(days=4), language),
        duration_text(Duration(minutes=120), language),
    ] == expected


@pytest.mark.parametrize("language", ["zh", "zh-TW", "ja", "ko", "fr", "ru", "ar", "th"])
def test_every_token_has_a_text_in_other_languages(language):
    for token in (*luxon_tokens.TOKENS.values(), *moment_tokens.TOKENS.values()):
        assert token(EVENING, language)


@pytest.mark.parametrize(
    ("delta", "expected"),
    [
        (timedelta(), "a few seconds ago"),
        (timedelta(seconds=45), "in a minute"),
        (timedelta(minutes=-44), "44 minutes ago"),
        (timedelta(minutes=45), "in an hour"),
        (timedelta(hours=-22), "a day ago"),
        (timedelta(days=25), "in 25 days"),
        (timedelta(days=-26), "a month ago"),
        (timedelta(days=100), "in 3 months"),
        (timedelta(days=-330), "a year ago"),
        (timedelta(days=-4000), "11 years ago"),
    ],
)
def test_relative_times(delta, expected):
    now = datetime(2026, 6, 15, tzinfo=UTC)
    assert relative(now + delta, now, "en") == expected


@pytest.mark.parametrize(
    ("duration", "expected"),
    [
        (Duration(hours=27), "1 day, 3 hours"),
        (Duration(days=9.5), "1 week, 2 days, 12 hours"),
        (Duration(months=14), "1 year, 2 months"),
        (Duration(hours=2, minutes=-30), "1 hour, 30 minutes"),
        (Duration(minutes=-61), "-1 hour, -1 minute"),
        (Duration(), "0 seconds"),
    ],
)
def test_durations(duration, expected):
    assert duration_text(duration, "en") == expected


def test_limits():
    for write in (format_luxon, format_moment):
        with pytest.raises(QueryError, match="over 200 characters"):
            write(EVENING, "f " * 101, "en")
    with pytest.raises(QueryError, match="too long"):
        duration_text(Duration(days=float("inf")), "en")

import subprocess
import sys

import pytest

from site_builder.query import patterns
from site_builder.query import run as runs
from site_builder.query.errors import QueryError
from site_builder.query.values import Regex
from tests.site_builder.query.vaults import new_run


@pytest.fixture(scope="module")
def run():
    return new_run()


@pytest.mark.parametrize(
    ("pattern", "flags", "matching", "other"),
    [
        (r"^\w+$", "", "plum_7", "prüne"),
        (r"^\d$", "", "7", "٧"),
        (r"\bgo\b", "", "学go语", "gone"),
        (r"^\s$", "", "\u3000", "\x1f"),
        (r"end$", "", "the end", "the end\n"),
        (r"^two$", "m", "one\r\ntwo\r\nthree", "one two"),
        (r"a.b", "", "a b", "a\rb"),
        (r"a.b", "s", "a\nb", "ab"),
        (r"a[^]b", "", "a\nb", "ab"),
        (r"a[]|b", "", "b", "a"),
        (r"^[\s\S]{2}$", "", "\nx", "x"),
        (r"[^\W\d]", "", "x", "4-"),
        (r"^[\w-.]+$", "", "a-b.c", "a,b"),
        (r"(?<pair>.)\k<pair>", "", "moon", "mono"),
        (r"^(a)?b\1$", "", "b", "ab"),
        (r"(?<=\$\d+)\.", "", "$12.5", "12.5"),
        (r"^\u4e2d\x41\ud83c\udf4b$", "", "中A🍋", "中A"),
        (r"^\p{Script=Han}\u{1F34B}$", "u", "中🍋", "a🍋"),
        (r"^\p{L}$", "", "p{L}", "a"),
        (r"^écoleß$", "i", "ÉCOLEß", "écoless"),
        (r"b", "y", "ba", "ab"),
        (r"^a{,2}$", "", "a{,2}", "aa"),
        (r"^(?:ab){e<=1}$", "", "ab{e<=1}", "ax"),
        (r"^[[:digit:]]$", "", "d]", "1"),
        (r"^[a&&b]$", "", "&", "c"),
        (r"a\Z", "", "aZ", "a"),
    ],
)
def test_a_pattern_means_what_it_does_in_javascript(run, pattern, flags, matching, other):
    assert patterns.matches(run, Regex(pattern, flags), matching)
    assert not patterns.matches(run, Regex(pattern, flags), other)


@pytest.mark.parametrize(
    ("pattern", "flags", "text", "replacement", "expected"),
    [
        ("o", "", "solo", "0", "s0lo"),
        ("o", "g", "solo", "[$&]", "s[o]l[o]"),
        (r"(\w+) (\w+)", "", "Ada Byron", "$2, $1", "Byron, Ada"),
        (r"(?<n>\d)", "g", "a1", "$<n>$<n>$<other>", "a11"),
        ("(a)|b", "g", "ab", "<$1>", "<a><>"),
        ("(a)", "", "a", r"$10 $2 $0 $$1 $<n> \1", r"a0 $2 $0 $1 $<n> \1"),
        ("-", "", "up-down", "$'$`", "updownupdown"),
        ("x*?", "g", "ax", "-", "-a-x-"),
        ("(?<=a)a|^b", "g", "baaab", "-", "-a--b"),
    ],
)
def test_replacing(run, pattern, flags, text, replacement, expected):
    assert patterns.replace(run, Regex(pattern, flags), text, replacement) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (", *", "a,  b,,c,", ["a", "b", "", "c", ""]),
        ("", "中🍋", ["中", "🍋"]),
        ("(-)|(:)", "a-b", ["a", "-", "", "b"]),
        (",", "", [""]),
        ("", "", []),
    ],
)
def test_splitting(run, pattern, text, expected):
    assert patterns.split(run, Regex(pattern), text) == expected


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(secret", "not closed"),
        ("[secret", "not closed"),
        ("secret)", "closes nothing"),
        ("*secret", "repeats nothing"),
        ("secret++", "repeats nothing"),
        ("secret(?R)", "starts no group"),
        ("secret\\", "ends in"),
        ("secret[z-a]", "out of order"),
        ("secret{3,1}", "out of order"),
        ("(?<secret>a)(?<secret>b)", "two groups"),
        (r"(?<a>x)\k<secret>", "does not have"),
        ("secret" * 200, "over 1,000 characters"),
        ("secret{999999999999}", "written out"),
        ("((secret{99}){99}){99}", "written out"),
        ("(" * 30 + "secret" + ")+" * 30, "written out"),
        ("(" * 400 + "secret" + ")" * 400, "nested"),
    ],
)
def test_a_bad_pattern_is_refused_and_not_quoted(pattern, cause):
    with pytest.raises(QueryError, match=cause) as raised:
        patterns.compiled(Regex(pattern))
    assert "secret" not in raised.value.message


@pytest.mark.parametrize("flags", ["x", "gg"])
def test_bad_flags_are_refused(flags):
    with pytest.raises(QueryError, match="flag"):
        patterns.compiled(Regex("a", flags))


def test_a_result_is_refused_as_it_grows(run):
    with pytest.raises(QueryError, match="query_value_size"):
        patterns.replace(run, Regex("", "g"), "a" * 100_000, "$'")
    with pytest.raises(QueryError, match="query_value_size"):
        patterns.split(run, Regex("(?=(.*))"), "a" * 100_000)


def test_endless_backtracking_is_stopped(monkeypatch):
    monkeypatch.setattr(runs, "_PATTERN_SECONDS", 0.05)
    with pytest.raises(QueryError, match="simplify"):
        patterns.replace(new_run(), Regex(r"^(a|aa)+\1$", "g"), "a" * 200 + "!", "")


def test_the_slow_libraries_wait_until_they_are_used():
    modules = "site_builder.query.patterns, site_builder.query.dataview.functions"
    script = f"import sys, {modules}; print(*sys.modules.keys() & {{'regex', 'babel'}})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""

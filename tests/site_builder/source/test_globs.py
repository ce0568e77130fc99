import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.source.globs import Exclusion, Globs


@pytest.mark.parametrize(
    ("entry", "path", "selects", "excludes"),
    [
        ("**/*.md", "a.md", True, True),
        ("**/*.md", "a/b/c.md", True, True),
        ("*.md", "a/b.md", False, False),
        ("a/**/b.md", "a/b.md", True, True),
        ("hr/**", "hr/a/b.png", True, True),
        ("hr/**", "hr2/a.md", False, False),
        ("hr/**", "HR/a.md", False, True),
        ("hr", "hr/a/b.md", False, True),
        ("hr/", "hr/b.md", False, True),
        ("hr/*", "hr/a/b.md", False, True),
        ("hr/**.md", "hr/a/b.md", False, True),
        ("hr", "hr.md", False, False),
        ("cafe\u0301/*", "café/a.md", True, True),
        ("?.md", "春.md", True, True),
        ("[a-c].md", "b.md", True, True),
        ("[!a-c].md", "b.md", False, False),
        ("[old]/**", "[old]/a.md", True, True),
        ("a+b (1).md", "a+b (1).md", True, True),
    ],
)
def test_selecting_is_narrow_and_excluding_is_wide(entry, path, selects, excludes):
    assert (Globs([entry]).matches(path), Exclusion([entry]).matches(path)) == (selects, excludes)


@pytest.mark.parametrize("patterns", [Globs, Exclusion])
def test_an_entry_that_names_a_file_is_that_file_alone(patterns):
    assert not patterns(["a[1].md"], files={"a[1].md"}).matches("a1.md")


@settings(derandomize=True, deadline=None)
@given(st.text("aZé[]!^-*?\\(|", min_size=1, max_size=8))
def test_any_entry_matches_its_own_spelling(entry):
    assert Globs([entry]).matches(entry)
    assert Exclusion([entry]).matches(entry)

from datetime import UTC, datetime

import pytest

from site_builder.query.dataview.fields import canonical_name
from site_builder.query.values import Duration
from tests.site_builder.query.dataview.running import Notes, named

INLINE = {
    "12": 12,
    "-0.5": -0.5,
    "True": True,
    "": None,
    "2024-05": datetime(2024, 5, 1, tzinfo=UTC),
    "2024-02-30": "2024-02-30",
    "2024-05-06 07:08": "2024-05-06 07:08",
    "1h, 75 min": Duration(hours=2, minutes=15),
    "5 miles": "5 miles",
    "1, 2,3": [1, 2, 3],
    '"a, b", "c"': ["a, b", "c"],
    '"12"': "12",
    "red, green": "red, green",
    "[[B]], [[C]]": ["B", "C"],
    "see [[B]]": "see [[B]]",
    "#a, #b/c": ["#a", "#b/c"],
}


def test_inline_values_are_typed():
    notes = Notes({"A.md": "\r\n".join(f"f{n}:: {text}" for n, text in enumerate(INLINE)), "B.md": ""})
    assert {text: named(notes.value(f"this.f{n}")) for n, text in enumerate(INLINE)} == INLINE


def test_a_repeated_name_has_a_list_and_a_tasks_field_is_not_the_pages():
    notes = Notes({"A.md": "---\nx: 1\ntime: 4 min\n---\nx:: 2\n\n- item [x:: 3]\n- [ ] task [x:: 4]"})
    assert notes.value("[this.x, this.time]") == [[1, 2, 3], Duration(minutes=4)]


@pytest.mark.parametrize(
    ("name", "canonical"),
    [("Due  Date", "due-date"), ("**Done?**", "done"), ("截止 日期", "截止-日期"), ("👍🏽", "👍🏽")],
)
def test_a_name_has_a_canonical_form(name, canonical):
    assert canonical_name(name) == canonical


def test_the_implicit_fields_of_a_page():
    notes = Notes(
        {
            "A.md": "[[Trip 20240506]]",
            "log/Trip 20240506.md": '---\naliases: [Away]\non: 2024-01-02\nwith: "[[A]]"\nfile: x\n---\n#go/by/rail',
        }
    )
    expected = {
        "name": "Trip 20240506",
        "folder": "log",
        "path": "log/Trip 20240506.md",
        "ext": "md",
        "tags": ["#go", "#go/by", "#go/by/rail"],
        "etags": ["#go/by/rail"],
        "aliases": ["Away"],
        "inlinks": ["A"],
        "outlinks": ["A"],
        "day": datetime(2024, 5, 6, tzinfo=UTC),
        "mday": datetime(2026, 3, 4, tzinfo=UTC),
        "starred": False,
        "frontmatter.on": "2024-01-02",
        "frontmatter.with": "[[A]]",
        "nonsense": None,
    }
    directly = notes.table(f'TABLE WITHOUT ID {", ".join(f"file.{name}" for name in expected)} FROM "log"')[0]
    assert dict(zip(expected, directly, strict=True)) == expected
    assert {name: named(notes.value(f"[[Trip 20240506]].file.{name}")) for name in expected} == expected


def test_a_date_field_gives_the_day_before_the_name_does():
    notes = Notes({"2020-01-01.md": "Date:: 2021-02-03", "2020-19-45.md": "", "B.md": "day:: [[2022-03-04]]"})
    assert notes.table("TABLE file.day.year WHERE file.day") == [["2020-01-01", 2021], ["B", 2022]]

import json

import pytest
from msgspec.structs import replace

from reader_service.publishing.from_areas.change import Rules
from reader_service.publishing.from_areas.choices import literal, place_of
from reader_service.publishing.from_areas.file_text import with_change
from site_builder.areas import Area
from site_builder.source.access import parse_access
from site_builder.source.globs import Exclusion

FIRST = '{"read": [ "HR" ], "name": "People",  "documents": ["HR/**"], "guests": false}'
SECOND = '{\n\t\t"name": "Odd ] , {",\n\t\t"documents": ["a]/**"],\n\t\t"read": [],\n\t\t"write": ["Leads"]\n\t}'
TEXT = f'{{"areas": [\n\t{FIRST},\n\t{SECOND}\n], "version": 1}}\n'
NEW = Area("供应商", ("Vendors/**",), ("everyone", "vendors"), guests=True)


def changed(data, place, new):
    before = parse_access(data).areas.all if data else ()
    return with_change(data, Rules(before, None if place is None else before[place], new))


def test_an_edit_keeps_the_other_areas_bytes_and_its_own_order_and_spelling():
    people = parse_access(TEXT.encode()).areas.all[0]
    edited = changed(TEXT.encode(), 0, replace(people, read=("hr", "board"), write=()))
    written = '{"read": ["HR", "board"], "name": "People", "documents": ["HR/**"], "guests": false, "write": []}'
    assert edited.decode() == TEXT.replace(FIRST, written)


def test_an_area_on_several_lines_stays_so_with_its_line_ends_and_byte_order_mark():
    data = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
    edited = changed(data, 1, replace(parse_access(data).areas.all[1], write=None))
    assert edited == data.replace(b',\r\n\t\t"write": ["Leads"]', b"")


@pytest.mark.parametrize("text", [TEXT, json.dumps(json.loads(TEXT)), json.dumps(json.loads(TEXT), indent=4)])
def test_areas_are_added_and_removed_in_any_layout(text):
    first, second = parse_access(text.encode()).areas.all
    added = changed(text.encode(), None, NEW)
    assert parse_access(added).areas.all == (first, second, NEW)
    assert changed(added, 2, None).decode() == text
    assert parse_access(changed(added, 1, None)).areas.all == (first, NEW)
    empty = changed(changed(text.encode(), 0, None), 0, None)
    assert json.loads(empty) == {"version": 1, "areas": []}
    assert parse_access(changed(empty, None, NEW)).areas.all == (NEW,)


def test_the_first_area_makes_the_file():
    assert '\n      "name": "供应商",\n' in changed(None, None, NEW).decode()


@pytest.mark.parametrize(("folder", "other"), [("[abc]", "a"), ("What?", "Whats"), ("!Inbox", "Inbox"), ("A*", "AB")])
def test_a_picked_folder_matches_itself_alone(folder, other):
    entry = f"{literal(folder)}/**"
    [area] = parse_access(changed(None, None, replace(NEW, documents=(entry,)))).areas.all
    assert Exclusion(area.documents).matches(f"{folder}/a.md")
    assert not Exclusion(area.documents).matches(f"{other}/a.md")
    assert (place_of(entry).kind, place_of(entry).label) == ("folder", folder)

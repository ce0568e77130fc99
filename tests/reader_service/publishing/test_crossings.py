from itertools import combinations, product

import pytest

from reader_service.publishing.crossings import Groups, gained
from reader_service.publishing.moves import find_moves
from site_builder.areas import Area, Reader, may_flow

pytestmark = pytest.mark.one_database

GROUPS = ("a", "b", "c")
AREAS = [
    Area("", (), read, guests=guests)
    for read in ((), ("a",), ("a", "b"), ("c",), ("everyone",), ("everyone", "b"))
    for guests in (False, True)
]


def subsets(items, most):
    return [chosen for size in range(most + 1) for chosen in combinations(items, size)]


def test_the_groups_that_gain_a_note_hold_everyone_who_does():
    people = [Reader(frozenset(groups), is_guest) for groups in subsets(GROUPS, 3) for is_guest in (False, True)]
    for before, after in product(subsets(AREAS, 2), repeat=2):
        named = gained(before, after)
        winners = [person for person in people if person.reads(after) and not person.reads(before)]
        assert bool(named) == bool(winners) == (not may_flow(before, after))
        assert all(person.groups_among(named.guests if person.is_guest else named.members) for person in winners)


def test_those_who_had_it_already_are_not_named():
    before, after = Area("", (), ("a",)), Area("", (), ("a", "b"), guests=True)
    assert gained((before,), (after,)) == Groups(members=("b",), guests=("a", "b"))


def test_a_move_is_told_by_its_bytes_its_words_or_its_name():
    gone = {"x/a.png": b"1", "x/b.md": b"one two three four five", "x/c.md": b"old"}
    arrived = {"d.png": b"1", "e.md": b"one two three four six", "c.md": b"new", "f.md": b"other", "a.png": b"2"}
    assert find_moves(gone, arrived) == {"d.png": "x/a.png", "e.md": "x/b.md", "c.md": "x/c.md"}

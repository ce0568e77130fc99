import itertools
import random

from site_builder.areas import Area, Reader, may_flow

GROUPS = ("a", "b", "c")
READERS = [
    Reader(frozenset(groups), is_guest)
    for size in range(len(GROUPS) + 1)
    for groups in itertools.combinations(GROUPS, size)
    for is_guest in (False, True)
]


def area(*read, write=None, guests=False):
    return Area("name", ("**",), read, write, guests)


def test_text_flows_just_where_every_reader_of_the_host_reads_the_source():
    chance = random.Random(1)

    def some_areas():
        return [
            area(*chance.sample([*GROUPS, "everyone"], chance.randint(1, 3)), guests=chance.random() < 0.6)
            for _ in range(chance.randint(0, 3))
        ]

    for _ in range(3000):
        source, host = some_areas(), some_areas()
        assert may_flow(source, host) == all(reader.reads(source) for reader in READERS if reader.reads(host))


def test_a_guest_reads_only_public_notes_and_areas_for_guests_that_name_a_group_of_theirs():
    guest = Reader(frozenset({"a", "everyone"}), is_guest=True)
    assert guest.reads([], public=True)
    assert guest.reads([area("a", guests=True)])
    for areas in ([], [area("a")], [area("everyone", guests=True)], [area("a", guests=True), area("everyone")]):
        assert not guest.reads(areas)
    assert not guest.writes([area("a", guests=True)])


def test_writing_needs_reading_and_every_list_of_writers():
    member = Reader(frozenset({"a"}))
    assert member.writes([])
    assert member.writes([area("everyone", write=("a",)), area("a", "b")])
    for areas in ([area("b", write=("a",))], [area("a", write=())], [area("a"), area("a", write=("b",))]):
        assert not member.writes(areas)

"""Files that are not notes."""

import json

import pytest

from reader_service.merging.files import merge_file
from site_builder.markdown.model import Options


def merged(path, base, ours, theirs):
    return merge_file(path, base, ours, theirs, Options())


def outcomes(found):
    [place] = found.conflicts
    assert place.both is None
    return [found.merged.replace(place.marked, side) for side in (place.ours, place.theirs)]


def manifest(*documents, **rest):
    return json.dumps({"version": 1, "documents": documents, **rest}, indent=2, ensure_ascii=False) + "\n"


def canvas(**cards):
    return json.dumps({"nodes": [{"id": name, **card} for name, card in cards.items()]}, indent="\t")


def test_entries_that_both_add_to_a_manifest_are_kept_from_either_side():
    base, ours, theirs = manifest("a.md", "x.md"), manifest("a.md", "x.md", "乙.md"), manifest("a.md", "c.md")
    for sides in ((ours, theirs), (theirs, ours)):
        found = merged("manifests/public-documents.json", base, *sides)
        assert (found.merged, found.conflicts) == (manifest("a.md", "c.md", "乙.md"), [])


def test_two_edits_of_one_entry_make_no_third_and_other_changes_stay():
    ours, theirs = manifest("Team/plans/*.md"), manifest("HR/plans/**", exclude=["b.md"])
    found = merged("a.json", manifest("HR/plans/*.md"), ours, theirs)
    assert outcomes(found) == [manifest("Team/plans/*.md", exclude=["b.md"]), theirs]


def test_the_cards_of_a_canvas_merge_by_their_ids():
    base = canvas(a={"x": 0, "text": "Old"})
    found = merged("b.canvas", base, canvas(a={"x": 5, "text": "Old"}, b={}), canvas(a={"x": 0, "text": "New"}, c={}))
    assert (found.merged, found.conflicts) == (canvas(a={"x": 5, "text": "New"}, b={}, c={}), [])


def test_a_base_merges_by_lines():
    found = merged("a.base", "# Ours\na: 1\nb: 2\n", "# Ours\na: 3\nb: 2\n", "# Ours\na: 1\nb: 4\n")
    assert (found.merged, found.conflicts) == ("# Ours\na: 3\nb: 4\n", [])


@pytest.mark.parametrize(
    ("path", "base", "ours", "theirs"),
    [
        ("a.base", "a: 1\n", "limit: 2\na: 1\n", "a: 1\nlimit: 3\n"),
        ("pressmark.toml", "a = 1\n", "b = 2\na = 1\n", "a = 1\nb = 3\n"),
        ("a.json", "[1,\n2", "[3,\n2", "[1,\n4"),
        ("a.excalidraw.md", "AAAA\n\nBBBB\n", "CCCC\n\nBBBB\n", "AAAA\n\nDDDD\n"),
        ("a.css", None, "a {}\n", "b {}\n"),
    ],
)
def test_what_a_merge_would_break_is_taken_whole_from_one_side(path, base, ours, theirs):
    assert outcomes(merged(path, base, ours, theirs)) == [ours, theirs]

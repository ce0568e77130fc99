import json

import pytest

from reader_service.sync.manifests import merged_access_file, merged_manifest
from tests.workspaces import access_file


def manifest(documents, **more):
    return json.dumps({"version": 1, "documents": list(documents), **more}, indent=4).encode()


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [("abcx", "abcy", "abcxy"), ("abcx", "abcx", "abcx"), ("bcx", "aybc", "ybcx"), ("abcx", "cba", "cbax")],
)
def test_both_sides_entries_keep_their_places(ours, theirs, merged):
    assert merged_manifest(manifest("abc"), manifest(ours), manifest(theirs)).strip() == manifest(merged)


def test_redirects_and_exclusions_merge_in_a_file_with_crlf_and_a_bom():
    sides = (
        manifest("a"),
        manifest("a", redirects={"o.md": "a.md"}),
        manifest("a", redirects={"p.md": "a.md"}, exclude=["x"]),
    )
    merged = merged_manifest(*(b"\xef\xbb\xbf" + side.replace(b"\n", b"\r\n") for side in sides))
    assert json.loads(merged) == json.loads(manifest("a", redirects={"o.md": "a.md", "p.md": "a.md"}, exclude=["x"]))
    assert (merged[:3], merged.count(b"\n")) == (b"\xef\xbb\xbf", merged.count(b"\r\n"))


def test_an_invalid_manifest_is_not_merged():
    assert merged_manifest(manifest("a"), manifest("ab"), b"{") is None


def test_new_areas_merge_but_two_changes_of_one_do_not():
    def areas(*listed):
        return json.dumps(access_file(*listed)).encode()

    hr, law, ops = (("HR/**", ["hr"]), ("Law/**", ["law"]), ("Ops/**", ["ops"]))
    assert json.loads(merged_access_file(areas(hr), areas(hr, law), areas(hr, ops))) == access_file(hr, law, ops)
    assert merged_access_file(areas(hr), areas(("HR/**", ["a"])), areas(("HR/**", ["b"]))) is None

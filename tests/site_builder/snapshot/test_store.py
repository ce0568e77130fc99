import itertools
import json

import pytest

from site_builder.diagnostics import Refused
from site_builder.snapshot.diff import Changes, compare
from site_builder.snapshot.listing import list_snapshots
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.snapshot.names import resolve_id
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.store import BUILT, Store, object_key
from site_builder.snapshot.verify import verify_store
from tests.site_builder.snapshot.samples import snapshot_of

FIRST = snapshot_of({"a.md": "one", "笔记.md": "二"})
SECOND = snapshot_of({"a.md": "changed", "笔记.md": "二", "new.md": "three"})


def put(blobs, snapshot):
    with Store(blobs).writing() as store:
        store.add(snapshot)
        store.point(BUILT, Pointer(snapshot.id, snapshot.id))
    return Store(blobs)


def contents(blobs):
    return {key: blobs.get(key) for folder in ("objects/", "manifests/", "pointers/") for key in blobs.list(folder)}


class FailingBlobs:
    """Fails once, just after its Nth write."""

    def __init__(self, blobs, writes):
        self.blobs, self.writes = blobs, writes
        self.get, self.list, self.delete = blobs.get, blobs.list, blobs.delete
        self.stream, self.at_once = blobs.stream, blobs.at_once

    def put(self, blobs):
        for blob in blobs:
            self.blobs.put([blob])
            self.writes -= 1
            if self.writes == 0:
                self.fail()

    def fail(self):
        raise OSError("No space left on device")


def test_a_stored_snapshot_opens_as_it_was(blobs):
    store = put(blobs, FIRST)
    opened = store.open(FIRST.id)
    assert opened.manifest == FIRST.manifest
    assert opened.html(opened.documents["笔记.md"]) == "二"
    assert sha256(store.manifest_json(FIRST.id)) == FIRST.id


def test_storing_a_snapshot_again_changes_nothing(blobs):
    put(blobs, FIRST)
    before = contents(blobs)
    put(blobs, FIRST)
    assert contents(blobs) == before


def test_the_store_grows_with_the_change_and_not_with_the_vault(blobs):
    texts = {f"note {number}.md": "same" for number in range(1000)}
    put(blobs, snapshot_of(texts))
    before = contents(blobs)
    changed = snapshot_of({"added.md": "new"} | texts | {"note 500.md": "edited"})
    put(blobs, changed)
    growth = sum(len(data) for name, data in contents(blobs).items() if name not in before)
    assert growth < len(canonical_json(changed.manifest)) / 10


@pytest.mark.parametrize(
    "damage", [lambda blobs, key: blobs.put([(key, b"\xff{")]), lambda blobs, key: blobs.delete(key)]
)
def test_damage_to_any_file_is_found_and_then_mended_by_storing_again(blobs, damage):
    store = put(blobs, FIRST)
    for name in [name for name in contents(blobs) if name.startswith(("objects", "manifests"))]:
        damage(blobs, name)
        assert {found.code for found in verify_store(store).diagnostics} == {"damaged_store"}, name
        put(blobs, FIRST)
        assert verify_store(store).diagnostics == ()


def test_beside_a_trusted_snapshot_all_that_is_new_is_stored_and_the_rest_is_not_read_back(blobs):
    texts = {f"note {number}.md": f"text {number}" for number in range(100)}
    first, second = snapshot_of(texts), snapshot_of(texts | {"note 99.md": "edited", "added.md": "new"})
    store = put(blobs, first)
    damaged = sha256(b"text 40")
    blobs.put([(object_key(damaged), b"rubbish")])
    store.add(second, trusted=first.id)
    assert [fault.path.rpartition("/")[2] for fault in verify_store(store).diagnostics] == [damaged]
    store.add(second)
    assert verify_store(store).diagnostics == ()


def test_a_damaged_object_is_never_read(blobs):
    store = put(blobs, FIRST)
    blobs.put([(object_key(sha256(b"one")), b"two")])
    with pytest.raises(Refused, match="does not match its hash"):
        store.open(FIRST.id).html(FIRST.documents["a.md"])
    assert verify_store(store).damaged == (FIRST.id,)


def test_a_failure_at_any_write_leaves_the_store_as_it_was(blobs):
    put(blobs, FIRST)
    before = contents(blobs)
    for writes in itertools.count(1):
        try:
            put(FailingBlobs(blobs, writes), SECOND)
            break
        except OSError:
            assert contents(blobs) == before
    assert writes > 5


def test_the_store_is_sound_after_every_write_so_a_kill_is_harmless(blobs):
    faults = []

    class VerifiedBlobs(FailingBlobs):
        def fail(self):
            self.writes = 1
            faults.append(verify_store(Store(blobs)).diagnostics)

    put(VerifiedBlobs(blobs, 1), SECOND)
    assert set(faults) == {()}


def test_a_store_of_a_newer_format_is_refused(blobs):
    blobs.put([("store.json", json.dumps({"format": 2, "more": True}).encode())])
    with pytest.raises(Refused, match="Upgrade Pressmark"):
        Store(blobs)


def test_a_damaged_record_hides_no_other_from_the_list(blobs):
    put(blobs, FIRST)
    store = put(blobs, SECOND)
    blobs.put([(f"manifests/{FIRST.id}.json", b"{")])
    listed, faults = list_snapshots(store)
    assert [(item.snapshot_id, item.pointers[0]) for item in listed] == [(SECOND.id, BUILT)]
    assert [fault.code for fault in faults] == ["damaged_store"]


def test_a_prefix_names_a_snapshot_only_if_it_fits_one(blobs):
    others = (snapshot_of({"a.md": str(number)}) for number in itertools.count())
    put(blobs, next(other for other in others if other.id[0] == FIRST.id[0]))
    store = put(blobs, FIRST)
    assert resolve_id(store, FIRST.id[:10].upper()) == FIRST.id
    for name, code in [(FIRST.id[0], "ambiguous_snapshot"), ("", "unknown_snapshot"), ("../x", "unknown_snapshot")]:
        with pytest.raises(Refused, match=code):
            resolve_id(store, name)


def test_a_difference_names_what_came_went_and_changed():
    assert compare(FIRST, SECOND).documents == Changes(added=["new.md"], removed=[], changed=["a.md"])
    assert compare(SECOND, FIRST).documents.removed == ["new.md"]
    assert compare(FIRST, snapshot_of({"笔记.md": "二", "a.md": "one"}, "public")).other == ["audience", "order"]

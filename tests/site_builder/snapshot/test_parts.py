"""Encoding and reading only what changed gives the same as doing it all."""

import random

import pytest
from msgspec.structs import replace

from site_builder.areas import Area
from site_builder.diagnostics import Refused
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.model import Attachment, Snapshot, SnapshotManifest, canonical_json, sha256
from site_builder.snapshot.parts import Encoder
from site_builder.snapshot.reopening import ManifestReader, SoundRecords
from site_builder.snapshot.store import Store, object_key, record_key
from tests.site_builder.snapshot.samples import snapshot_of

MANIFEST = snapshot_of({f"{number}.md": "Text" for number in range(200)}).manifest
OBJECTS = {sha256(b"Text"): b"Text"}


def stored(text):
    OBJECTS[sha256(text.encode())] = text.encode()
    return sha256(text.encode())


def note_at(path):
    return replace(MANIFEST.documents[0], path=path, body_sha256=stored(path))


class InMemory(FileBlobs):
    def __init__(self):
        self.files, self.read = {}, []

    def get(self, key):
        self.read.append(key)
        return self.files.get(key)

    def stream(self, key):
        if key not in self.files:
            raise FileNotFoundError
        yield self.files[key]

    def put(self, blobs):
        self.files |= {key: content if isinstance(content, bytes) else b"".join(content) for key, content in blobs}
        return {}


def built(manifest, encoder=None):
    return Snapshot.of(manifest, OBJECTS.__getitem__, encoder=encoder)


def edited(manifest, place, **fields):
    documents = list(manifest.documents)
    documents[place] = replace(documents[place], **fields)
    return replace(manifest, documents=tuple(documents))


def changed_at_random(entries, chance, new):
    start = chance.choice([0, len(entries), chance.randint(0, len(entries))])
    kept = entries[:start], entries[start + chance.choice([0, 1, 1, 10, 200]) :]
    added = [new(f"{chance.random()}.md") for _ in range(chance.choice([0, 1, 1, 10, 90]))]
    return (*kept[0], *added, *kept[1]) if chance.random() < 0.9 else (*kept[1], *kept[0])


@pytest.mark.parametrize("seed", range(4))
def test_each_of_a_series_is_encoded_and_read_as_if_it_were_the_first(seed):
    chance, encoder, sound, store = random.Random(seed), Encoder(), SoundRecords(), Store(InMemory())
    reader = ManifestReader(SnapshotManifest, sound)
    manifest = replace(MANIFEST, areas=(Area("Empty", (), ("hr",)),))
    trusted = None
    for _ in range(40):
        files = changed_at_random(manifest.attachments, chance, lambda path: Attachment(path, stored(path), 4, ""))
        notes = changed_at_random(manifest.documents, chance, lambda path: note_at(path))
        manifest = replace(manifest, attachments=files, documents=notes)
        snapshot = built(manifest, encoder)
        assert snapshot.encoded == canonical_json(manifest)
        assert (snapshot.id, snapshot.parts) == (sha256(snapshot.encoded), built(manifest).parts)
        store.add(snapshot, trusted)
        trusted = snapshot.id
        assert not store.faults(set(manifest.objects()))
        if chance.random() < 0.5:
            sound.note_built(snapshot)
        assert store.open(snapshot.id, reader).manifest == manifest


def test_an_equal_value_of_another_type_is_encoded_again():
    encoder = Encoder()
    built(edited(MANIFEST, 100, properties={"done": 1}), encoder)
    assert b'"done":true' in built(edited(MANIFEST, 100, properties={"done": True}), encoder).encoded


@pytest.fixture
def two():
    """The first is open, and the second differs from it in one title."""
    blobs, sound = InMemory(), SoundRecords()
    store, reader = Store(blobs), ManifestReader(SnapshotManifest, sound)
    first, second = built(MANIFEST), built(edited(MANIFEST, 100, title="New"))
    store.add(first)
    store.add(second)
    store.open(first.id, reader)
    return blobs, sound, lambda snapshot: store.open(snapshot.id, reader), first, second


def test_of_a_snapshot_built_here_only_new_parts_and_the_two_ends_are_read(two):
    blobs, sound, open_snapshot, _, second = two
    sound.note_built(second)
    blobs.read.clear()
    assert open_snapshot(second).manifest == second.manifest
    assert len([key for key in blobs.read if key.startswith("objects/")]) == 3


def test_a_record_that_lists_another_snapshots_parts_is_refused(two):
    blobs, sound, open_snapshot, first, second = two
    sound.note_built(second)
    blobs.files[record_key(second.id)] = blobs.files[record_key(first.id)]
    with pytest.raises(Refused, match="do not hash to its id"):
        open_snapshot(second)


def test_a_manifest_that_was_cut_elsewhere_opens(two):
    blobs, _, open_snapshot, _, second = two
    record = replace(Store(blobs).record(second.id), parts=(second.id,))
    blobs.put([(object_key(second.id), second.encoded), (record_key(second.id), canonical_json(record))])
    assert open_snapshot(second).manifest == second.manifest


@pytest.mark.parametrize("digest", ["", "../" * 21 + "a", "A" * 64, "é" * 64, "a" * 128])
def test_a_record_whose_part_is_no_hash_is_damaged(two, digest):
    blobs, _, open_snapshot, _, second = two
    key = record_key(second.id)
    blobs.files[key] = blobs.files[key].replace(second.parts[1].digest.encode(), digest.encode())
    with pytest.raises(Refused, match="cannot be read"):
        open_snapshot(second)

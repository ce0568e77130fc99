import gzip
import random

import pytest

from site_builder.outputs.search.index import index_files
from site_builder.outputs.urls import plan_urls
from tests.site_builder.outputs.snapshots import note, snapshot_of
from tests.site_builder.outputs.varied import varied_note


def index_of(notes, cache=None, read=None):
    snapshot = snapshot_of(*notes)
    return index_files(snapshot, plan_urls(snapshot.manifest), cache, lambda *_: read is None or read.append(1))


def varied(chance, count):
    return [varied_note(chance, f"{chance.choice('ab')}/{number}.md") for number in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_renames_and_deletions_a_warm_index_equals_a_cold_one(tmp_path, seed):
    chance = random.Random(seed)
    notes = varied(chance, 62)
    for step in range(10):
        chosen = notes.pop(chance.randrange(len(notes)))
        edited, renamed = varied_note(chance, chosen["path"]), chosen | {"path": f"new/{step}.md"}
        moved, superseded = chosen | {"permalink": f"at{step}"}, chosen | {"superseded": True}
        notes += chance.choice([[], [edited], [renamed], [chosen, renamed], [moved], [superseded]])
        chance.shuffle(notes)
        assert index_of(notes, tmp_path) == index_of(notes), step


def test_a_warm_index_equals_a_cold_one_when_a_long_note_changes_the_number_of_shards(tmp_path):
    others, counts = [note(f"{number}.md", f"<p>{'common ' * 70}</p>") for number in range(20)], []
    for length in (1, 900, 300, 1):
        words = " ".join(f"w{number} common" for number in range(length))
        notes = [*others, note("Long.md", f"<p>{words}</p>")]
        files = index_of(notes, tmp_path)
        assert files == index_of(notes)
        assert any("/shards/value-" in name for name in files)
        counts.append(sum("/shards/" in name and "value" not in name for name in files))
    assert counts[0] == counts[3] < counts[2] < counts[1]


def test_an_edit_reads_one_document_and_rewrites_few_shards(tmp_path):
    notes, read = varied(random.Random(0), 300), []
    before = index_of(notes, tmp_path)
    chosen = next(each for each in notes if len(each["sections"]) > 5)
    chosen["html"] = chosen["html"].replace('<h2 id="s3">', '<p>Marmots</p><h2 id="s3">')
    after = index_of(notes, tmp_path, read)
    shards = [name for name in after if "/shards/" in name]
    assert len(read) == 1
    assert 0 < len(set(shards) - set(before)) < len(shards) / 10


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"=ext", b"=tex") + b"."])
def test_a_damaged_cache_is_not_believed(tmp_path, damage):
    sound = index_of([note("A.md")], tmp_path)
    (tmp_path / "site-index").write_bytes(damage((tmp_path / "site-index").read_bytes()))
    assert index_of([note("A.md")], tmp_path) == sound


def test_a_word_that_is_removed_leaves_no_trace(tmp_path):
    def holds(files):
        return any(b"zqx" in gzip.decompress(data) for name, data in files.items() if name.endswith(".bin"))

    others = varied(random.Random(0), 20)
    assert holds(index_of([*others, note("A.md", "<p>Zqx</p>")], tmp_path))
    assert not holds(index_of([*others, note("A.md")], tmp_path))

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import pytest

from site_builder.diagnostics import Refused, error
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.search.files import KEPT
from site_builder.snapshot.search.indexes import Indexes, NotQuick
from tests.site_builder.snapshot.samples import snapshot_of

WORDS = ["apple", "apples", "apply", "banana", "cherry", "c#", "max_wait", "数据", "备份", "猫"]


def found(indexes, snapshot, query):
    return [hit.path for hit in indexes.search(snapshot, query, snapshot.documents, 10)]


def files(cache):
    return list((cache / "search").iterdir())


def unreadable(snapshot):
    def refuse(digest):
        raise Refused(error("damaged_store", "Damaged."))

    return replace(snapshot, read=refuse)


def test_a_derived_index_answers_as_a_fresh_one_does(tmp_path):
    chance, texts, derived = random.Random(1), {}, Indexes(tmp_path / "derived")
    for step in range(30):
        for _ in range(3):
            texts[f"{chance.randrange(12)}.md"] = " ".join(chance.choices(WORDS, k=chance.randrange(6)))
        texts.pop(f"{chance.randrange(12)}.md", None)
        snapshot, fresh = snapshot_of(texts), Indexes(tmp_path / str(step))
        for query in [*WORDS, "ap", "bananna", "cherry apple 数据备份"]:
            assert derived.search(snapshot, query, texts, 10) == fresh.search(snapshot, query, texts, 10)


@pytest.mark.parametrize("has_areas", [False, True])
def test_an_index_that_is_taken_over_answers_as_a_fresh_one_does(tmp_path, has_areas):
    chance, texts, running, snapshots = random.Random(2), {}, Indexes(tmp_path / "running"), []
    paths = frozenset(f"{number}.md" for number in range(9))
    for step in range(15):
        for _ in range(3):
            texts[f"{chance.randrange(12)}.md"] = " ".join(chance.choices(WORDS, k=chance.randrange(9)))
        texts.pop(f"{chance.randrange(12)}.md", None)
        snapshots.append(snapshot_of(texts))
        running.forget()
        for snapshot in chance.sample([snapshots[-1], chance.choice(snapshots)], 2):
            fresh = Indexes(tmp_path / f"{step}-{snapshot.id}")
            for query in [*WORDS, "ap", "bananna", "cherry apple 数据备份"]:
                asked, corpus = (snapshot, query, paths, 10), paths if has_areas else None
                assert running.search(*asked, corpus=corpus) == fresh.search(*asked, corpus=corpus)


def test_after_a_publish_only_the_edit_is_read_and_no_file_is_read_or_written(tmp_path):
    texts, indexes, read = {f"{number}.md": f"apple {number}" for number in range(60)}, Indexes(tmp_path), []
    found(indexes, snapshot_of(texts), "apple")
    after = snapshot_of(texts | {"7.md": "banana"})
    Indexes(tmp_path).ensure(unreadable(after))
    shutil.rmtree(tmp_path / "search")
    indexes.forget()
    assert found(indexes, replace(after, read=lambda digest: read.append(digest) or after.read(digest)), "banana")
    assert read == [after.documents["7.md"].body_sha256]
    assert not (tmp_path / "search").exists()


def test_a_new_title_over_the_same_body_is_found(tmp_path):
    indexes, before = Indexes(tmp_path), snapshot_of({"a.md": "apple"})
    assert found(indexes, before, "orchard") == []
    documents = (msgspec.structs.replace(before.documents["a.md"], title="Orchard"),)
    after = Snapshot.of(msgspec.structs.replace(before.manifest, documents=documents), before.read)
    indexes.forget()
    assert found(indexes, after, "orchard") == ["a.md"]


def test_an_index_whose_update_failed_is_not_used_again(tmp_path):
    indexes, before, after = Indexes(tmp_path), snapshot_of({"a.md": "apple"}), snapshot_of({"a.md": "banana"})
    found(indexes, before, "apple")
    indexes.forget()
    with pytest.raises(Refused):
        found(indexes, unreadable(after), "banana")
    indexes.forget()
    assert found(indexes, before, "apple") == found(indexes, after, "banana") == ["a.md"]


def test_only_a_short_search_in_an_index_at_hand_is_quick(tmp_path):
    indexes, snapshot = Indexes(tmp_path), snapshot_of({"a.md": "apple"})

    def is_quick(snapshot, query="apple", limit=10):
        try:
            return bool(indexes.search(snapshot, query, snapshot.documents, limit, wait=False))
        except NotQuick:
            return False

    assert not is_quick(snapshot)
    found(indexes, snapshot, "apple")
    assert is_quick(snapshot)
    assert not is_quick(snapshot, limit=1000)
    assert not is_quick(snapshot, " ".join(f"w{number} apple" for number in range(30)))
    indexes.forget()
    assert not is_quick(snapshot_of({"a.md": "apple pie"}))


def test_the_first_hits_are_those_that_lead_a_longer_list(tmp_path):
    chance, often = random.Random(3), range(1, len(WORDS) + 1)
    texts = {f"{n}.md": " ".join(chance.choices(WORDS, often, k=chance.randint(1, 12))) for n in range(80)}
    indexes, snapshot = Indexes(tmp_path), snapshot_of(texts)
    for query in (" ".join(chance.sample(WORDS, chance.randint(1, 4))) for _ in range(60)):
        whole = indexes.search(snapshot, query, texts, len(texts))
        for limit in (1, 3, 20):
            assert indexes.search(snapshot, query, texts, limit) == whole[:limit]


def test_only_changed_documents_are_read_for_the_next_snapshot(tmp_path):
    Indexes(tmp_path).ensure(snapshot_of({"a.md": "apple", "b.md": "banana"}))
    after, read = snapshot_of({"a.md": "apple", "b.md": "cherry"}), []
    Indexes(tmp_path).ensure(replace(after, read=lambda digest: read.append(digest) or after.read(digest)))
    assert read == [after.documents["b.md"].body_sha256]


def test_only_the_indexes_that_were_used_last_stay_on_disk(tmp_path):
    indexes, snapshots = Indexes(tmp_path), [snapshot_of({"a.md": f"word{number}"}) for number in range(12)]
    for snapshot in snapshots:
        indexes.ensure(snapshot)
        found(indexes, snapshots[0], "word")
    assert len(files(tmp_path)) == KEPT
    assert found(Indexes(tmp_path), unreadable(snapshots[0]), "word0") == ["a.md"]
    assert found(Indexes(tmp_path), snapshots[2], "word2") == ["a.md"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"apple", b"ample")]
)
def test_a_damaged_index_is_rebuilt(tmp_path, damage):
    snapshot = snapshot_of({"a.md": "apple"})
    Indexes(tmp_path).ensure(snapshot)
    (file,) = files(tmp_path)
    file.write_bytes(damage(file.read_bytes()))
    (hit,) = Indexes(tmp_path).search(snapshot, "apple", snapshot.documents, 1)
    assert hit.snippet == "<mark>apple</mark>"


def test_the_index_of_another_snapshot_is_not_believed(tmp_path):
    old, new = snapshot_of({"a.md": "apple"}), snapshot_of({"a.md": "banana"})
    Indexes(tmp_path).ensure(old)
    (file,) = files(tmp_path)
    file.rename(file.with_name(file.name.replace(old.id, new.id)))
    assert found(Indexes(tmp_path), new, "apple") == []


def test_a_damaged_object_is_refused_and_leaves_no_partial_index(tmp_path):
    indexes, snapshot = Indexes(tmp_path), snapshot_of({"a.md": "apple"})
    with pytest.raises(Refused, match="damaged_store"):
        found(indexes, unreadable(snapshot), "apple")
    assert found(indexes, snapshot, "apple") == ["a.md"]


def test_search_works_where_no_index_can_be_saved(tmp_path):
    (tmp_path / "search").write_text("In the way.")
    assert found(Indexes(tmp_path), snapshot_of({"a.md": "apple"}), "apple") == ["a.md"]


def test_threads_and_separate_users_of_one_folder_each_get_their_own_snapshot(tmp_path):
    users = [Indexes(tmp_path), Indexes(tmp_path)]
    snapshots = [snapshot_of({f"{number}.md": "apple"}) for number in range(7)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda turn: found(users[turn % 2], snapshots[turn % 7], "apple"), range(140)))
    assert answers == [[f"{turn % 7}.md"] for turn in range(140)]


def test_small_edits_are_found_without_a_file_of_their_own_until_they_add_up(tmp_path):
    texts = {f"{number}.md": "apple" for number in range(150)}
    Indexes(tmp_path).ensure(snapshot_of(texts))
    counts = []
    for path, word in [("0.md", "banana"), ("1.md", "cherry"), ("2.md", "damson")]:
        texts[path] = word
        Indexes(tmp_path).ensure(snapshot := snapshot_of(texts))
        assert found(Indexes(tmp_path), snapshot, word) == [path]
        assert Indexes(tmp_path).search(snapshot, "apple", {path}, 10) == []
        counts.append(len(files(tmp_path)))
    assert counts == [1, 1, 2]


@pytest.mark.parametrize("first", [0, 450])
def test_a_publish_saves_an_index_once_many_documents_are_edited_or_new(tmp_path, first):
    texts, counts = {f"{number}.md": "apple" for number in range(450)}, []
    for changed in (0, 20, 70):
        Indexes(tmp_path).ensure(snapshot_of(texts | {f"{first + number}.md": "pear" for number in range(changed)}))
        counts.append(len(files(tmp_path)))
    assert counts == [1, 1, 2]


def test_of_large_indexes_only_the_last_stays_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr("site_builder.snapshot.search.files._KEPT_BYTES", 1000)
    for word in ("apple", "banana"):
        Indexes(tmp_path).ensure(snapshot := snapshot_of({"a.md": word}))
    assert len(files(tmp_path)) == 1
    assert found(Indexes(tmp_path), unreadable(snapshot), "banana") == ["a.md"]


def test_a_remembered_word_is_found_only_where_each_asker_may_look(tmp_path):
    indexes, snapshot = Indexes(tmp_path), snapshot_of({"a.md": "apple", "b.md": "apple"})
    for among in (["a.md"], ["a.md", "b.md"], ["b.md"]):
        assert [hit.path for hit in indexes.search(snapshot, "apple", among, 10)] == among


def test_a_remembered_guess_comes_only_from_where_each_asker_may_look(tmp_path):
    indexes, snapshot = Indexes(tmp_path), snapshot_of({"a.md": "apple", "b.md": "apricot"})
    for among, words in [("a.md b.md", ("ap", "apple", "apricot")), ("a.md", ("ap", "apple"))]:
        assert indexes.search(snapshot, "ap", frozenset(among.split()), 10)[0].matched == words

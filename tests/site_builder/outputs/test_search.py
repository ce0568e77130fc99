import random
import subprocess
from queue import SimpleQueue

import pytest

from site_builder.diagnostics import Refused
from site_builder.outputs.search import index, parts
from site_builder.outputs.search.index import indexing
from site_builder.outputs.urls import plan_urls
from tests.site_builder.outputs.pagefind_files import contents_of, varied_notes
from tests.site_builder.outputs.snapshots import note, snapshot_of

pytestmark = pytest.mark.slow


def site_of(body, **properties):
    return snapshot_of(note("A.md", f"<p>{body}</p>", **properties))


def indexed(site, cache):
    return indexing(site, plan_urls(site.manifest), cache)


def index_of(site, cache):
    with indexed(site, cache) as finished_index:
        return finished_index()


@pytest.fixture
def runs(monkeypatch):
    started = SimpleQueue()

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            if "--service" in self.args:
                started.put(self)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    return started


def test_pagefind_runs_again_only_when_what_it_reads_has_changed(tmp_path, runs):
    first = index_of(site_of("rye"), tmp_path)
    assert index_of(site_of("rye", updated="2024-01-01"), tmp_path) == first
    assert runs.qsize() == 1
    assert index_of(site_of("spelt"), tmp_path) != first


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1] + bytes([data[-1] ^ 1])])
def test_a_damaged_cache_is_not_believed(tmp_path, damage):
    first = index_of(site_of("rye"), tmp_path)
    (file,) = tmp_path.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert index_of(site_of("rye"), tmp_path) == first


def test_inline_markup_changes_nothing_in_the_index():
    marked = '<a href="pressmark:document/A.md" title="a > b">r<em>y</em>e</a><img src="pressmark:attachment/a.png">'
    assert index_of(site_of(marked), None) == index_of(site_of("rye"), None)


def test_an_interrupted_build_leaves_no_pagefind_running(runs):
    with pytest.raises(KeyboardInterrupt), indexed(site_of("rye " * 200_000), None):
        run = runs.get(timeout=60)
        raise KeyboardInterrupt
    assert run.returncode is not None


def test_a_pagefind_that_dies_is_reported(runs):
    with indexed(site_of("rye " * 200_000), None) as finished_index:
        runs.get(timeout=60).kill()
        with pytest.raises(Refused, match="search_failed"):
            finished_index()


@pytest.fixture
def small_parts(monkeypatch):
    def use():
        monkeypatch.setattr(parts, "_MOST_CHARACTERS", 100_000)
        monkeypatch.setattr(parts, "_MOST_UNSPACED_CHARACTERS", 20_000)

    return use


@pytest.mark.parametrize("chinese", [True, False])
def test_joined_parts_hold_just_what_pagefind_makes_of_the_whole(small_parts, runs, chinese):
    site = snapshot_of(*varied_notes(300, chinese=chinese))
    whole = index_of(site, None)
    small_parts()
    joined = index_of(site, None)
    assert runs.qsize() > 4
    assert sum(name.endswith(".pf_index") for name in joined) > 1
    assert joined.keys() != whole.keys()
    assert contents_of(joined) == contents_of(whole)


def test_an_edit_is_indexed_with_its_part_alone_and_equals_a_cold_index(small_parts, runs, tmp_path):
    small_parts()
    notes = varied_notes(300, chinese=False)
    index_of(snapshot_of(*notes), tmp_path)
    count = runs.qsize()
    notes[100]["html"] += "<p>quinoa</p>"
    warm = index_of(snapshot_of(*notes), tmp_path)
    assert runs.qsize() == count + 1
    assert len(list(tmp_path.glob("*/*"))) == count
    assert "quinoa" in contents_of(warm)["words"]
    assert warm == index_of(snapshot_of(*notes), None)


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_renames_and_deletions_a_warm_index_equals_a_cold_one(small_parts, tmp_path, seed):
    small_parts()
    chance, notes = random.Random(seed), varied_notes(150, chinese=False)
    index_of(snapshot_of(*notes), tmp_path)
    for step, kind in enumerate(chance.sample(["edit", "grow", "rename", "delete", "add", "reorder"], 6)):
        place = chance.randrange(len(notes))
        match kind:
            case "edit" | "grow":
                notes[place]["html"] += f"<p>{'quinoa ' * (1 if kind == 'edit' else 20_000)}</p>"
            case "rename":
                notes[place]["path"] = f"moved/{step}.md"
            case "delete":
                del notes[place : place + 20]
            case "add":
                notes.append(note(f"f3/new {step}.md"))
            case "reorder":
                chance.shuffle(notes)
        assert index_of(snapshot_of(*notes), tmp_path) == index_of(snapshot_of(*notes), None), kind


def test_pages_are_numbered_by_name_whatever_their_order_in_the_site():
    notes = varied_notes(30, chinese=False)
    urls = list(contents_of(index_of(snapshot_of(*notes[::-1]), None))["pages"])
    assert urls == sorted(urls, key=lambda url: f"{url}index.html")


def test_one_part_that_dies_fails_the_index_and_is_not_cached(small_parts, runs, tmp_path):
    small_parts()
    site = snapshot_of(note("A.md", f"<p>{'rye ' * 200_000}</p>"), note("B.md", f"<p>{'oat ' * 200_000}</p>"))
    with indexed(site, tmp_path) as finished_index:
        runs.get(timeout=60).kill()
        with pytest.raises(Refused, match="search_failed"):
            finished_index()
    assert index_of(site, tmp_path) == index_of(site, None)


def test_a_damaged_part_is_made_again(small_parts, runs, tmp_path):
    small_parts()
    site = snapshot_of(*varied_notes(300, chinese=False))
    first, count = index_of(site, tmp_path), runs.qsize()
    one, other, *_ = tmp_path.glob("*/*")
    one.write_bytes(other.read_bytes())
    assert index_of(site, tmp_path) == first
    assert runs.qsize() == count + 1


def test_another_release_of_pagefind_indexes_the_site_whole(small_parts, monkeypatch):
    site = snapshot_of(*varied_notes(100, chinese=False))
    whole = index_of(site, None)
    small_parts()
    monkeypatch.setattr(index, "RELEASE", "0.0.0")
    assert index_of(site, None) == whole


def test_a_part_without_a_word_costs_no_other_its_search(small_parts):
    small_parts()
    site = snapshot_of(note("index.md", "<p>?!</p>", title="..."), note("A.md", f"<p>{'黑麦 ' * 10_000}</p>"))
    assert "黑麦" in contents_of(index_of(site, None))["words"]

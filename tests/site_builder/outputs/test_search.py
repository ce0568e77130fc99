import subprocess

import pytest

from site_builder.diagnostics import Refused
from site_builder.outputs.search import indexing
from tests.site_builder.outputs.snapshots import note, snapshot_of


def site_of(body, **properties):
    return snapshot_of(note("A.md", f"<p>{body}</p>", **properties))


def index_of(site, cache):
    with indexing(site, cache) as finished_index:
        return finished_index()


@pytest.fixture
def runs(monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def __enter__(self):
            started.append(self)
            return self

    monkeypatch.setattr(subprocess, "Popen", Watched)
    return started


def test_pagefind_runs_again_only_when_what_it_reads_has_changed(tmp_path, runs):
    first = index_of(site_of("rye"), tmp_path)
    assert index_of(site_of("rye", updated="2024-01-01"), tmp_path) == first
    assert len(runs) == 1
    assert index_of(site_of("spelt"), tmp_path) != first


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1] + bytes([data[-1] ^ 1])])
def test_a_damaged_cache_is_not_believed(tmp_path, damage):
    first = index_of(site_of("rye"), tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert index_of(site_of("rye"), tmp_path) == first


def test_inline_markup_changes_nothing_in_the_index():
    marked = '<a href="pressmark:document/A.md" title="a > b">r<em>y</em>e</a><img src="pressmark:attachment/a.png">'
    assert index_of(site_of(marked), None) == index_of(site_of("rye"), None)


def test_an_interrupted_build_leaves_no_pagefind_running(runs):
    with pytest.raises(KeyboardInterrupt), indexing(site_of("rye"), None):
        raise KeyboardInterrupt
    assert runs[0].returncode is not None


def test_a_pagefind_that_dies_is_reported(runs):
    with indexing(site_of("rye"), None) as finished_index:
        runs[0].kill()
        with pytest.raises(Refused, match="search_failed"):
            finished_index()

import random

import pytest

from site_builder.outputs.site_files import SiteFiles
from site_builder.snapshot.model import Section
from tests.site_builder.outputs.snapshots import note, snapshot_of, write_site
from tests.workspaces import files_in

PATHS = ["index.md", "a.md", "x/index.md", "x/b.md", "x/c.md", "y/z/d.md"]
PAGES = ["a.md", "x/b.md", "y/z/d.md"]
CHOICES = {
    "html": ["<p>one</p>", '<p><a href="pressmark:document/x/b.md">b</a></p>', '<pre class="diagram">A</pre>'],
    "markdown": ["one\n", "[b](\0pressmark:document/x/b.md\0)\n"],
    "title": ["One", "Two", "Three"],
    "summary": ["", "In short"],
    "tags": [(), ("rye",), ("Rye", "rye/dark")],
    "aliases": [(), ("old/place",)],
    "superseded": [False, True],
    "icon": ["material/cat", "material/dog"],
    "hide": [(), ("toc", "navigation")],
    "properties": [{}, {"owner": "Ann"}],
    "sections": [(), (Section("h", "H", 2, None, (0, 1)),)],
    **{name: [(), *((path,) for path in PAGES)] for name in ("links", "related", "supersedes", "superseded_by")},
}
SETTINGS = {"name": ["Handbook", "Guide"], "url": ["", "https://example.org/a"], "language": ["en", "zh"]}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_after_any_change_a_site_that_reuses_files_equals_a_fresh_one(tmp_path, seed):
    chance, cache, previous = random.Random(seed), tmp_path / "cache", None
    notes, settings, picture = [note(path) for path in PATHS], {}, b""
    cache.mkdir()
    changes = [*CHOICES, *SETTINGS, "permalink", "order", "picture"]
    for step, change in enumerate(chance.sample(changes, len(changes))):
        if change in CHOICES:
            chosen = chance.choice(notes)
            chosen[change] = chance.choice([value for value in CHOICES[change] if value != chosen.get(change)][-2:])
        elif change in SETTINGS:
            settings[change] = SETTINGS[change][1]
        elif change == "permalink":
            next(each for each in notes if each["path"] == "x/b.md")["permalink"] = "moved"
        elif change == "order":
            notes.reverse()
        else:
            picture = b"drawn"
        snapshot, folder = snapshot_of(*notes, files={"p.png": picture}, **settings), tmp_path / str(step)
        write_site(snapshot, folder, cache=cache, previous=previous)
        fresh, written, previous = SiteFiles(snapshot), files_in(folder), folder
        assert [name for name in fresh.names if written[name] != fresh.read(name)] == [], change


@pytest.fixture
def made_again(tmp_path, monkeypatch):
    write_site(snapshot_of(note("A.md"), note("B.md")), tmp_path / "first", cache=tmp_path)

    def write(*notes):
        names, read = set(), SiteFiles.read
        monkeypatch.setattr(SiteFiles, "read", lambda site, name: names.add(name) or read(site, name))
        write_site(snapshot_of(*notes), tmp_path / "second", cache=tmp_path, previous=tmp_path / "first")
        return names & {"a/index.html", "b/index.html", "raw/A.md", "raw/B.md"}

    return write


def test_only_an_edited_notes_files_are_made_again(made_again):
    assert made_again(note("A.md", "<p>New</p>"), note("B.md")) == {"a/index.html", "raw/A.md"}


def test_a_file_that_was_changed_in_the_site_is_made_again(made_again, tmp_path):
    (tmp_path / "first/raw/B.md").write_bytes((tmp_path / "first/raw/A.md").read_bytes())
    assert made_again(note("A.md"), note("B.md")) == {"raw/B.md"}


def test_a_damaged_cache_confirms_nothing(made_again, tmp_path):
    file = tmp_path / "site-ledger"
    file.write_bytes(file.read_bytes()[1:])
    assert len(made_again(note("A.md"), note("B.md"))) == 4

import random

import pytest

from site_builder.building.site_folder import replace_site
from site_builder.outputs.folders import Difference
from site_builder.outputs.site_files import SiteFiles
from site_builder.snapshot.model import Section
from site_builder.source.config import Config
from site_builder.workspace import Workspace
from tests.site_builder.outputs.snapshots import note, snapshot_of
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


@pytest.fixture
def update(tmp_path):
    workspace = Workspace(tmp_path, Config())
    return lambda snapshot: replace_site(workspace, snapshot, tmp_path / "site")


def stale(folder, snapshot):
    fresh, written = SiteFiles(snapshot), files_in(folder)
    wrong = [name for name in fresh.names if written.pop(name) != fresh.read(name)]
    return wrong + [name for name in written if not name.startswith(("assets/search/", ".pressmark-site"))]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_after_any_change_a_site_that_reuses_files_equals_a_fresh_one(tmp_path, update, seed):
    chance = random.Random(seed)
    notes, settings, picture = [note(path) for path in PATHS], {}, b""
    changes = [*CHOICES, *SETTINGS, "permalink", "order", "picture"]
    for change in chance.sample(changes, len(changes)):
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
        update(snapshot := snapshot_of(*notes, files={"p.png": picture}, **settings))
        assert stale(tmp_path / "site", snapshot) == [], change


@pytest.mark.parametrize(
    ("target", "before", "after"),
    [
        ("document/z/set%20up.md", [note("z/set up.md")], [note("z/set up.md", permalink="moved")]),
        ("document/z/set%20up.md", [note("z/set up.md")], [note("z/set up.md"), note("z/Set up.md")]),
        ("tag/rye", [note("z/b.md", tags=("oat",))], [note("z/b.md", tags=("rye",))]),
    ],
)
def test_a_link_follows_a_url_that_another_note_changes(tmp_path, update, target, before, after):
    linking = note("a/a.md", f'<a href="pressmark:{target}">b</a>', f"[b](\0pressmark:{target}\0)")
    pages = []
    for others in (before, after):
        update(snapshot := snapshot_of(linking, note("a/next.md"), note("z/first.md"), *others))
        pages.append((tmp_path / "site/a/a/index.html").read_bytes())
    assert stale(tmp_path / "site", snapshot) == []
    assert pages[0] != pages[1]


@pytest.fixture
def made_again(update, monkeypatch):
    """The pages and raw files that were rendered, whether or not they came out the same."""

    def write(*notes, since=None, meanwhile=lambda: None):
        update(snapshot_of(*since or (note("A.md"), note("B.md"))))
        meanwhile()
        names, put = set(), Difference.put
        monkeypatch.setattr(Difference, "put", lambda self, name, *rest: names.add(name) or put(self, name, *rest))
        update(snapshot_of(*notes))
        return {name for name in names if name.endswith(("/index.html", ".md"))}

    return write


def test_only_an_edited_notes_files_are_made_again(made_again):
    assert made_again(note("A.md", "<p>New</p>"), note("B.md")) == {"a/index.html", "raw/A.md"}


LARGE = [note(f"f{folder}/n{number}.md") for folder in range(40) for number in range(3)]


def test_a_new_title_remakes_only_the_pages_that_show_it(made_again):
    far = note("far.md", related=("f5/n1.md",), aliases=("old/place",))
    retitled = [each | {"title": "New"} if each["path"] == "f5/n1.md" else each for each in LARGE]
    shown_by = {"far/index.html", *(f"f5/n{number}/index.html" for number in range(3))}
    assert made_again(*retitled, far, since=[*LARGE, far]) == {*shown_by, "raw/f5/n1.md"}


def test_a_new_note_remakes_only_the_pages_that_it_changes(made_again):
    notes = [*LARGE[:16], note("f5/new.md", links=("f30/n0.md",)), *LARGE[16:]]
    before, after = SiteFiles(snapshot_of(*LARGE)), SiteFiles(snapshot_of(*notes))
    remade = made_again(*notes, since=LARGE)
    assert {"f30/n0/index.html", "f5/n0/index.html", "raw/f5/new.md"} <= remade
    assert [name for name in remade & before.names if before.read(name) == after.read(name)] == []


def test_a_file_that_was_changed_in_the_site_is_made_again(made_again, tmp_path):
    def change():
        (tmp_path / "site/raw/B.md").write_bytes((tmp_path / "site/raw/A.md").read_bytes())

    assert made_again(note("A.md"), note("B.md"), meanwhile=change) == {"raw/B.md"}


def test_a_damaged_cache_confirms_nothing(made_again, tmp_path):
    file = tmp_path / ".pressmark/cache/deploy-ledger"
    assert len(made_again(note("A.md"), note("B.md"), meanwhile=lambda: file.write_bytes(file.read_bytes()[1:]))) == 4

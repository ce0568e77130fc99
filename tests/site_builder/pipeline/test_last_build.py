import random
import shutil
from unittest import mock

import pytest

from site_builder.building.validate import validate
from site_builder.links.locator import Locator
from site_builder.memory_cache import MemoryCache
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.documents import compose
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source import frontmatter
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.workspaces import EVERYTHING, access_file, commit, make_workspace, write

NOTES = ["a.md", "b.md", "c.md", "x/a.md", "x/d.md", "private/e.md", "笔记.md"]
PICTURES = ["p.png", "x/p.png", "private/q.png"]
TARGETS = ["a", "b", "c", "d", "e", "笔记", "x/a", "nick", "p.png", "q.png", "../README.md", ""]
FRAGMENTS = ["", "", "", "#One", "#Two", "#^mark"]
BLOCKS = ["# One", "## One", "## Two", "Marked ^mark", "Cited[^1]\n\n[^1]: [[b]]", "two\nlines", "#tag", "$\\nothing$"]
PROPERTIES = [
    "aliases: [nick]",
    "title: Renamed",
    "owner: Ann",
    "publish: false",
    "status: draft",
    "related: [b]",
    "supersedes: [e, nobody]",
    "type: pointer\nsource: ../README.md",
    "broken: [",
]
MANIFESTS = [
    {},
    {"sources": ["README.md"]},
    {"references": ["README.md"]},
    {"exclude": ["private/**"]},
    {"attachments": ["x/**"]},
    {"documents": []},
    {"documents": ["*.md"], "sources": ["README.md"]},
]
CONFIGS = [
    "",
    'links.broken = "warn"',
    'site.properties = ["owner"]\nsite.repo_url = "https://example.org/r"',
    'site.language = "zh"',
    "markdown.strict_line_breaks = true",
    "limits.embed_depth = 1\nlimits.page_bytes = 600",
]


def some_note(chance):
    def block():
        reference = f"[[{chance.choice(TARGETS)}{chance.choice(FRAGMENTS)}]]"
        return chance.choice([reference, reference, f"!{reference}", *chance.sample(BLOCKS, 3)])

    frontmatter = f"---\n{chance.choice(PROPERTIES)}\n---\n" if chance.random() < 0.5 else ""
    return frontmatter + "\n\n".join(block() for _ in range(6))


def some_change(chance, root):
    """By workspace path, as `write` takes it."""
    present = [name for name in (*NOTES, *PICTURES) if (root / "content" / name).exists()]
    match chance.choice(
        ["edit"] * 6 + ["rename", "delete", "picture", "source", "manifest", "manifest", "config", "areas", "areas"]
    ):
        case "rename" if present:
            old = chance.choice(present)
            new = chance.choice(NOTES if old in NOTES else PICTURES)
            return {f"content/{old}": None, f"content/{new}": (root / "content" / old).read_bytes()}
        case "delete" if present:
            return {f"content/{chance.choice(present)}": None}
        case "picture":
            return {f"content/{chance.choice(PICTURES)}": chance.randbytes(4)}
        case "source":
            return {"README.md": some_note(chance)}
        case "manifest":
            name = f"manifests/{chance.choice(['public', 'internal'])}-documents.json"
            return {name: {"version": 1, **EVERYTHING, **chance.choice(MANIFESTS)}}
        case "areas":
            areas = [("x/**", ["hr"]), ("private/**", ["hr", "it"]), ("b.md", ["everyone", "it"], {"guests": True})]
            return {"manifests/access.json": access_file(*chance.sample(areas, chance.randint(0, 3)))}
        case "config":
            return {"pressmark.toml": chance.choice(CONFIGS)}
    return {f"content/{chance.choice(NOTES)}": some_note(chance)}


def outcome(root, cache=None, memory=None):
    made = make_snapshots(read_vault(root, memory=memory), cache)
    snapshots = (made.public, made.internal)
    objects = [{digest: each.read(digest) for digest in each.manifest.objects()} for each in snapshots]
    return [each.id for each in snapshots], objects, made.diagnostics


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_after_any_changes_a_warm_result_equals_a_cold_one(tmp_path, seed, monkeypatch):
    chance, cache, memory = random.Random(seed), tmp_path / "cache", MemoryCache()
    notes = {name: some_note(chance) for name in NOTES} | dict.fromkeys(PICTURES, b"picture")
    root = make_workspace(tmp_path / "ws", notes, internal=EVERYTHING | {"sources": ["README.md"]})
    commit(root, {"README.md": "# One"})
    monkeypatch.setattr("site_builder.pipeline.composer._NOTES_AT_ONCE", 2 + 3 * seed)
    for step in range(20):
        chance.choice([write, commit])(root, some_change(chance, root))
        warm = outcome(root, cache, memory)
        assert outcome(root, cache) == warm, step
        assert outcome(root, tmp_path / "cache of new processes only") == warm, step
        with monkeypatch.context() as cold:
            cold.setattr("site_builder.pipeline.composer.Composer._holds", lambda *_: False)
            assert outcome(root) == warm, step


def composed_by_a_new_process(root, cache, monkeypatch):
    paths = []

    def watched(outline, *arguments, **options):
        paths.append(outline.note.path)
        return compose(outline, *arguments, **options)

    monkeypatch.setattr("site_builder.pipeline.composer.compose", watched)
    return outcome(root, cache), paths


def test_a_new_process_composes_only_what_an_edit_reaches(tmp_path, monkeypatch):
    notes = {"a.md": "![[b]]", "b.md": "![[c]]", "c.md": "old", "d.md": "[[a]]"}
    root, cache = make_workspace(tmp_path / "ws", notes), tmp_path / "cache"
    first = outcome(root, cache)
    assert composed_by_a_new_process(root, cache, monkeypatch) == (first, [])
    commit(root, {"content/c.md": "new"})
    assert composed_by_a_new_process(root, cache, monkeypatch)[1] == ["a.md", "b.md", "c.md"]


def test_a_tampered_document_on_disk_is_composed_again(tmp_path, monkeypatch):
    root, cache = make_workspace(tmp_path / "ws", {"a.md": "honest"}), tmp_path / "cache"
    first = outcome(root, cache)
    for file in cache.glob("composed-*.db"):
        file.write_bytes(file.read_bytes().replace(b"honest", b"forged"))
    assert composed_by_a_new_process(root, cache, monkeypatch) == (first, ["a.md"])


def test_only_an_edited_note_and_those_that_name_it_are_composed_again(tmp_path):
    root = make_workspace(tmp_path, {"a.md": "![[b]]", "b.md": "old", "c.md": "[[a]]"})
    memory = MemoryCache()
    before = make_snapshots(read_vault(root, memory=memory)).internal
    commit(root, {"content/b.md": "new"})
    after = make_snapshots(read_vault(root, memory=memory)).internal
    assert [path for path in after.documents if after.documents[path] is before.documents[path]] == ["c.md"]
    assert "new" in after.html(after.documents["a.md"])


def test_builds_share_nothing_unless_they_are_given_one_memory(tmp_path):
    root = make_workspace(tmp_path, {"a.md": "A"})
    first, second = (make_snapshots(read_vault(root)).internal.documents["a.md"] for _ in range(2))
    assert first == second and first is not second


def test_a_link_to_an_edited_note_holds_until_its_title_or_its_heading_changes(tmp_path, monkeypatch):
    notes = {"a.md": "[[hub]]", "b.md": "[[hub#Part]]", "hub.md": "## Part"}
    root, cache = make_workspace(tmp_path / "ws", notes), tmp_path / "cache"
    outcome(root, cache)
    for text, composed in (
        ("## Part\nMore", ["hub.md"]),
        ("## Other", ["b.md", "hub.md"]),
        ("# Title\n## Other", ["a.md", "b.md", "hub.md"]),
    ):
        commit(root, {"content/hub.md": text})
        cold = outcome(root)
        assert composed_by_a_new_process(root, cache, monkeypatch) == (cold, composed)
        monkeypatch.undo()


def test_after_an_edit_the_same_process_resolves_no_link_of_an_unrelated_note(tmp_path):
    root, memory = make_workspace(tmp_path, {"a.md": "[[b]]", "b.md": "old", "c.md": "[[a]]"}), MemoryCache()
    outcome(root, memory=memory)
    commit(root, {"content/b.md": "new"})
    with mock.patch.object(Locator, "locate", autospec=True, side_effect=Locator.locate) as locate:
        warm = outcome(root, memory=memory)
    assert {call.args[1] for call in locate.mock_calls} == {"content/a.md"}
    assert warm == outcome(root)


def test_a_file_that_only_a_public_note_vouches_for_leaves_when_that_note_drops_it(tmp_path):
    notes = {"open.md": "![[q.png]]", "team/a.md": "![[q.png]]", "private/q.png": b"picture"}
    root = make_workspace(tmp_path, notes, {"documents": ["open.md"]}, EVERYTHING | {"exclude": ["private/**"]})
    memory = MemoryCache()
    for text in ("![[q.png]] still", "gone", "other words", "![[q.png]]"):
        commit(root, {"content/open.md": text})
        assert outcome(root, memory=memory) == outcome(root)
        internal = make_snapshots(read_vault(root, memory=memory)).internal
        assert ("private/q.png" in internal.attachments) == ("q.png" in text)


def test_a_process_goes_on_when_its_cache_is_deleted(tmp_path):
    root, cache, memory = make_workspace(tmp_path / "ws", {"a.md": "A", "b.md": "# B"}), tmp_path / "c", MemoryCache()
    outcome(root, cache, memory)
    shutil.rmtree(cache)
    commit(root, {"content/a.md": "![[b#B]]"})
    assert outcome(root, cache, memory) == outcome(root)


def test_a_new_process_reads_the_yaml_and_the_attachments_only_of_what_has_changed(tmp_path):
    text = "---\ntags: [a, b]\nowner: {name: Ann, since: [1, 2]}\nrelated: [b]\n---\n![[p.png]] ![[q.png]]"
    root = make_workspace(tmp_path, {"a.md": text, "b.md": "---\ntitle: B\n---\n", "p.png": b"1", "q.png": b"2"})
    validate(Workspace.at(root))
    commit(root, {"content/b.md": "---\npublish: false\n---\n", "content/q.png": b"3"})
    with (
        mock.patch.object(frontmatter, "read_yaml", wraps=frontmatter.read_yaml) as read_yaml,
        mock.patch.object(Attachments, "_inspected", autospec=True, side_effect=Attachments._inspected) as inspected,
    ):
        warm = validate(Workspace.at(root))
    assert [call.args[0].strip() for call in read_yaml.mock_calls] == ["publish: false"]
    assert [call.args[1] for call in inspected.mock_calls] == ["q.png"]
    assert [warm.public.id, warm.internal.id] == outcome(root)[0]

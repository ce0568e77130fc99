"""After any edits, renames and deletions, a warm build gives the very bytes and warnings of a cold one."""

import json
import os
import random
import shutil
import time

import pytest

from site_builder.building.build import build_workspace
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.site_builder.drawings.files import canvas, card
from tests.workspaces import access_file, commit, files_in, make_workspace, write

pytestmark = pytest.mark.slow

SEEDS, STEPS = int(os.environ.get("PRESSMARK_TEST_SEEDS", "3")), 14
NAMES = ["index", "oven", "proof", "crumb", "面包", "Rye loaf", "salt", "yeast"]
FOLDERS = ["", "guide/", "guide/deep/", "指南/", "team/"]
FRAGMENTS = ["", "", "", "#One", "#Two", "#^mark"]
BLOCKS = [
    "# Heading",
    "# 标题",
    "## One",
    "## Two",
    "Marked ^mark",
    "#baking",
    "#baking/rye",
    "- [ ] knead",
    "size:: 3",
]
QUERIES = [
    "```dataview\nLIST FROM #baking\n```",
    '```dataview\nTABLE owner, size, file.inlinks FROM "guide"\n```',
    "```dataview\nTASK\n```",
    "`= length(this.file.inlinks)`",
    "![[Notes.base]]",
]
PROPERTIES = [
    "title: Title {}",
    "summary: Summary {}",
    "aliases: [nick, old/place {}]",
    "tags: [baking, tag{}]",
    'owner: "[[oven]]"',
    "related: [proof]",
    "supersedes: [salt]",
    "status: superseded",
    "publish: false",
]
BASE = "filters: 'file.hasTag(\"{}\")'\nviews:\n  - type: table\n    name: All\n    order: [file.name, summary]\n"
CONFIG = """links.broken = "warn"
site.url = "https://example.org/"
site.properties = ["owner", "size"]
theme.features = ["navigation.footer", "navigation.path", "navigation.indexes"]
"""
MANIFEST = {"documents": ["**/*.md", "*.canvas"]}


class Author:
    """A note embeds only those with a later name, since a cycle would fail the build."""

    def __init__(self, seed, root):
        self.chance, self.vault = random.Random(seed), root / "content"

    def first_files(self):
        files = {path: self.text(path) for path in (self.place(name) for name in NAMES * 2)}
        # With these, a page shows only a part of the navigation.
        files |= {f"guide/filler {number}.md": "Filler" for number in range(24)}
        board = canvas(card("1", text="[[oven]]"), card("2", "file", x=300, file="guide/filler 0.md"))
        return files | {"team/plan.md": "[[oven]]", "Notes.base": BASE.format("baking"), "Board.canvas": board}

    def place(self, name):
        return f"{self.chance.choice(FOLDERS)}{name}.md"

    def text(self, path):
        lines = [line.format(self.chance.randrange(3)) for line in self.chance.sample(PROPERTIES, 2)]
        blocks = [self.block(path) for _ in range(5)]
        return "---\n" + "\n".join(lines[: self.chance.randint(0, 2)]) + "\n---\n" + "\n\n".join(blocks) + "\n"

    def block(self, path):
        pick = self.chance.choice
        later = NAMES[NAMES.index(_name(path)) + 1 :]
        link = f"[[{pick([*NAMES, 'nick'])}{pick(FRAGMENTS)}]]"
        embed = f"![[{pick([*later, 'p.svg', 'Board.canvas'])}{pick(FRAGMENTS)}]]"
        return pick([link, link, link, embed, embed, pick(QUERIES), *self.chance.sample(BLOCKS, 4)])

    def change(self):
        """By vault path, as `write` takes it."""
        pick = self.chance.choice
        notes = sorted(file.relative_to(self.vault).as_posix() for file in self.vault.rglob("*.md"))
        path = pick([path for path in notes if _name(path) in NAMES])
        text = (self.vault / path).read_text(encoding="utf-8")
        match pick(["append", "append", "retype", "retype", "rewrite", "rewrite", "add", "rename", "delete", "other"]):
            case "append":
                return {path: f"{text}\n{self.block(path)}\n"}
            case "retype":
                return {path: text.replace("One", "Two").replace("Title", "Label").replace("ing", "ers")}
            case "rewrite":
                return {path: self.text(path)}
            case "add":
                return {(new := self.place(pick(NAMES))): self.text(new)}
            case "rename":
                return {path: None, pick([self.place(_name(path)), f"guide/moved {len(notes)}.md"]): text}
            case "delete":
                return {path: None}
        picture = f"<svg xmlns='http://www.w3.org/2000/svg' width='{self.chance.randint(10, 99)}'/>"
        return pick([{f"{pick(FOLDERS)}p.svg": picture}, {"Notes.base": BASE.format(pick(["tag0", "tag1"]))}])


def _name(path):
    return path.rpartition("/")[2].removesuffix(".md")


def contents(snapshots, diagnostics):
    return [(s.id, {digest: s.read(digest) for digest in s.manifest.objects()}) for s in snapshots], diagnostics


def build(root):
    """With nothing in memory, as a new process has."""
    workspace = Workspace.at(root)
    built = build_workspace(workspace, workspace.site)
    stored = [workspace.store().open(snapshot.id) for snapshot in (built.public, built.internal)]
    return contents(stored, built.warnings), files_in(workspace.site)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_each_random_change_a_warm_build_equals_a_cold_one(tmp_path, seed):
    root, cold = tmp_path / "warm", tmp_path / "cold"
    author = Author(seed, root)
    make_workspace(root, author.first_files(), MANIFEST | {"exclude": ["team/**"]}, MANIFEST, CONFIG)
    if seed % 2:
        commit(root, {"manifests/access.json": access_file(("team/**", ["team"]))})
    service = Workspace.at(root)
    for step in range(STEPS):
        write(root / "content", author.change())
        if is_committed := author.chance.random() < 0.7:
            commit(root)
        shutil.rmtree(cold, ignore_errors=True)
        shutil.copytree(root, cold, ignore=shutil.ignore_patterns("site", "snapshots", ".pressmark"))
        expected, site = build(cold)
        assert build(root) == (expected, site), step
        vault = read_vault(root, "HEAD" if is_committed else None, memory=service.memory)
        made = make_snapshots(vault, tmp_path / "cache of the service")
        assert contents((made.public, made.internal), made.diagnostics) == expected, step


@pytest.mark.parametrize("is_in_git", [True, False])
def test_a_change_within_the_same_second_and_size_is_seen(tmp_path, is_in_git):
    root, this_second = make_workspace(tmp_path, {}), time.time() + 3600
    if not is_in_git:
        shutil.rmtree(root / ".git")
    preview = Workspace.at(root)
    for number in range(4):
        files = {"a.md": f"Note {number} ![[p.svg]]", "p.svg": f"<svg width='{number}'/>"}
        write(root / "content", files)
        for name in files:
            os.utime(root / "content" / name, (this_second, this_second))
        if is_in_git and number == 1:
            commit(root)
        *_, site = build(root)
        assert f"Note {number}".encode() in site["a/index.html"]
        assert site["raw/p.svg"] == files["p.svg"].encode()
        shown = make_snapshots(read_vault(root, memory=preview.memory)).public
        assert shown.id == json.loads(site["snapshot.json"])["snapshot_id"]

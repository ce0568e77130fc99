"""Both sides add words to the same few lines, and every clash is settled with both. In the end each has them all."""

import random

import pytest

from tests.reader_service.publishing.web_writes import edit
from tests.reader_service.services import API, serving
from tests.reader_service.sync.remotes import PRIVATE, add_remote, push_as_colleague
from tests.reader_service.sync.syncing import served_text
from tests.reader_service.sync.test_clashes import read, settle, waiting
from tests.workspaces import git, make_workspace

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

NOTES = ("a.md", "b.md")


class Sides:
    def __init__(self, service, remote, branch, seed):
        self.root, self.remote, self.branch = service.root, remote, branch
        self.web = service.user("web", "read", "write", "publish")
        self.random, self.words = random.Random(seed), set()

    def word(self):
        self.words.add(word := f"word{len(self.words)}")
        return word

    def upstream(self):
        return {word for path in NOTES for word in git(self.remote, "show", f"main:content/{path}").split()}

    def publish(self):
        mark = self.random.choice(("top", "end"))
        assert edit(self.web, self.random.choice(NOTES), mark, f"{mark} {self.word()}").status_code == 200

    def push(self):
        file, mark = f"content/{self.random.choice(NOTES)}", self.random.choice(("top", "end"))
        text = git(self.remote, "show", f"main:{file}").replace(mark, f"{mark} {self.word()}")
        push_as_colleague(self.remote, {file: f"{text}\n"})

    def sync(self):
        found = self.web.post(f"{API}/sync").json()["diagnostics"]
        assert {each["code"] for each in found} <= {"merge_conflict"}, found

    def settle(self):
        for path in (path.removeprefix("content/") for path in list(waiting(self.web))[:1]):
            clash = read(self.web, path).json()
            lines = zip(clash["ours"].split("\n"), clash["theirs"].split("\n"), strict=True)
            both = "\n".join(" ".join(dict.fromkeys(f"{ours} {theirs}".split())) for ours, theirs in lines)
            assert settle(self.web, path, text=both).status_code == 200

    def squash(self):
        """As a forge does, where the branch is up to date."""
        if self.branch != "main" and git(self.remote, "branch", "--list", "web", "--contains", "main"):
            squashed = git(self.remote, "commit-tree", "-p", "main", "-m", "Web edits", "web^{tree}")
            git(self.remote, "update-ref", "refs/heads/main", squashed)
            if self.random.random() < 0.7:
                git(self.remote, "branch", "-D", "web")


@pytest.mark.parametrize(("branch", "seed"), [("web", 0)])
def test_no_mix_of_pushes_settlements_and_squashes_loses_a_word(tmp_path, branch, seed):
    root = make_workspace(tmp_path / "ws", dict.fromkeys(NOTES, "top\n\nmiddle\n\nend\n"))
    remote = add_remote(root, PRIVATE.replace("main", branch))
    with serving(root) as service:
        sides = Sides(service, remote, branch, seed)
        steps = [sides.publish, sides.sync, sides.squash, sides.publish, sides.push, sides.sync, sides.settle] * 2
        sides.random.shuffle(steps)
        for step in (*steps, sides.sync, sides.settle, sides.settle, sides.sync, sides.squash):
            before = sides.upstream()
            step()
            assert before <= sides.upstream(), "A push took words from upstream."
        assert sides.words <= sides.upstream() == {word for path in NOTES for word in served_text(root, path).split()}

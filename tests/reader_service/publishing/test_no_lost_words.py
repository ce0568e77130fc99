"""Every writer adds words that occur nowhere else, and nobody removes one. So none may ever vanish."""

import random

import pytest

from tests.reader_service.publishing.web_writes import publish, publish_files, save
from tests.reader_service.services import API, serving
from tests.reader_service.sync.remotes import add_remote, push_as_colleague
from tests.reader_service.sync.syncing import COPY, published, served_text
from tests.workspaces import files_in, git, make_workspace, pressmark, write

pytestmark = pytest.mark.slow

NOTES = ("a.md", "b.md")
START = "top\n\nmiddle\n\nbottom\n"


class Team:
    def __init__(self, service, remote, seed):
        self.root, self.remote = service.root, remote
        self.copy, self.random = service.root / COPY, random.Random(seed)
        self.web = service.user("web", "read", "write", "publish")
        self.words, self.served, self.first = set(), set(), service.snapshot_id

    def with_word(self, text):
        word, lines = f"word-{len(self.words)}", text.split("\n")
        self.words.add(word)
        lines.insert(self.random.randrange(len(lines)), word)
        return "\n".join(lines)

    def draft(self, path):
        answer = self.web.get(f"{API}/draft", params={"path": path})
        return answer.json() if answer.status_code == 200 else None

    def web_save(self, path):
        raw = self.web.get(f"{API}/raw", params={"path": path})
        fresh = {"markdown": raw.text, "source_sha256": raw.headers["X-Content-SHA256"], "draft_revision": 0}
        draft = self.draft(path) or fresh
        return save(self.web, path, self.with_word(draft["markdown"]), draft["source_sha256"], draft["draft_revision"])

    def web_publish(self, path):
        revision = self.web_save(path)
        answer = publish(self.web, path, revision)
        if answer.json().get("code") == "source_conflict":
            merge = answer.json()["details"]
            revision = save(self.web, path, settled(merge["merged"]), merge["source_sha256"], revision)
            answer = publish(self.web, path, revision)
        assert answer.status_code == 200 or answer.json()["code"] == "publishing_held", answer.text

    def obsidian_save(self, path):
        write(self.copy / "content", {path: self.with_word((self.copy / "content" / path).read_text())})

    def obsidian_publish(self, _):
        files = self.web.get(f"{API}/working-copy").json()["files"]
        if files and publish_files(self.web, files).json().get("code") == "source_conflict":
            assert pressmark(self.root, "publish", "--merge").returncode == 0
            write(self.copy, {file["path"]: settled((self.copy / file["path"]).read_text()) for file in files})

    def upstream_commit(self, path):
        text = git(self.remote, "show", f"main:content/{path}") + "\n"
        push_as_colleague(self.remote, {f"content/{path}": self.with_word(text)})

    def sync(self, _):
        codes = {found["code"] for found in self.web.post(f"{API}/sync").json()["diagnostics"]}
        assert codes <= {"merge_conflict", "publishing_held"}

    def roll_back_or_release(self, _):
        arguments = ["release"] if published(self.root).held else ["rollback", self.first]
        assert pressmark(self.root, "snapshot", *arguments).returncode == 0

    def check(self):
        places = [git(self.remote, "show", f"main:content/{path}") for path in NOTES]
        places += [git(self.copy, "show", f"HEAD:content/{path}") for path in NOTES]
        places += [(self.copy / "content" / path).read_text() for path in NOTES]
        places += [draft["markdown"] for draft in map(self.draft, NOTES) if draft]
        assert self.words <= set(" ".join(places).split())
        if not published(self.root).held:
            served = {word for path in NOTES for word in served_text(self.root, path).split()}
            assert self.served <= served, "A publish reverted another."
            self.served = served


def settled(merged):
    """With both sides of each clash."""
    return "".join(line for line in merged.splitlines(keepends=True) if line[0] not in "<=>")


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_writers_syncs_and_rollbacks_loses_a_word(tmp_path, seed):
    root = make_workspace(tmp_path / "ws", dict.fromkeys(NOTES, START))
    remote = add_remote(root)
    checkout = files_in(root / ".git"), files_in(root / "content")
    with serving(root) as service:
        team = Team(service, remote, seed)
        writes = [team.web_publish, team.obsidian_save, team.obsidian_publish, team.upstream_commit, team.sync]
        steps = [*writes * 3, team.web_save, team.roll_back_or_release]
        team.random.shuffle(steps)
        steps.insert(steps.index(team.roll_back_or_release) + 3, team.roll_back_or_release)
        for step in steps:
            step(team.random.choice(NOTES))
            team.check()
    assert team.served & team.words
    assert pressmark(root, "snapshot", "verify").returncode == 0
    assert (files_in(root / ".git"), files_in(root / "content")) == checkout

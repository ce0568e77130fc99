"""Obsidian's changes through the API: merges, clashes, renames, pictures and decisions."""

import json
from hashlib import sha256
from uuid import uuid4

import pytest

from tests.reader_service.publishing.faults import after
from tests.reader_service.publishing.web_writes import publish_files, save
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY, served_text
from tests.workspaces import git, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

TEXT = "The launch is in May. The budget is small. Ann leads the work, and Bo helps her with it.\n"
DECISION = "---\ntype: decision\nstatus: active\ntags: [db]\n---\nWe follow [[plan]], [plan](plan.md) and [[gone]].\n"


class Desk:
    """A publisher at the page, and the vault that Obsidian has open. Paths are vault paths."""

    def __init__(self, service):
        self.service, self.vault = service, service.root / COPY / "content"
        self.web = service.user("web", "read", "publish")

    def rows(self):
        files = self.web.get(f"{API}/working-copy").raise_for_status().json()["files"]
        return {file["path"].removeprefix("content/"): file for file in files if not file["renamed_to"]}

    def plan(self, *paths):
        files = [file for path, file in self.rows().items() if path in paths or not paths]
        return self.web.post(f"{API}/working-copy/plan", json={"files": files}).raise_for_status().json()

    def publish(self, *paths):
        plan = self.plan(*paths)
        assert plan["ready"], plan
        body = {"operation_id": str(uuid4()), "files": plan["chosen"], "confirm_public": plan["becomes_public"]}
        self.web.post(f"{API}/working-copy/publish", json=body).raise_for_status()
        return plan

    def settle(self, file, **outcome):
        seen = {"path": file["path"], "sha256": file["sha256"], "source_sha256": file["conflict"]["source_sha256"]}
        return self.web.post(f"{API}/working-copy/settle", json=seen | outcome)

    def upstream(self, notes, **manifests):
        files = {f"manifests/{name}-documents.json": {"version": 1, **keys} for name, keys in manifests.items()}
        self.service.publish({f"content/{path}": text for path, text in notes.items()} | files)

    def served(self, path):
        return served_text(self.service.root, path)

    def manifest(self, audience):
        return json.loads(git(self.vault, "show", f"HEAD:manifests/{audience}-documents.json"))

    def has_kept(self, words):
        return bool(git(self.vault, "log", "--glob=refs/pressmark/kept", "--oneline", f"-S{words}"))


@pytest.fixture
def desk(serve):
    return lambda notes, **manifests: Desk(serve(notes, **{"public": {}} | manifests))


def test_edits_that_merge_by_words_are_published_and_the_files_follow(desk, monkeypatch):
    chinese = "\ufeff五月发布。预算不多。\r\n"
    desk = desk({"a.md": TEXT, "计划.md": chinese.encode(), "old.md": f"Old. {TEXT}"})
    typed = TEXT.replace("May", "June")
    write(desk.vault, {"a.md": typed, "计划.md": chinese.replace("五", "六").encode()})
    write(desk.vault, {"old.md": None, "new.md": f"Old. {typed}"})
    theirs = TEXT.replace("small", "large")
    desk.upstream({"a.md": theirs, "计划.md": chinese.replace("不多", "充足").encode(), "old.md": f"Old. {theirs}"})
    saved_again = {"a.md": typed.replace("Ann", "Cy")}
    after("working_copy.journal.move_ref", lambda: write(desk.vault, saved_again), monkeypatch.setattr)
    desk.publish()
    monkeypatch.undo()
    both = typed.replace("small", "large")
    assert (desk.served("a.md"), desk.served("new.md")) == (both, f"Old. {both}")
    assert (desk.vault / "计划.md").read_bytes() == "\ufeff六月发布。预算充足。\r\n".encode()
    assert list(desk.rows()) == ["a.md"]
    desk.publish()
    assert desk.served("a.md") == (desk.vault / "a.md").read_text() == both.replace("Ann", "Cy")


def test_an_edit_follows_a_rename_that_was_published_meanwhile(desk):
    desk = desk({"a.md": TEXT}, internal={"documents": ["a.md"]})
    write(desk.vault, {"a.md": TEXT.replace("May", "June")})
    desk.upstream({"a.md": None, "b.md": TEXT}, internal={"documents": ["b.md"]})
    assert desk.rows()["a.md"]["merges_into"] == "content/b.md"
    desk.publish()
    assert ("June" in desk.served("b.md"), [file.name for file in desk.vault.glob("*.md")]) == (True, ["b.md"])


def test_a_clash_is_settled_only_as_it_was_seen_and_without_markers(desk):
    desk = desk({"a.md": TEXT})
    write(desk.vault, {"a.md": TEXT.replace("May", "June")})
    desk.upstream({"a.md": TEXT.replace("May", "July")})
    file = desk.rows()["a.md"]
    assert [conflict["path"] for conflict in desk.plan()["conflicts"]] == ["content/a.md"]
    refused = [
        desk.settle(file, markdown=file["conflict"]["merged"]),
        desk.settle(file, markdown="both", side="ours"),
        desk.settle(file, side="ours", source_sha256="0" * 64),
    ]
    write(desk.vault, {"a.md": TEXT.replace("May", "April")})
    refused.append(desk.settle(file, side="theirs"))
    assert [answer.status_code for answer in refused] == [422, 422, 409, 409]
    assert desk.settle(desk.rows()["a.md"], markdown="Soon.\n").json() == {"path": "content/a.md", "is_changed": True}
    assert ("July" in desk.served("a.md"), desk.has_kept("April")) == (True, True)
    desk.publish()
    assert desk.served("a.md") == "Soon.\n"

    markers = "<<<<<<< ours\nJune\n=======\nJuly\n>>>>>>> theirs\n"
    write(desk.vault, {"a.md": markers})
    answer = publish_files(desk.web, desk.rows().values())
    assert (answer.status_code, answer.json()["details"]["diagnostics"][0]["code"]) == (422, "conflict_marker")
    write(desk.vault, {"a.md": f"```\n{markers}```\n"})
    assert desk.plan()["ready"]


def test_a_clash_shows_nothing_of_a_version_that_was_withdrawn(desk):
    desk = desk({"caf\u00e9.md": "One"})
    write(desk.vault, {"caf\u00e9.md": "Two"})
    desk.upstream({"caf\u00e9.md": "---\ndraft: true\n---\nwalrus"})
    (desk.vault / "caf\u00e9.md").rename(desk.vault / "cafe\u0301.md")
    (file,) = desk.rows().values()
    assert "walrus" not in json.dumps([file, desk.plan()])
    assert desk.settle(file, side="theirs").json()["is_changed"] is False
    assert [file.read_text()[-6:] for file in desk.vault.glob("*.md")] == ["walrus"]


def test_an_edit_against_a_deletion_and_two_pictures_are_settled_by_a_side(desk):
    notes = {"back.md": "Back", "dropped.md": "Dropped", "gone.md": "Gone", "stays.md": "![[p.png]]"}
    desk = desk(notes | {"p.png": b"0"}, internal={"documents": list(notes)})
    ours = {"back.md": "Back again", "dropped.md": "walrus", "gone.md": None, "p.png": b"1", "scratch.md": "S"}
    write(desk.vault, ours)
    theirs = {"back.md": None, "dropped.md": None, "gone.md": "Wanted", "p.png": b"2"}
    desk.upstream(theirs, internal={"documents": ["gone.md", "stays.md"]})
    rows = desk.rows()
    assert (list(rows), desk.settle(rows["p.png"], markdown="3").status_code) == (list(theirs), 422)
    for path, side in {"back.md": "ours", "dropped.md": "theirs", "gone.md": "theirs", "p.png": "ours"}.items():
        desk.settle(rows[path], side=side).raise_for_status()
    assert [file["path"] for file in desk.publish()["changes"]] == ["content/back.md", "content/p.png"]
    assert (desk.served("back.md"), (desk.vault / "gone.md").read_text()) == ("Back again", "Wanted")
    assert ((desk.vault / "dropped.md").exists(), desk.has_kept("walrus")) == (False, True)


RENAMED = {"plan.md": f"# Plan\n\n{TEXT}", "team/a.md": "[[plan]] ![[p.png]]", "team/b.md": "B b", "team/p.png": b"P"}


@pytest.mark.parametrize("where", ["web", "command"])
def test_renames_keep_their_addresses_and_their_lines(desk, where):
    public, internal = {"documents": ["plan.md", "old.md", "home.md"]}, {"documents": ["team/*.md"]}
    desk = desk(RENAMED | {"old.md": "Old news", "home.md": "Home"}, public=public, internal=internal)
    writer = desk.service.user("writer", "read", "write")
    save(writer, "team/b.md", "B b c", sha256(b"B b").hexdigest())
    (desk.vault / "team").rename(desk.vault / "团队")
    write(desk.vault, {"plan.md": None, "roadmap.md": f"# Roadmap\n\n{TEXT}", "old.md": None})
    write(desk.vault, {"团队/a.md": "[[roadmap]] ![[p.png]]"})
    rows = desk.rows()
    assert {path: file["former_path"] for path, file in rows.items()} == {
        "old.md": None,
        "roadmap.md": "content/plan.md",
        **{f"团队/{name}": f"content/team/{name}" for name in ("a.md", "b.md", "p.png")},
    }
    assert (rows["roadmap.md"]["needs"], rows["团队/b.md"]["needs"]) == (["content/团队/a.md"], [])
    if where == "web":
        assert [found["path"] for found in desk.plan("roadmap.md")["breaks"]] == ["team/a.md"]
        assert publish_files(desk.web, rows.values()).json()["code"] == "exposure_unconfirmed"
        assert publish_files(desk.web, [{"path": "content/plan.md", "sha256": None}]).status_code == 409
        assert len(desk.publish()["public_entries"]) == 2
    else:
        assert "renamed content/plan.md -> content/roadmap.md" in pressmark(desk.service.root, "publish").stdout
    redirects = {"plan.md": "roadmap.md"}
    assert desk.manifest("public") == {"version": 1, "documents": ["roadmap.md", "home.md"], "redirects": redirects}
    assert desk.manifest("internal")["redirects"] == {"team/a.md": "团队/a.md", "team/b.md": "团队/b.md"}
    assert git(desk.vault, "status", "--porcelain") == ""
    assert writer.get(f"{API}/draft", params={"path": "团队/b.md"}).json()["markdown"] == "B b c"


def test_what_only_resembles_a_rename_is_none(desk):
    notes = {"team/a.md": TEXT, "team/x/index.md": "One thing", "team/v.md": "Some more words", "team/k.md": "Keep"}
    desk = desk(notes, internal={"documents": ["team/**/*.md"]})
    write(desk.vault, {"team/a.md": None, "walrus/a.md": TEXT})
    write(desk.vault, {"team/x/index.md": None, "team/y/index.md": "Quite another"})
    write(desk.vault, {"team/v.md": None, "team/walrus.md": "---\ndraft: true\n---\nSome more words"})
    rows = desk.rows()
    assert [file["action"] for file in rows.values()] == ["deleted", "deleted", "deleted", "added"]
    assert "walrus" not in json.dumps([rows, desk.plan()])


def test_a_renamed_picture_keeps_its_lines_and_goes_out_whole(desk):
    manifest = {"documents": ["a.md"], "attachments": ["p.png"]}
    desk = desk({"a.md": "![[p.png]]", "p.png": b"P"}, public=manifest, internal=manifest)
    write(desk.vault, {"p.png": None, "q.png": b"P", "a.md": "![[q.png]]"})
    assert desk.plan("q.png")["unmet"] == [{"path": "content/q.png", "needs": ["content/a.md"]}]
    assert desk.publish()["diagnostics"] == []
    assert [desk.manifest(audience)["attachments"] for audience in ("public", "internal")] == [["q.png"]] * 2


def test_only_listed_pictures_are_served_and_only_to_who_may_publish_them(desk):
    notes = {"a.md": "![[p.svg]]", "p.svg": "<svg>old</svg>", "HR/pay.md": "![[pay.png]]", "HR/pay.png": b"old"}
    desk = desk(notes)
    area = {"name": "People", "documents": ["HR/**"], "read": ["hr"]}
    desk.service.publish({"manifests/access.json": {"version": 1, "areas": [area]}})
    edits = {"p.svg": b"<svg>new</svg>", "HR/pay.png": b"new", "unused.png": b"U", "a.md": b"![[p.svg]] ![[n.png]]"}
    write(desk.vault, edits | {"n.png": b"N"})
    images = desk.rows()["p.svg"]["images"]
    old, new = (desk.web.get(images[side]) for side in ("old", "new"))
    assert (old.text, new.text) == ("<svg>old</svg>", "<svg>new</svg>")
    assert new.headers["Content-Security-Policy"].startswith("sandbox;")
    assert desk.service.user("writer", "read", "write").get(images["new"]).status_code == 403
    assert (desk.plan("n.png")["skipped"], desk.plan("n.png")["ready"]) == (["content/n.png"], False)
    write(desk.vault, {"p.svg": "<svg>later</svg>"})
    for path, data in edits.items():
        query = {"path": f"content/{path}", "sha256": sha256(data).hexdigest()}
        assert desk.web.get(f"{API}/working-copy/image", params=query).status_code == 404


def test_a_decision_in_force_takes_only_a_new_name_mended_links_and_a_successor(desk):
    superseded = DECISION.replace("active", "superseded").replace("[db]", "\n  - db")
    relinked = DECISION.replace("[[plan]]", "[[roadmap]]").replace("[plan](plan.md)", "[roadmap](roadmap.md)")
    edits = {
        "relinked": (relinked, None),
        "mended": (DECISION.replace("[[gone]]", "[[other#Other]]"), None),
        "replaced": (superseded.replace("tags", 'superseded_by: "[[next]]"\ntags'), None),
        "named": (superseded, None),
        "orphaned": (superseded, "no_successor"),
        "reworded": (superseded.replace("follow", "ignore"), "edited"),
        "repointed": (DECISION.replace("[[plan]]", "[[other]]"), "edited"),
        "relabelled": (DECISION.replace("[[plan]]", "[[plan|nothing]]"), "edited"),
        "reopened": (DECISION.replace("active", "proposed"), "edited"),
        "deleted": (None, "deleted"),
    }
    chinese = "---\ntype: decision\nstatus: 生效\n---\n我们使用一个数据库。\n"
    others = {"plan.md": TEXT, "other.md": "# Other", "旧.md": chinese}
    desk = desk({f"{name}.md": DECISION for name in edits} | others)
    write(desk.vault, {f"{name}.md": text for name, (text, _) in edits.items()})
    write(desk.vault, {"plan.md": None, "roadmap.md": TEXT, "next.md": '---\nsupersedes: "[[named]]"\n---\nNext'})
    write(desk.vault, {"旧.md": None, "新.md": chinese})
    rows = desk.rows()
    assert {name: rows[f"{name}.md"]["refusal"] for name in edits} == {name: why for name, (_, why) in edits.items()}
    assert desk.plan("replaced.md")["ready"] is False
    assert publish_files(desk.web, [rows["repointed.md"]]).json()["code"] == "decision_in_force"
    desk.publish(*(path for path, file in rows.items() if not file["refusal"]))
    assert (desk.served("relinked.md"), desk.served("新.md")) == (relinked, chinese)

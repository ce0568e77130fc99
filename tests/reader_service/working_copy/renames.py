"""Renames in letter case or Unicode form, each with its checks. They hold on any disk, unless they say otherwise."""

import pytest

from reader_service.publishing.from_obsidian.change_set import find_change_set
from reader_service.publishing.from_obsidian.publish import merge_into_file, publish_change_set
from reader_service.working_copy.clone import find_copy
from reader_service.working_copy.commits import PRESSMARK
from reader_service.working_copy.journal import Cause
from site_builder.workspace import Workspace
from tests.reader_service.drafts.writing import act
from tests.reader_service.publishing.authors import GRANTS, publish
from tests.reader_service.publishing.faults import after
from tests.reader_service.services import serving
from tests.reader_service.sync.syncing import COPY, served_text, synced
from tests.workspaces import EVERYTHING, files_in, git, make_workspace, write

TEXT = "one\n\ntwo\n\nthree\n"
NFC, NFD = "caf\u00e9", "cafe\u0301"


def start(root, notes, internal=EVERYTHING):
    synced(make_workspace(root, notes, public={}, internal=internal))
    return root / COPY / "content"


def upstream(root, notes):
    """Commits in the checkout's index alone, as a colleague on a disk that tells all names apart could."""
    for name, text in notes.items():
        write(root.parent, {"text": text or ""})
        blob = git(root, "hash-object", "-w", root.parent / "text")
        change = (
            ("--add", "--cacheinfo", f"100644,{blob},content/{name}") if text else ("--force-remove", f"content/{name}")
        )
        git(root, "update-index", *change)
    git(root, "commit", "-qm", "Change")


def change_set(root, chosen=None):
    workspace = Workspace.at(root)
    return find_change_set(workspace, find_copy(workspace), chosen)


def publish_edits(root, chosen=None):
    workspace, found = Workspace.at(root), change_set(root, chosen)
    assert not found.diagnostics
    assert not any(edit.is_stale for edit in found.changes)
    publish_change_set(workspace, find_copy(workspace), found, PRESSMARK, Cause("working_copy", message="Edit"), [])


def assert_settled(root, notes):
    """On disk and in the commit alike, with nothing left to publish."""
    names = git(root / COPY, "-c", "core.quotePath=false", "ls-tree", "-r", "--name-only", "HEAD:content").split()
    assert sorted(names) == sorted(notes)
    assert files_in(root / COPY / "content") == {name: text.encode() for name, text in notes.items()}
    assert not change_set(root).edits


def by_a_sync(root):
    start(root, {"faq.md": TEXT, "docs/a.md": "A", "docs/gone.md": "G", f"{NFD}.md": "C", f"{NFD}/d.md": "D"})
    notes = {"FAQ.md": TEXT, "Docs/a.md": "changed", "Docs/new.md": "N", f"{NFC}.md": "C", f"{NFC}/d.md": "D"}
    upstream(root, dict.fromkeys(["faq.md", "docs/a.md", "docs/gone.md", f"{NFD}.md", f"{NFD}/d.md"]) | notes)
    synced(root)
    assert_settled(root, notes)


def by_a_sync_of_a_folder_with_other_files(root):
    vault = start(root, {"docs/a.md": "A"})
    write(vault, {"docs/own.md": "own"})
    upstream(root, {"docs/a.md": None, "Docs/a.md": "A"})
    synced(root)
    publish_edits(root)
    assert_settled(root, {"Docs/a.md": "A", "Docs/own.md": "own"})


def by_a_sync_in_a_folder_that_the_user_renamed(root):
    vault = start(root, {"docs/faq.md": TEXT})
    (vault / "docs").rename(vault / "Docs")
    upstream(root, {"docs/faq.md": None, "docs/FAQ.md": TEXT})
    synced(root)
    publish_edits(root)
    assert_settled(root, {"Docs/FAQ.md": TEXT})


def by_a_sync_during_an_edit(root, old, new):
    write(start(root, {old: TEXT}), {old: TEXT.replace("one", "typed")})
    upstream(root, {old: TEXT.replace("three", "theirs")})
    synced(root)
    upstream(root, {old: None, new: TEXT.replace("three", "theirs")})
    synced(root)
    assert [(edit.name, edit.is_stale) for edit in change_set(root).changes] == [(f"content/{new}", True)]
    assert merge_into_file(find_copy(Workspace.at(root)), f"content/{new}") == "merged"
    publish_edits(root)
    assert_settled(root, {new: "typed\n\ntwo\n\ntheirs\n"})


def cut_short(root, step):
    start(root, {"docs/faq.md": TEXT, "docs/b.md": "B"})
    notes = {"Docs/FAQ.md": "changed", "Docs/B.md": "B"}
    upstream(root, {"docs/faq.md": None, "docs/b.md": None} | notes)

    def stop():
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        after(step, stop, patch.setattr)
        synced(root)
    synced(root)
    assert_settled(root, notes)


def on_the_web(root):
    start(root, {"faq.md": TEXT})
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        draft = act(ann, "draft/rename", "faq.md", new_path="FAQ.md").json()
        answer = publish(ann, {name: draft[name] for name in ("path", "draft_revision")})
        assert answer.status_code == 200, answer.text
    assert_settled(root, {"FAQ.md": TEXT})


def in_obsidian(root, is_staged):
    vault = start(
        root, {"faq.md": TEXT, "docs/a.md": "![[p.png]]", "docs/p.png": "P"}, {"documents": ["faq.md", "*/*.md"]}
    )
    (vault / "docs").rename(vault / "Docs")
    if is_staged:
        git(vault, "mv", "faq.md", "FAQ.md")
    else:
        (vault / "faq.md").rename(vault / "FAQ.md")
    write(vault, {"FAQ.md": "changed"})
    publish_edits(root, ["content/FAQ.md"])
    assert served_text(root, "FAQ.md") == "changed"
    publish_edits(root)
    assert_settled(root, {"FAQ.md": "changed", "Docs/a.md": "![[p.png]]", "Docs/p.png": "P"})


def in_obsidian_out_of_the_manifest(root):
    vault = start(root, {"docs/a.md": "A", "b.md": "B"}, {"documents": ["docs/*.md", "b.md"]})
    (vault / "docs").rename(vault / "Docs")
    assert ("renamed_unlisted", "content/docs/a.md") in [
        (found.code, found.path) for found in change_set(root).diagnostics
    ]


def in_obsidian_during_a_conflict(root):
    vault = start(root, {"faq.md": TEXT})
    (vault / "faq.md").rename(vault / "FAQ.md")
    write(vault, {"FAQ.md": TEXT.replace("one", "typed")})
    upstream(root, {"faq.md": TEXT.replace("three", "theirs")})
    synced(root)
    (stale,) = change_set(root).changes
    assert merge_into_file(find_copy(Workspace.at(root)), stale.name) == "merged"
    assert list(files_in(vault).values()) == [b"typed\n\ntwo\n\ntheirs\n"]


def in_unicode_form_on_disk(root, is_staged):
    vault = start(root, {f"{NFC}.md": TEXT})
    (vault / f"{NFC}.md").rename(vault / f"{NFD}.md")
    if is_staged:
        git(vault, "add", "-A")
    assert not change_set(root).edits
    write(vault, {f"{NFD}.md": "changed"})
    publish_edits(root)
    upstream(root, {"other.md": "O"})
    synced(root)
    assert (served_text(root, f"{NFC}.md"), change_set(root).edits) == ("changed", {})
    assert sorted(files_in(vault).values()) == [b"O", b"changed"]


def names_that_the_disk_cannot_tell_apart(root):
    vault = start(root, {"docs/a.md": "A", "p.png": "lower"})
    upstream(root, {"Docs/b.md": "B", "P.png": "upper", "q.png": "lower", "Q.png": "upper"})
    synced(root)
    assert (change_set(root).edits, change_set(root).left) == ({}, [])
    upstream(root, {"p.png": None, "q.png": None})
    synced(root)
    assert files_in(vault) == {"docs/a.md": b"A", "docs/b.md": b"B", "P.png": b"upper", "Q.png": b"upper"}
    assert (change_set(root).edits, change_set(root).left) == ({}, [])

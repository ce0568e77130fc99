"""Writes commits beside the working copy: its HEAD, index and files are neither read nor changed."""

import os
import posixpath
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from reader_service.identity.model import User
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import blobs_of, lfs_pointer, records
from reader_service.working_copy.trees import changed_tree
from site_builder.snapshot.blobs import FileBlobs
from site_builder.source.commits import EXECUTABLE, Committed
from site_builder.source.lfs import as_pointer
from site_builder.source.names import as_path, folders_above
from site_builder.source.repository import Repository

Edits = Mapping[str, bytes | None]
"""By workspace path. None deletes."""

_KEPT = "refs/pressmark/kept"


class Person(NamedTuple):
    name: str
    email: str

    @classmethod
    def of(cls, user: User) -> "Person":
        return cls(user.name, user.email or f"{user.id}@users.pressmark.invalid")


PRESSMARK = Person("Pressmark", "pressmark@pressmark.invalid")


def write_commit(copy: WorkingCopy, parent: str, edits: Edits, author: Person, committer: Person, message: str) -> str:
    """Gives `parent` if the edits change nothing. No ref moves. The caller holds the workspace lock."""
    tree = write_tree(copy, parent, edits)
    if tree == _tree_of(copy, parent):
        return parent
    return commit_tree(copy, tree, [parent], author, committer, message)


def commit_tree(
    copy: WorkingCopy, tree: str, parents: list[str], author: Person, committer: Person, message: str
) -> str:
    people = {
        "GIT_AUTHOR_NAME": author.name,
        "GIT_AUTHOR_EMAIL": author.email,
        "GIT_COMMITTER_NAME": committer.name,
        "GIT_COMMITTER_EMAIL": committer.email,
    }
    lineage = (word for parent in parents for word in ("-p", parent))
    command = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree", "--no-gpg-sign", *lineage, tree)
    text = message.replace("\0", "").strip() + "\n"
    return copy.repository.run(*command, stdin=text.encode(), env=people).decode().strip()


def write_tree(copy: WorkingCopy, parent: str, edits: Edits) -> str:
    """Stores the edits as `git add` would, following the parent commit's .gitattributes."""
    repository, scratch = copy.repository, copy.private / "outgoing"
    before = blobs_of(repository, parent)
    spelled = spellings(before, [copy.tree_path(path) for path in edits])
    named = {spelled[copy.tree_path(path)]: data for path, data in edits.items()}
    shutil.rmtree(scratch, ignore_errors=True)
    (scratch / "files").mkdir(parents=True)
    try:
        changes = dict.fromkeys(name for name, data in named.items() if data is None)
        return changed_tree(repository, parent, changes | _add(repository, before, named, scratch), scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _add(repository: Repository, before: Committed, named: Edits, scratch: Path) -> dict[str, tuple[str, str]]:
    """Mode and blob of each file that is written. The index holds only what git consults to convert them."""
    if not (written := {name: data for name, data in named.items() if data is not None}):
        return {}
    folder = scratch / "files"
    env = {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_WORK_TREE": str(folder)}
    update = ("-c", "core.safecrlf=false", "update-index", "-z")
    rules = {posixpath.join(above, ".gitattributes") for name in written for above in ("", *folders_above(name))}
    if known := before.stages((rules - named.keys()).union(written)):
        lines = (f"{mode} {blob}\t{name}" for name, (mode, blob) in known.items())
        repository.run(*update, "--index-info", stdin=records(lines), env=env)
    for name, data in (written | _put_in_lfs(repository, written, env)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o755 if name in known and known[name][0] == EXECUTABLE else 0o644)
    repository.run(*update, "--add", "--stdin", stdin=records(written), env=env)
    staged = os.fsdecode(repository.run("ls-files", "--stage", "-z", env=env)).split("\0")[:-1]
    found = ((name, facts.split()) for facts, name in (record.split("\t", 1) for record in staged))
    return {name: (mode, blob) for name, (mode, blob, _) in found if name in written}


def keep(copy: WorkingCopy, parent: str, edits: Edits, unless_in: str | None = None) -> str:
    """Puts edits that are about to be replaced in a commit on no branch, where `git log --all` finds them."""
    commit = write_commit(copy, parent, edits, PRESSMARK, PRESSMARK, "Keep what was edited in the working copy")
    if unless_in and _tree_of(copy, commit) == _tree_of(copy, unless_in):
        return unless_in
    copy.repository.run("update-ref", f"{_KEPT}/{commit}", commit)
    return commit


def spellings(names: Committed, tree_paths: Collection[str]) -> dict[str, str]:
    """Each path in the Unicode form that git already uses for that file or its folders."""
    entries = names.files.entries
    if not names.files.clashes and all(path in entries for path in tree_paths):
        return {path: entries[path].name for path in tree_paths}
    known: dict[str, str] = {}
    for name in names:
        part = name
        while not part.isascii():
            known[as_path(part)] = part
            part = part.rpartition("/")[0]

    def spell(path: str) -> str:
        folder, slash, last = path.rpartition("/")
        return known.get(path) or (spell(folder) if slash else "") + slash + last

    return {path: spell(path) for path in tree_paths}


def _put_in_lfs(repository: Repository, files: Mapping[str, bytes], env: Mapping[str, str]) -> dict[str, bytes]:
    """Stores the files that belong in Git LFS and gives their pointers, without git-lfs, which a server may lack."""
    answer = repository.run("check-attr", "--cached", "-z", "--stdin", "filter", stdin=records(files), env=env)
    fields = os.fsdecode(answer).split("\0")
    pointers = {}
    for name, value in zip(fields[::3], fields[2::3], strict=False):
        if value == "lfs" and (data := files[name]) and as_pointer(data) is None:
            pointer, pointers[name] = lfs_pointer(data)
            FileBlobs(repository.lfs_folder()).put([(pointer.stored_in(Path()).as_posix(), data)])
    return pointers


def _tree_of(copy: WorkingCopy, commit: str) -> str:
    return copy.repository.run("rev-parse", f"{commit}^{{tree}}").decode().strip()

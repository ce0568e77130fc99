"""What Obsidian has changed in the working copy, and from which version each change began.

An edit's base is HEAD's version, unless a publish skipped the file because it was edited. Then a ref records the older
commit, until the file equals HEAD's version again. An edit that is kept against a deletion has no base any more, but
a second ref remembers that commit until the file is published.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import FileStates, as_committed, blobs_of, committed, contents_of, on_disk
from reader_service.working_copy.spellings import Spellings
from site_builder.snapshot.model import sha256
from site_builder.source.names import as_path

_BASES = "refs/pressmark/bases"


@dataclass(frozen=True)
class Edit:
    """Contents are as a commit would hold them, and None where there is no file."""

    name: str
    """From the repository's root, as git spells it if git has the file."""
    path: str
    """The workspace path."""
    data: bytes | None
    base: bytes | None
    committed: bytes | None
    """At HEAD."""

    @property
    def is_stale(self) -> bool:
        """HEAD has changed since the edit began, so committing it as it is would revert someone's change."""
        return self.base != self.committed


class _Names:
    """Which file each name stands for, in the working copy as it is now."""

    def __init__(self, copy: WorkingCopy, head: str) -> None:
        self.tracked = blobs_of(copy.repository, head)
        self.disk, self.bases = Spellings(copy.repository.root, self.tracked), _bases(copy)

    def is_alias(self, name: str) -> bool:
        """It leads to another tracked file, so what is there says nothing about this name."""
        return (known := self._known_as(name)) != name and known in self.tracked

    def renamed_to(self, name: str) -> str | None:
        """git does not see a change of letter case on a disk that ignores it."""
        known = self._known_as(name) if name in self.tracked else None
        return None if known in self.tracked else known

    def _known_as(self, name: str) -> str | None:
        known = self.disk.known_as(name)
        if known is None or known in self.tracked:
            return known
        # A file keeps its old name until its conflict is settled, or the new name would hide that conflict.
        return next((twin for twin in self.disk.tracked_twins(name) if _ref(twin) in self.bases), known)


def changed_names(copy: WorkingCopy) -> list[str]:
    """As `git status` would list them on a disk that told all spellings apart, except Unicode forms."""
    names = _Names(copy, copy.head())
    listed = {name for _, name in copy.repository.status() if not names.is_alias(name)}
    renamed = {name: new for name in names.tracked if (new := names.renamed_to(name))}
    return sorted(listed.union(renamed, renamed.values()))


def unpublished(copy: WorkingCopy, head: str, paths: Collection[str]) -> list[Edit]:
    """Of the files at these workspace paths that git does not ignore."""
    tracked, tree_paths = blobs_of(copy.repository, head), set(map(copy.tree_path, paths))
    disk, entries = Spellings(copy.repository.root, tracked), tracked.files.entries
    spelled = {*(entries[path].name for path in tree_paths if path in entries), *tree_paths}
    spelled.update(place for path in tree_paths for place in disk.places(path))
    # Most are not edited. That shows in their own bytes, while `git status` looks at every file.
    if tree_paths.isdisjoint(tracked.files.clashes) and not edits_of(copy, head, sorted(spelled)):
        return []
    names = [name for name in changed_names(copy) if not name.endswith("/") and as_path(name) in tree_paths]
    return edits_of(copy, copy.head(), names)


def edits_of(copy: WorkingCopy, head: str, names: list[str]) -> list[Edit]:
    """Those of these files that differ from `head`."""
    if not names:
        return []
    repository, known, edits = copy.repository, _Names(copy, head), []
    places = {name: known.disk.find(name) for name in names if not known.renamed_to(name)}
    unchanged = FileStates(repository, places, head).equal_to(known.tracked, places)
    changed = [name for name in names if name not in unchanged and not known.is_alias(name)]
    at_head = contents_of(repository, {name: known.tracked[name] for name in changed if name in known.tracked})
    for name in changed:
        current = base = at_head.get(name)
        if commit := known.bases.get(_ref(name)):
            then = blobs_of(repository, commit)
            base = committed(repository, commit, name if name in then else [*known.disk.twins(name, then), name][0])
        data = on_disk(repository.root / place) if (place := places.get(name)) else None
        data = data and as_committed(repository, name, data, base)
        if data != current:
            edits.append(Edit(name, copy.workspace_path(name), data, base, current))
    return edits


class EditReader:
    """Reads each file once, so that all who ask see the same save."""

    def __init__(self, copy: WorkingCopy, head: str) -> None:
        self.copy, self.head = copy, head
        self._read: dict[str, Edit | None] = {}

    def edits(self, names: list[str]) -> list[Edit]:
        unread = [name for name in names if name not in self._read]
        self._read |= dict.fromkeys(unread) | {edit.name: edit for edit in edits_of(self.copy, self.head, unread)}
        return [edit for name in names if (edit := self._read[name])]


def pass_on_bases(copy: WorkingCopy, renamed: Mapping[str, str]) -> None:
    """From each old name to the new name of the same file."""
    if renamed:
        bases = _bases(copy)
        _update(copy, [f"update {_ref(new)} {bases[_ref(old)]}" for old, new in renamed.items() if _ref(old) in bases])


def remember_bases(copy: WorkingCopy, names: Iterable[str], commit: str) -> None:
    """A file that an earlier publish skipped keeps its earlier base."""
    if refs := set(map(_ref, names)):
        _update(copy, [f"update {ref} {commit}" for ref in refs - _bases(copy).keys()])


def last_tracked(copy: WorkingCopy, names: Iterable[str]) -> dict[str, str]:
    """For those of these files that a publish deleted while they were edited, the commit that the edit began from."""
    bases = _bases(copy)
    return {name: commit for name in names if (commit := bases.get(_ref(name)) or bases.get(_restored_ref(name)))}


def remember_restored(copy: WorkingCopy, name: str) -> None:
    """Call this before the base is forgotten."""
    _update(copy, [f"update {_restored_ref(name)} {commit}" for commit in last_tracked(copy, [name]).values()])


def forget_bases(copy: WorkingCopy, names: Iterable[str]) -> None:
    if refs := set(map(_ref, names)):
        _update(copy, [f"delete {ref}" for ref in refs & _bases(copy).keys()])


def forget_settled_bases(copy: WorkingCopy) -> None:
    """Forgets the bases of the files that were reverted or committed by hand."""
    if bases := _bases(copy):
        edited = {ref(name) for _, name in copy.repository.status() for ref in (_ref, _restored_ref)}
        _update(copy, [f"delete {ref}" for ref in bases.keys() - edited])


def _bases(copy: WorkingCopy) -> dict[str, str]:
    words = copy.repository.run("for-each-ref", "--format=%(refname) %(objectname)", _BASES).decode().split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _update(copy: WorkingCopy, commands: list[str]) -> None:
    if commands:
        copy.repository.run("update-ref", "--stdin", stdin="".join(f"{line}\n" for line in commands).encode())


def _ref(name: str) -> str:
    return f"{_BASES}/{sha256(os.fsencode(name))}"


def _restored_ref(name: str) -> str:
    return f"{_ref(name)}-restored"

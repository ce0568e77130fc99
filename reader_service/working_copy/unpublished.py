"""What Obsidian has changed in the working copy, and from which version each change began.

An edit's base is HEAD's version, unless a publish skipped the file because it was edited. Then a ref records the older
commit, until the file equals HEAD's version again.
"""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import FileStates, as_committed, blobs_of, committed, on_disk
from site_builder.snapshot.model import sha256

_BASES = "refs/pressmark/bases"


@dataclass(frozen=True)
class Edit:
    """Contents are as a commit would hold them, and None where there is no file."""

    name: str
    """From the repository's root, spelled as on disk."""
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


def unpublished(copy: WorkingCopy, wanted: Callable[[str], bool] = lambda _: True) -> list[Edit]:
    """Of the files that git does not ignore, those whose workspace path is wanted."""
    names = {name for _, name in copy.repository.status() if not name.endswith("/")}
    return edits_of(copy, copy.head(), sorted(name for name in names if wanted(copy.workspace_path(name))))


def edits_of(copy: WorkingCopy, head: str, names: list[str]) -> list[Edit]:
    """Those of these files that differ from `head`."""
    repository, edits = copy.repository, []
    unchanged = FileStates(repository, names).equal_to(blobs_of(repository, head), names)
    bases = _bases(copy)
    for name in (name for name in names if name not in unchanged):
        current, data = committed(repository, head, name), on_disk(repository.root / name)
        base = committed(repository, bases[_ref(name)], name) if _ref(name) in bases else current
        data = data and as_committed(repository, name, data, base)
        if data != current:
            edits.append(Edit(name, copy.workspace_path(name), data, base, current))
    return edits


def remember_bases(copy: WorkingCopy, names: Iterable[str], commit: str) -> None:
    """A file that an earlier publish skipped keeps its earlier base."""
    if refs := set(map(_ref, names)):
        _update(copy, [f"update {ref} {commit}" for ref in refs - _bases(copy).keys()])


def forget_base(copy: WorkingCopy, name: str) -> None:
    """Call this once HEAD's version has been merged into the file."""
    forget_bases(copy, [name])


def forget_bases(copy: WorkingCopy, names: Iterable[str]) -> None:
    if refs := set(map(_ref, names)):
        _update(copy, [f"delete {ref}" for ref in refs & _bases(copy).keys()])


def forget_settled_bases(copy: WorkingCopy) -> None:
    """Forgets the bases of the files that were reverted or committed by hand."""
    if bases := _bases(copy):
        edited = {_ref(name) for _, name in copy.repository.status()}
        _update(copy, [f"delete {ref}" for ref in bases.keys() - edited])


def _bases(copy: WorkingCopy) -> dict[str, str]:
    words = copy.repository.run("for-each-ref", "--format=%(refname) %(objectname)", _BASES).decode().split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _update(copy: WorkingCopy, commands: list[str]) -> None:
    if commands:
        copy.repository.run("update-ref", "--stdin", stdin="".join(f"{line}\n" for line in commands).encode())


def _ref(name: str) -> str:
    return f"{_BASES}/{sha256(os.fsencode(name))}"

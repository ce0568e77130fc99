"""Brings the working copy's index and files from one commit to another.

git's own checkout overwrites files and cannot resume after a kill. This can be run again until it completes.
"""

import os
from collections.abc import Collection

from reader_service.working_copy.atomic_replacement import AtomicReplacer, Replacement
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import SUBMODULE, FileStates, blobs_of, fingerprint_on_disk, records
from reader_service.working_copy.spellings import Spellings, folded
from reader_service.working_copy.unpublished import forget_bases, pass_on_bases, remember_bases
from site_builder.source.lfs import POINTER_SIZES
from site_builder.source.repository import Repository
from site_builder.source.tree import Entry

_MOST_UNREFRESHED, _MOST_UNREFRESHED_BYTES = 20, 1_000_000


def follow(copy: WorkingCopy, old: str, new: str, seen: str) -> None:
    """`seen` is `old` with the edits that `new` takes account of. A file with any other edit is left alone."""
    repository, replacer = copy.repository, AtomicReplacer(copy)
    left = replacer.recover()
    accounted = set(repository.differences(old, seen)) if seen != old else set()
    changing = accounted.union(repository.differences(old, new))
    if not changing:
        return
    before, after = blobs_of(repository, seen), blobs_of(repository, new)
    disk = Spellings(repository.root, after)
    changing.update([twin for name in changing - after.keys() for twin in disk.tracked_twins(name)])
    arriving = after.stages(changing)
    _update_index(repository, changing, arriving, new)
    wanted = {name: blob for name, (mode, blob) in arriving.items() if mode != SUBMODULE}

    # Two names may lead to one file. It is renamed first, and from then on is handled under one name alone.
    earlier = Spellings(repository.root, blobs_of(repository, old))
    for name in sorted(wanted):
        disk.respell(name, earlier)
    renamed = {name: now for name in changing - after.keys() if (now := disk.holder(name)) and now != name}
    shadowed = {name for name in wanted if (now := disk.holder(name)) != name and now in after}
    pass_on_bases(copy, renamed)
    files = (changing - renamed.keys() - shadowed).union(renamed.values())

    states = FileStates(repository, files, new)
    behind = files - states.equal_to(wanted, files)
    unedited = states.equal_to(before, behind)
    unedited |= states.equal_to(
        {now: before[name] for name, now in renamed.items() if name in before}, behind & {*renamed.values()}
    )
    _export(repository, replacer, sorted(unedited & wanted.keys()))
    # Removals come first: a file may take a folder's place.
    ordered = sorted(unedited, key=lambda name: (name in wanted, name))
    left |= behind - unedited
    left |= replacer.replace(
        [Replacement(n, states.fingerprints[n], fingerprint_on_disk(replacer.staged / n)) for n in ordered]
    )
    forget_bases(copy, (changing - left) | accounted)
    remember_bases(copy, left, seen)
    repository.memory.latest(_Unrefreshed).add(repository, [*filter(None, map(after.entry, wanted))])


def _update_index(repository: Repository, changing: set[str], arriving: dict[str, tuple[str, str]], new: str) -> None:
    """Without this, the next `git commit` here would undo the publish. Changes staged in other files stay staged."""
    removals = (f"0 {'0' * len(new)}\t{name}" for name in changing - arriving.keys())
    additions = (f"{mode} {blob}\t{name}" for name, (mode, blob) in arriving.items())
    repository.run("update-index", "-z", "--index-info", stdin=records([*removals, *additions]))


class _Unrefreshed:
    """The files whose times the index lacks, which each `git status` therefore hashes.

    To note them git looks at every file, so that waits until they are many or large.
    """

    def __init__(self) -> None:
        self._files, self._bytes = _MOST_UNREFRESHED, 0  # An earlier process may have left some.

    def add(self, repository: Repository, entries: Collection[Entry]) -> None:
        self._files += len(entries)
        self._bytes += sum(entry.size for entry in entries)
        # A pointer to Git LFS is small, but its file is not.
        has_pointer = any(entry.size in POINTER_SIZES and not entry.name.endswith(".md") for entry in entries)
        if self._files > _MOST_UNREFRESHED or self._bytes > _MOST_UNREFRESHED_BYTES or has_pointer:
            repository.run("update-index", "-q", "--refresh", success=(0, 1))
            self._files = self._bytes = 0


def _export(repository: Repository, replacer: AtomicReplacer, names: list[str]) -> None:
    """Writes the files from the index to the scratch folder, as a checkout would write them."""
    replacer.staged.mkdir(parents=True)
    command = ("checkout-index", f"--prefix={replacer.staged.as_posix()}/", "-z", "--stdin")
    firsts = {folded(name): name for name in reversed(names)}
    repository.run(*command, stdin=records(firsts.values()))
    for name in sorted({*names} - {*firsts.values()}):
        if not os.path.lexists(replacer.staged / name):  # A disk that ignores case holds only the first.
            repository.run(*command, stdin=records([name]))

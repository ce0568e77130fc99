"""Tells which files of the working copy were renamed, there or by a publish. Neither Obsidian nor git records it."""

import posixpath
from collections.abc import Iterator, Mapping

from reader_service.changes.places import vault_path
from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from reader_service.publishing.moves import find_moves
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import text_of
from reader_service.working_copy.contents import blobs_of, committed
from reader_service.working_copy.unpublished import Edit, EditReader, last_tracked
from site_builder.diagnostics import Refused
from site_builder.media import extension, kind
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Vault
from site_builder.source.names import fold
from site_builder.source.properties import veto


def case_renames(disk: EditReader, names: Mapping[str, str]) -> dict[str, str]:
    """The new path of each file that was renamed in letter case alone. The two halves are published together."""
    tracked = blobs_of(disk.copy.repository, disk.head)
    added = {fold(path): path for path, name in names.items() if name not in tracked}
    twins = [name for path, name in names.items() if name in tracked and fold(path) in added]
    return {edit.path: added[fold(edit.path)] for edit in disk.edits(twins) if edit.data is None}


def find_renames(disk: EditReader, vault: Vault, names: Mapping[str, str]) -> dict[str, str]:
    """From each new workspace path to the former one. `names` are the changed files' names in git, by that path."""
    tracked, root = blobs_of(disk.copy.repository, disk.head), disk.copy.repository.root
    inside = sorted(name for path, name in names.items() if vault_path(vault, path))
    absent = disk.edits([name for name in inside if name in tracked and not (root / name).exists()])
    gone = {edit.path: edit.base or b"" for edit in absent if edit.data is None}
    types = set(map(extension, gone))
    new = disk.edits([name for name in inside if name not in tracked and extension(name) in types])
    arrived = {edit.path: edit.data for edit in new if edit.data is not None and edit.base is None}
    renames = _by_content(gone, arrived)
    folders = {pair for new, old in renames.items() for pair in _renamed_folders(disk.copy, vault, new, old)}
    # In a folder that was renamed, a file that keeps its name is the same one, however much it was edited.
    for old in sorted(gone.keys() - renames.values()):
        for path in (new + old.removeprefix(was) for new, was in sorted(folders) if old.startswith(was)):
            if path in arrived and path not in renames:
                renames[path] = old
                break

    def stays_published(new: str, old: str) -> bool:
        """Moving a note to a folder that no manifest lists is a way to withdraw it."""
        path, former = vault_path(vault, new) or "", vault_path(vault, old) or ""
        if former not in vault.internal.reasons:
            return kind(old) != "note" and not vault.internal.rules.excludes(path)
        is_at_home = posixpath.dirname(new) == posixpath.dirname(old) or any(old.startswith(was) for _, was in folders)
        is_listed = vault.internal.rules.lists(path) or vault.internal.reasons[former] == former
        return (is_listed or is_at_home) and may_be_listed(vault, path, arrived[new])

    return {new: old for new, old in renames.items() if stays_published(new, old)}


def may_be_listed(vault: Vault, path: str, data: bytes) -> bool:
    """Whether a line in the internal manifest would make a page of this file. `path` is a vault path."""
    if vault.files.bar(path, path) or vault.internal.rules.excludes(path):
        return False
    if kind(path) != "note":
        return True
    try:
        return not veto(read_note(data, vault.workspace_path(path), vault.config.limits)[1], "internal")
    except Refused:
        return False


def renamed_by_publishes(
    copy: WorkingCopy, head: str, vault: Vault, edits: Mapping[str, Edit], names: Mapping[str, str]
) -> dict[str, Edit]:
    """For each file that was edited under a name that it has lost since, the unedited file that it became."""
    orphans = {path: edit for path, edit in edits.items() if edit.is_stale and edit.committed is None}
    if not orphans:
        return {}
    tracked = {copy.workspace_path(name): name for name in blobs_of(copy.repository, head)}
    began, found = last_tracked(copy, [edit.name for edit in orphans.values()]), dict[str, Edit]()
    for path, edit in orphans.items():
        redirect = vault.internal.redirects.get(vault_path(vault, path) or "")
        target = vault.workspace_path(redirect) if redirect else _renamed_in_git(copy, began[edit.name], head, path)
        if target in tracked and target not in names and all(other.path != target for other in found.values()):
            data = committed(copy.repository, head, tracked[target])
            found[path] = Edit(tracked[target], target, data, data, data)
    return found


def _renamed_in_git(copy: WorkingCopy, old: str, new: str, path: str) -> str:
    listing = copy.repository.run("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", old, new)
    fields = listing.decode(errors="surrogateescape").split("\0")
    pairs = zip(map(copy.workspace_path, fields[1::3]), map(copy.workspace_path, fields[2::3]), strict=True)
    return dict(pairs).get(path, "")


def _by_content(gone: Mapping[str, bytes], arrived: Mapping[str, bytes]) -> dict[str, str]:
    """One new file for each old one: of a note and its copy, the likest is the note."""

    def score(new: str, old: str) -> float:
        if arrived[new] == gone[old]:
            return 2 if gone[old] else 0
        return likeness(*(pairs_of_words(text_of(data) or "") for data in (arrived[new], gone[old])))

    renames: dict[str, str] = {}
    while True:
        left = {path: gone[path] for path in sorted(gone.keys() - renames.values())}
        moves = find_moves(left, {path: data for path, data in arrived.items() if path not in renames})
        ranked = sorted(
            (score(new, old), posixpath.basename(new) == posixpath.basename(old), new, old)
            for new, old in moves.items()
            if extension(new) == extension(old)
        )
        best = {old: new for alike, _, new, old in ranked if alike >= ALIKE}
        if not best:
            return renames
        renames |= {new: old for old, new in best.items()}


def _renamed_folders(copy: WorkingCopy, vault: Vault, new: str, old: str) -> Iterator[tuple[str, str]]:
    """The new and the former folders above a moved file, each with a final slash, where the former is gone."""
    while posixpath.basename(new) == posixpath.basename(old):
        new, old = posixpath.dirname(new), posixpath.dirname(old)
        if not (vault_path(vault, new) and vault_path(vault, old)) or (copy.workspace / old).exists():
            return
        yield f"{new}/", f"{old}/"

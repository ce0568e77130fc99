"""Lists the files of a workspace into a Tree."""

import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from site_builder.diagnostics import Refused, error
from site_builder.memory_cache import MemoryCache
from site_builder.source.commits import Commits, Files, listed
from site_builder.source.config import CONFIG_FILE, OUTPUT_FOLDERS
from site_builder.source.lfs import POINTER_SIZES, as_pointer
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.names import as_path
from site_builder.source.repository import Repository, find_root
from site_builder.source.tree import Entry, Tree

_BOTH_SIDES_CHANGED = ("DU", "UD")


def scan(workspace: Path, rev: str | None, memory: MemoryCache) -> Tree:
    """The commit that `rev` names, or else the files on disk that git does not ignore."""
    workspace = workspace.resolve()
    root = find_root(workspace)
    prefix = "/".join(workspace.relative_to(root or workspace).parts)
    repository = Repository(root, memory) if root else None
    if repository is None and rev is not None:
        raise Refused(error("revision", f'There is no commit "{rev}": the workspace is not in a git repository.'))
    # A repository that ignores the whole workspace has nothing to say about the files in it.
    if repository is None or (rev is None and prefix and repository.ignores(prefix)):
        entries, clashes = Files.of(_walk(workspace))
        return Tree(workspace, "", entries, memory, clashes)
    commit = repository.commit("HEAD" if rev is None else rev)
    if commit is None and rev is not None:
        raise Refused(error("revision", f'git knows no commit "{rev}". Name a branch, a tag or a commit id.'))
    entries, clashes = memory.latest(Commits).of(repository, commit).files if commit else Files({})
    tree = Tree(repository.root, as_path(prefix), entries, memory, clashes, repository, commit)
    return _working_tree(tree, repository, prefix) if rev is None else tree


def overlaid(tree: Tree, overlay: Mapping[str, bytes | None]) -> Tree:
    """With these workspace paths written or, for None, deleted."""
    entries = dict(tree.entries)
    for workspace_path, data in overlay.items():
        path = tree.locate(workspace_path)
        if not path:
            raise Refused(error("outside", f'"{workspace_path}" is not a file in the repository.'))
        if data is None:
            entries.pop(path, None)
        else:
            entries[path] = Entry(path, "file", len(data), data=data)
    return replace(tree, entries=entries, base=tree.base or (tree if tree.commit else None))


def _working_tree(head: Tree, repository: Repository, prefix: str) -> Tree:
    status = repository.status()
    present = {name.rstrip("/") for code, name in status if "D" not in code or code in _BOTH_SIDES_CHANGED}
    # Settings hold even where git ignores them, since a missing manifest would silently change what is selected.
    settings = (Path(prefix, name).as_posix() for name in (CONFIG_FILE, ACCESS_FILE, *MANIFEST_FILES.values()))
    uncommitted = {name: as_path(name) for name in settings if as_path(name) not in head.entries}
    present |= {name for name, path in uncommitted.items() if not head.follow(path).symlinks}
    on_disk = [entry for name in sorted(present) if (entry := _on_disk(repository.root, name))]

    unchanged = _unchanged(head, on_disk, repository)
    on_disk = [unchanged.get(entry.name, entry) for entry in on_disk]

    changed = {name for _, name in status}
    committed = listed(repository, head.commit) if head.clashes and head.commit else head.entries.values()
    entries, clashes = Files.of([*(entry for entry in committed if entry.name not in changed), *on_disk])
    return replace(head, entries=entries, clashes=clashes, base=head if head.commit else None)


def _unchanged(head: Tree, on_disk: list[Entry], repository: Repository) -> dict[str, Entry]:
    """The commit's entry for each file that differs only in line ends, Unicode form of its name, or in the index.

    git runs no filter here, so it also lists files that are just what their Git LFS pointer stands for.
    """
    was = {e.name: head.entries[as_path(e.name)] for e in on_disk if e.kind == "file" and head.is_file(as_path(e.name))}
    same = {name for name, blob in repository.hashes(list(was)).items() if blob == was[name].blob}
    small = {name: entry.blob for name, entry in was.items() if name not in same and entry.size in POINTER_SIZES}
    texts = repository.blobs(small.values())
    pointers = {name: as_pointer(texts.get(blob, b"")) for name, blob in small.items()}
    same |= {name for name, pointer in pointers.items() if pointer and pointer.find([repository.root / name])}
    return {name: was[name] for name in same}


def _on_disk(root: Path, name: str) -> Entry | None:
    try:
        facts = (root / name).lstat()
    except OSError:
        return None
    if stat.S_ISREG(facts.st_mode):
        return Entry(name, "file", facts.st_size)
    if stat.S_ISLNK(facts.st_mode):
        return Entry(name, "symlink", 0)
    return Entry(name, "submodule", 0) if os.path.lexists(root / name / ".git") else None


def _walk(root: Path) -> Iterator[Entry]:
    for folder, folders, files in os.walk(root):
        above = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        skipped = (".git",) if above else (".git", *OUTPUT_FOLDERS)
        found = {name: _on_disk(root, above + name) for name in (*folders, *files) if name not in skipped}
        folders[:] = [name for name in folders if name in found and found[name] is None]
        yield from filter(None, found.values())

"""Takes in as much of upstream as can go out beside a clash. What it holds back comes with the settlement."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reader_service.changes.places import real_path, vault_path
from reader_service.publishing.builds import build
from reader_service.publishing.crossings import gained
from reader_service.publishing.exposure import exposure_of
from reader_service.publishing.publish import Built
from reader_service.sync.manifests import as_before_for
from reader_service.sync.tree_merge import TreeMerge, manifest_names
from reader_service.sync.trees import content, with_content, with_files
from site_builder.diagnostics import has_errors
from site_builder.media import PAGE_SUFFIXES
from site_builder.source.manifest import ACCESS_FILE
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

PART_TRAILER = "\n\nUpstream: "
_ROUNDS = 6
"""Each is a build. After so many, all of upstream waits."""


class Part(NamedTuple):
    commit: str
    base: str
    """The tree that the next merge starts from."""
    built: Built | None


def as_part(message: str, since: str, theirs: str) -> str:
    """Names the commits that a part comes from, for the audit trail, since they are not in its history yet."""
    return f"{message}{PART_TRAILER}{since}..{theirs}"


def take_part(workspace: Workspace, merge: TreeMerge, theirs: str, commit_of: Callable[[str], str]) -> Part:
    """`merge` has clashes, and `theirs` is upstream's commit. `commit_of` makes a commit of a tree.

    Also held back is a change that would break the build without upstream's side of a clash, or that would show a
    text to people for whom its own side did not mean it.
    """
    copy = merge.copy
    changed = set(copy.repository.differences(merge.base, merge.theirs))
    held = merge.with_other_names(name for clash in merge.clashes for name in clash.names)
    for _ in range(_ROUNDS):
        base = _without(workspace, merge, held)
        rest = TreeMerge(copy, merge.base, merge.ours, base)
        if not (more := {name for clash in rest.clashes for name in clash.names}):
            commit = commit_of(rest.tree)
            vault = copy.read_vault(commit, workspace.config)
            built = Built(commit, vault, build(workspace, vault))
            if has_errors(built.made.diagnostics):
                more = {found.path for found in built.made.diagnostics if found.severity == "error"}
            elif not (more := set(_exposing(workspace, merge, built, theirs, held, changed - held))):
                return Part(commit, base, built)
            more = {name for name in changed if copy.workspace_path(name) in more}
        if more <= held:
            break
        held = merge.with_other_names(held | more)
    return Part(commit_of(merge.ours), merge.base, None)


def _without(workspace: Workspace, merge: TreeMerge, held: frozenset[str]) -> str:
    """Upstream's tree, as if it had not touched the held files or their lines in the manifests."""
    copy, (base, _, theirs) = merge.copy, merge.sides
    top = "" if workspace.config.content == "." else f"{workspace.config.content}/"

    def entries(names: frozenset[str]) -> set[str]:
        return {entry for path in map(copy.workspace_path, names) for entry in (path, path.removeprefix(top))}

    files = {name: base[name] for name in held if name in base}
    for name in (manifest_names(copy) - held) & base.keys() & theirs.keys():
        if base[name] != theirs[name]:
            old, new = (content(copy.repository, side[name]) for side in (base, theirs))
            data = as_before_for(old, new, entries(held), entries(held.difference(theirs)))
            files[name] = with_content(copy.repository, theirs[name], data)
    return with_files(copy.repository, merge.theirs, {*held, *files}, files)


def _exposing(
    workspace: Workspace, merge: TreeMerge, built: Built, theirs: str, held: frozenset[str], taken: set[str]
) -> Iterator[str]:
    """Workspace paths to hold back. Each side's text may go only where that side's manifests and areas let it."""
    copy, vault = merge.copy, built.vault
    bounds = {real_path(vault, path) for path in (*map(copy.workspace_path, manifest_names(copy)), ACCESS_FILE)}
    held_paths = set(map(copy.workspace_path, held))
    opened = exposure_of(workspace, vault, built.made).opened
    if not held_paths.isdisjoint((*opened, *map(vault.workspace_path, opened))):
        yield from bounds
    elif not held_paths.isdisjoint(bounds):
        upstream = copy.read_vault(theirs, workspace.config)
        for path in {copy.workspace_path(name) for name in taken if name in merge.sides[2]} - bounds:
            note = vault_path(vault, path)
            if not (note and note.endswith(PAGE_SUFFIXES)) or _has_more_readers(note, vault, upstream):
                yield path


def _has_more_readers(note: str, here: Vault, there: Vault) -> bool:
    if note in there.public.reasons or note not in here.internal.reasons:
        return False
    is_wider = note in here.public.reasons or note not in there.internal.reasons
    return is_wider or bool(gained(there.areas_at(note), here.areas_at(note)))

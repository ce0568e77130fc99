"""Merges two trees: by git, and what git leaves by words or by entries. The rest are clashes."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from reader_service.sync import manifests
from reader_service.sync.trees import File, content, files_of, renames, stand_in, with_content, with_files
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import three_way
from site_builder.media import kind
from site_builder.source.encoding import decode, encode_like
from site_builder.source.git_program import git_version, too_old
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES

OLDEST_MERGING_GIT = (2, 38)

Side = Literal["ours", "theirs"]
_Value = TypeVar("_Value")


class Clash(NamedTuple):
    """One file as each of the three trees has it, under any name. "Ours" is the working copy's."""

    base: File | None
    ours: File | None
    theirs: File | None
    tangled: frozenset[str] = frozenset()
    """If one side has a folder or a link where the other has a file: every name that is involved."""

    @property
    def files(self) -> list[File]:
        return [file for file in (self.ours, self.theirs, self.base) if file]

    @property
    def names(self) -> frozenset[str]:
        return self.tangled.union(file.name for file in self.files)

    @property
    def name(self) -> str:
        return self.files[0].name

    @property
    def agreed_name(self) -> str | None:
        """None if one side deleted it, or each gave it another name."""
        return self.ours and self.theirs and _agreed(self.base and self.base.name, self.ours.name, self.theirs.name)

    def file_of(self, side: Side) -> File | None:
        return self.ours if side == "ours" else self.theirs


@dataclass
class TreeMerge:
    """Takes the ids of three trees. In `tree`, whatever clashes is as `ours` has it."""

    copy: WorkingCopy
    base: str
    ours: str
    theirs: str
    tree: str = field(init=False)
    clashes: list[Clash] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        if agreed := _agreed(self.base, self.ours, self.theirs):
            self.tree = agreed
            return
        changed = [set(self.copy.repository.differences(self.base, side)) for side in (self.ours, self.theirs)]
        tree, unmerged = self._by_git(follows_folders=any(self.copy.tree_path(ACCESS_FILE) in each for each in changed))
        # Where each side added the same key in another place, git finds nothing wrong.
        for name in sorted(changed[0] & changed[1] & manifest_names(self.copy) - unmerged):
            if not all(map(manifests.is_valid, self.copy.repository.blobs([f"{tree}:{name}"]).values())):
                unmerged.add(name)
        names, files = set(unmerged), dict[str, File]()
        for group in dict.fromkeys(map(self._group_of, sorted(unmerged))):
            names |= group
            for clash in self._clashes_in(group):
                if clash.tangled or (merged := merged_files(self.copy, clash)) is None:
                    self.clashes.append(clash)
                    merged = [self.sides[1][name] for name in clash.names if name in self.sides[1]]
                files |= {file.name: file for file in merged}
        self.tree = with_files(self.copy.repository, tree, names, files)

    @cached_property
    def sides(self) -> list[dict[str, File]]:
        """The files of the base, ours and theirs."""
        return [files_of(self.copy.repository, tree) for tree in (self.base, self.ours, self.theirs)]

    def with_other_names(self, names: Iterable[str]) -> frozenset[str]:
        """Also what these files were or are called on either side."""
        found = set(names)
        while more := {name for pair in self._renames if not found.isdisjoint(pair) for name in pair} - found:
            found |= more
        return frozenset(found)

    @cached_property
    def _renames(self) -> list[tuple[str, str]]:
        return [pair for side in (self.ours, self.theirs) for pair in renames(self.copy.repository, self.base, side)]

    def _by_git(self, *, follows_folders: bool) -> tuple[str, set[str]]:
        """A new note stays in the folder that its author chose, unless the areas may have moved with that folder."""
        repository = self.copy.repository
        require_merging_git()
        base = stand_in(repository, self.base)  # `merge-tree --merge-base` needs a later git.
        sides = (stand_in(repository, tree, base) for tree in (self.ours, self.theirs))
        setting = f"merge.directoryRenames={str(follows_folders).lower()}"
        command = ("-c", setting, "-c", "merge.renames=true", "merge-tree", "--write-tree", "--name-only", "-z")
        answer = repository.run(*command, "--no-messages", *sides, success=(0, 1))
        tree, *names = os.fsdecode(answer).rstrip("\0").split("\0")
        return tree, set(names)

    def _group_of(self, name: str) -> frozenset[str]:
        if not any(name in side for side in self.sides):  # git has moved a file out of the way, to `name~commit`.
            name = name.rpartition("~")[0] or name
        inside = (other for side in self.sides for other in side if other.startswith(f"{name}/"))
        return self.with_other_names([name, *inside])

    def _clashes_in(self, group: frozenset[str]) -> Iterator[Clash]:
        found = [[side[name] for name in sorted(group) if name in side] for side in self.sides]
        first = [next(iter(files), None) for files in found]
        if any(name.startswith(f"{min(group, key=len)}/") for name in group):
            yield Clash(first[0], first[1], first[2], group)
        elif not any(found):
            return
        elif all(len(files) <= 1 for files in found):
            yield Clash(first[0], first[1], first[2])
        else:  # A rename onto a name that the other side uses. Each name is taken by itself.
            base, ours, theirs = self.sides
            yield from (Clash(base.get(name), ours.get(name), theirs.get(name)) for name in sorted(group))


def require_merging_git() -> None:
    if git_version() < OLDEST_MERGING_GIT:
        raise too_old("Both sides have new commits. Merging them", OLDEST_MERGING_GIT, git_version())


def manifest_names(copy: WorkingCopy) -> set[str]:
    return set(map(copy.tree_path, MANIFEST_FILES.values()))


def merged_files(copy: WorkingCopy, clash: Clash) -> list[File] | None:
    """The file with both changes, no file if it is rightly deleted, or None if a person must decide."""
    base, ours, theirs, _ = clash
    if base in (ours, theirs) or ours == theirs:
        return [file] if (file := theirs if ours == base else ours) else []
    name = clash.agreed_name
    return [file._replace(name=name)] if name and (file := merged_content(copy, clash)) else None


def merged_content(copy: WorkingCopy, clash: Clash) -> File | None:
    """Whatever the two sides call it."""
    base, ours, theirs, _ = clash
    if not (ours and theirs and all(file.is_plain for file in clash.files)):
        return None
    file = ours._replace(mode=_agreed(base and base.mode, ours.mode, theirs.mode) or ours.mode)
    if blob := _agreed(base and base.blob, ours.blob, theirs.blob):
        return file._replace(blob=blob)
    if ours.name in manifest_names(copy):
        merge = manifests.merged_manifest
    elif ours.name == copy.tree_path(ACCESS_FILE):
        merge = manifests.merged_access_file
    elif kind(ours.name) not in ("note", "view", "file"):
        return None
    else:
        merge = None
    old = content(copy.repository, base) if base else None
    mine, other = content(copy.repository, ours), content(copy.repository, theirs)
    data = merge(old, mine, other) if merge else _by_words(copy, ours.name, old, mine, other)
    return None if data is None else with_content(copy.repository, file, data)


def _by_words(copy: WorkingCopy, name: str, base: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    found = three_way(copy, copy.workspace_path(name), base, theirs, ours)
    # Two notes that merely share a name are not one text.
    if not found.clean or found.merged is None or (found.base is None and found.ours != found.theirs):
        return None
    return encode_like(found.merged, theirs if base is None or _form(base) == _form(ours) else ours)


def _form(data: bytes) -> tuple[str, bool, str]:
    saved = decode(data)
    return saved.encoding, saved.bom, saved.line_end


def _agreed(base: _Value | None, ours: _Value, theirs: _Value) -> _Value | None:
    return theirs if ours in (base, theirs) else ours if theirs == base else None

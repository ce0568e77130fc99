"""One thing that was done to a file in the working copy, and how it merges with what was published since."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import Conflict, text_of, three_way
from reader_service.working_copy.contents import fingerprint
from reader_service.working_copy.unpublished import Edit
from site_builder.media import MEDIA_TYPES, extension
from site_builder.source.encoding import encode_like

Action = Literal["added", "changed", "deleted", "renamed"]


@dataclass(frozen=True)
class Change:
    """Paths are workspace paths. A rename is one change, though it is two edits."""

    edit: Edit
    former: Edit | None = None
    """The deleted file that it was renamed from."""
    moved_to: Edit | None = None
    """What a publish renamed it to while it was being edited. The edit belongs there."""
    conflict: Conflict | None = None
    """Set if another version was published after the edit began."""
    merged: bytes | None = None
    """Both versions in one, unless they clash."""

    @property
    def path(self) -> str:
        """Where it is published."""
        return (self.moved_to or self.edit).path

    @property
    def origin(self) -> Edit:
        """Its file at HEAD."""
        return self.moved_to or self.former or self.edit

    @property
    def base(self) -> bytes | None:
        return (self.former or self.edit).base

    @property
    def data(self) -> bytes | None:
        """What a publish commits."""
        return self.edit.data if self.merged is None else self.merged

    @property
    def edits(self) -> tuple[Edit, ...]:
        return (self.former, self.edit) if self.former else (self.edit,)

    @property
    def action(self) -> Action:
        if self.former:
            return "renamed"
        return "deleted" if self.edit.data is None else "added" if self.origin.committed is None else "changed"

    @property
    def is_binary(self) -> bool:
        """Only a whole side can be taken. An SVG is text, but two drawings do not merge by words."""
        sides = (self.base, self.origin.committed, self.edit.data)
        return extension(self.path) in MEDIA_TYPES or any(data and text_of(data) is None for data in sides)

    def written(self) -> dict[str, bytes | None]:
        return {self.path: self.data} | ({self.former.path: None} if self.former else {})


def changes_of(
    copy: WorkingCopy, edits: Mapping[str, Edit], renames: Mapping[str, str], moved_to: Mapping[str, Edit]
) -> Iterator[Change]:
    """`renames` is from each new path to the former one. One counts only if both halves are among the edits."""
    pairs = ((edits[new], edits[old]) for new, old in renames.items() if new in edits and old in edits)
    formers = {new.path: old for new, old in pairs if new.data is not None and old.data is None}
    for path in sorted(edits.keys() - {old.path for old in formers.values()}):
        yield with_merge(copy, Change(edits[path], formers.get(path), moved_to.get(path)))


def among(copy: WorkingCopy, changes: Iterable[Change], paths: Container[str]) -> Iterator[Change]:
    """Those that write these paths. Half of a rename is a deletion, or a new file."""
    for change in changes:
        if all(path in paths for path in change.written()):
            yield change
        elif change.former:
            yield from (with_merge(copy, Change(edit)) for edit in change.edits if edit.path in paths)


def with_merge(copy: WorkingCopy, change: Change) -> Change:
    base, theirs, ours = change.base, change.origin.committed, change.edit.data
    if base == theirs and not change.moved_to:
        return change
    if change.is_binary:
        merged = theirs if ours in (base, theirs) else ours if theirs == base else None
        conflict = Conflict(change.edit.path, None, None, None, None, merged is not None, fingerprint(theirs))
    else:
        conflict = three_way(copy, change.edit.path, base, theirs, ours)
        merged = encode_like(conflict.merged or "", ours) if conflict.clean else None
    return replace(change, conflict=conflict, merged=merged)

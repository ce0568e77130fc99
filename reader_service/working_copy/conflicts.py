"""Two changes to one file, and what a three-way merge makes of them."""

from msgspec import UNSET, Struct, UnsetType, structs, to_builtins

from reader_service.errors import ServiceError
from reader_service.merging.files import merge_file
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import fingerprint
from site_builder.diagnostics import Refused
from site_builder.pipeline.parsing import options_for
from site_builder.source.encoding import decode


class Conflict(Struct, frozen=True):
    """Texts have LF line ends and no BOM. One is None where the file does not exist, or is not text."""

    path: str
    base: str | None
    theirs: str | None
    ours: str | None
    merged: str | None
    clean: bool
    """`merged` has both changes, and no conflict markers."""
    source_sha256: str | None
    """Of `theirs`, as it is stored."""
    in_obsidian: bool | UnsetType = UNSET
    """In a plan, true if `theirs` is an edit in the working copy that is not published."""


def three_way(copy: WorkingCopy, path: str, base: bytes | None, theirs: bytes | None, ours: bytes | None) -> Conflict:
    base_text, their_text, our_text = map(text_of, (base, theirs, ours))
    if their_text is None or our_text is None:
        merged, clean = (their_text if our_text is None else our_text), False
    else:
        found = merge_file(path, base_text, our_text, their_text, options_for(copy.config))
        merged, clean = found.merged, not found.conflicts
    return Conflict(path, base_text, their_text, our_text, merged, clean, fingerprint(theirs))


def source_conflict(conflicts: list[Conflict]) -> ServiceError:
    conflicts = [structs.replace(conflict, in_obsidian=UNSET) for conflict in conflicts]
    first = conflicts[0]
    message = f"{first.path} has changed since this edit began. Merge the two, then save against the new source_sha256."
    return ServiceError("source_conflict", message, **to_builtins(first), conflicts=conflicts)


def text_of(data: bytes | None) -> str | None:
    """None for a file that does not exist, or is not text."""
    try:
        text = None if data is None else decode(data).text
    except Refused:
        return None
    return None if text is None or "\0" in text else text

"""Two changes to one file, and what git's three-way merge makes of them."""

import tempfile
from pathlib import Path

from msgspec import Struct, structs

from reader_service.errors import ServiceError
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import fingerprint
from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode

_CLASH_COUNTS = tuple(range(128))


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


def three_way(copy: WorkingCopy, path: str, base: bytes | None, theirs: bytes | None, ours: bytes | None) -> Conflict:
    base_text, their_text, our_text = map(_text, (base, theirs, ours))
    if their_text is None or our_text is None:
        merged, clean = (their_text if our_text is None else our_text), False
    else:
        merged, clean = _merge(copy, {"ours": our_text, "base": base_text or "", "theirs": their_text})
    return Conflict(path, base_text, their_text, our_text, merged, clean, fingerprint(theirs))


def source_conflict(conflicts: list[Conflict]) -> ServiceError:
    first = conflicts[0]
    message = f"{first.path} has changed since this edit began. Merge the two, then save against the new source_sha256."
    return ServiceError("source_conflict", message, **structs.asdict(first), conflicts=conflicts)


def _merge(copy: WorkingCopy, sides: dict[str, str]) -> tuple[str, bool]:
    with tempfile.TemporaryDirectory() as folder:
        for label, text in sides.items():
            Path(folder, label).write_bytes(text.encode())
        labels = [word for label in sides for word in ("-L", label)]
        files = [str(Path(folder, label)) for label in sides]
        command = ("-c", "merge.conflictStyle=merge", "merge-file", "--stdout", *labels)
        merged = copy.repository.run(*command, *files, success=_CLASH_COUNTS).decode()
    return merged, "<<<<<<< ours\n" not in merged


def _text(data: bytes | None) -> str | None:
    try:
        text = None if data is None else decode(data).text
    except Refused:
        return None
    return None if text is None or "\0" in text else text

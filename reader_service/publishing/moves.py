"""The note on disk that a publish leaves before it moves the ref, from which anyone can finish that publish."""

import msgspec
from msgspec import Struct

from reader_service.drafts.model import Upload
from reader_service.publishing.working_copy import MOVE_FILE, WorkingCopy
from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.records import Pointer

_FORMAT = 1


class Cause(Struct, frozen=True):
    """Who publishes and why, for the audit trail."""

    kind: str
    """`publish` for drafts, `working_copy` or `sync`."""
    publisher: str = ""
    """A name. Empty if nobody is known to have asked."""
    message: str = ""
    authors: tuple[str, ...] = ()
    operation_id: str | None = None
    """The pending operation that succeeds with this publish."""
    uploads: tuple[Upload, ...] = ()


class Move(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    id: str
    old: str
    new: str
    seen: str
    """`old` with the working copy's edits that `new` takes account of."""
    snapshots: Pointer
    made_public: list[str]
    cause: Cause


class HeadMoved(Refused):
    def __init__(self) -> None:
        super().__init__(error("head_moved", "Someone committed in the working copy meanwhile. Publish again."))


def unfinished(copy: WorkingCopy) -> Move | None:
    data = FileBlobs(copy.private).get(MOVE_FILE)
    move = None if data is None else msgspec.json.decode(data, type=Move)
    if move and move.format > _FORMAT:
        raise Refused(error("newer_format", "A later release left a publish unfinished. Upgrade Pressmark."))
    return move


def note(copy: WorkingCopy, move: Move) -> None:
    FileBlobs(copy.private).put([(MOVE_FILE, msgspec.json.encode(move))])


def forget(copy: WorkingCopy) -> None:
    (copy.private / MOVE_FILE).unlink(missing_ok=True)


def move_ref(copy: WorkingCopy, move: Move) -> None:
    """By compare-and-swap. If the ref stays, the move is forgotten."""
    try:
        copy.repository.run("update-ref", "-m", "pressmark", "HEAD", move.new, move.old)
    except (Refused, OSError) as problem:
        if has_moved(copy, move):
            return
        forget(copy)
        if copy.head() != move.old:
            raise HeadMoved from problem
        raise


def has_moved(copy: WorkingCopy, move: Move) -> bool:
    """Someone may have committed on top since."""
    head = copy.head()
    if head in (move.new, move.old):
        return head == move.new
    return not copy.repository.run("rev-list", "-1", move.new, "--not", head, "--")

"""The journal of a publish: written before the ref moves, so that any process can finish the publish after a kill.

Its fields are a stored format.
"""

import msgspec
from msgspec import Struct

from reader_service.drafts.model import Upload
from reader_service.working_copy.clone import JOURNAL_FILE, WorkingCopy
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


class JournalEntry(Struct, frozen=True, kw_only=True):
    format: int = _FORMAT
    id: str
    old: str
    new: str
    seen: str
    """`old` with the working copy's edits that `new` takes account of."""
    snapshots: Pointer
    made_public: list[str]
    cause: Cause
    snapshot_before: str = ""
    """The internal snapshot that this publish follows, by which drafts follow its renames. Empty for the first."""
    commit_before: str = ""


class HeadMoved(Refused):
    def __init__(self) -> None:
        super().__init__(error("head_moved", "Someone committed in the working copy meanwhile. Publish again."))


def read(copy: WorkingCopy) -> JournalEntry | None:
    data = FileBlobs(copy.private).get(JOURNAL_FILE)
    pending = None if data is None else msgspec.json.decode(data, type=JournalEntry)
    if pending and pending.format > _FORMAT:
        raise Refused(error("newer_format", "A later release left a publish unfinished. Upgrade Pressmark."))
    return pending


def write(copy: WorkingCopy, pending: JournalEntry) -> None:
    FileBlobs(copy.private).put([(JOURNAL_FILE, msgspec.json.encode(pending))])


def clear(copy: WorkingCopy) -> None:
    (copy.private / JOURNAL_FILE).unlink(missing_ok=True)


def move_ref(copy: WorkingCopy, pending: JournalEntry) -> None:
    """Moves HEAD only if it is still at `old`. If it cannot be moved, the journal is cleared."""
    try:
        copy.repository.run("update-ref", "-m", "pressmark", "HEAD", pending.new, pending.old)
    except (Refused, OSError) as problem:
        if has_moved(copy, pending):
            return
        clear(copy)
        if copy.head() != pending.old:
            raise HeadMoved from problem
        raise


def has_moved(copy: WorkingCopy, pending: JournalEntry) -> bool:
    """Also true if someone has committed on top of `new` since."""
    head = copy.head()
    if head in (pending.new, pending.old):
        return head == pending.new
    return not copy.repository.run("rev-list", "-1", pending.new, "--not", head, "--")

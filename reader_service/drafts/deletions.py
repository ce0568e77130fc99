"""A deletion never takes its author's unpublished words with it.

In a draft that deletes, `source_sha256` is the version that the author agreed to delete. `base` is still the one that
their text began from, so that the text cannot pass for a later version when the deletion is undone.
"""

from msgspec.structs import replace
from sqlalchemy import Connection

from reader_service.drafts import rows
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from site_builder.snapshot.model import sha256


def has_own_words(draft: Draft) -> bool:
    return draft.data != draft.base


def as_deletion(originals: Originals, draft: Draft, seen: str | None) -> Draft:
    """`seen` is the hash of the version that the author saw, if not the draft's."""
    originals.require(draft.path)
    digest = seen or draft.source_sha256
    if digest and not has_own_words(draft) and (version := originals.version(draft.path, digest)) is not None:
        draft = replace(draft, data=version, base=version)
    return replace(draft, source_sha256=digest, deletes=True, renamed_to=None, supersedes=None)


def undeleted(draft: Draft) -> Draft:
    if not draft.deletes:
        return draft
    return replace(draft, deletes=False, source_sha256=None if draft.base is None else sha256(draft.base))


def end_deletion(connection: Connection, draft: Draft) -> None:
    """The note is gone. Its author's words stay, as anyone else's draft of it does."""
    if has_own_words(draft):
        kept = replace(undeleted(draft), renamed_to=None, review="", review_note="", publishing=None)
        rows.save(connection, kept)
    else:
        rows.close(connection, draft)

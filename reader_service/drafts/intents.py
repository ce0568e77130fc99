"""A deletion or a rename that goes out without being stored first, so that giving up on it leaves no trace."""

from msgspec import Struct
from msgspec.structs import replace

from reader_service.drafts.deletions import as_deletion, undeleted
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.drafts.requests import NotePath, Sha256


class Deletion(Struct, frozen=True, tag="delete", tag_field="action"):
    source_sha256: Sha256 | None = None
    """The version that the author saw. By default the draft's, or the current one."""


class Renaming(Struct, frozen=True, tag="rename", tag_field="action"):
    new_path: NotePath


Intent = Deletion | Renaming


def with_intent(originals: Originals, draft: Draft, intent: Intent) -> Draft:
    if isinstance(intent, Deletion):
        return as_deletion(originals, draft, intent.source_sha256)
    originals.require(draft.path)
    return replace(undeleted(draft), renamed_to=originals.check_vacant(intent.new_path, leaving=draft.path))

"""What a draft changes."""

from msgspec.structs import asdict

from reader_service.documents.differences import differences
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.drafts.schemas import DraftDifferences, summary
from site_builder.source.encoding import decode


def compare(draft: Draft, originals: Originals) -> DraftDifferences:
    """With the version that it began from, so that what others published since does not look undone by it."""
    originals.check_included(draft.path)
    before = originals.source(draft.supersedes or draft.path) if draft.base is None else draft.base
    if draft.deletes and draft.source_sha256:
        before = originals.version(draft.path, draft.source_sha256) or before
    after = b"" if draft.deletes else draft.data
    hunks = differences(decode(before or b"").text, decode(after).text)
    return DraftDifferences(**asdict(summary(draft, originals)), hunks=hunks)

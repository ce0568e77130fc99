"""A merge that is published in place of a draft's text, since a reviewer cannot save into someone else's draft."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.errors import ServiceError
from site_builder.source.encoding import encode_like


class Settled(Struct, frozen=True):
    markdown: Annotated[str, Meta(pattern=r"^[^\x00]*$")]
    source_sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$", description="The conflict's.")]


def with_merge(draft: Draft, merged: Settled, originals: Originals) -> Draft:
    """The stored draft stays as its author left it."""
    if draft.deletes:
        message = f'The draft of "{draft.path}" is a deletion, so it takes no merged text. Return it to its author.'
        raise ServiceError("invalid", message, path=draft.path)
    base = originals.version(draft.path, merged.source_sha256)
    data, limit = encode_like(merged.markdown, base or draft.data), originals.config.limits.note_bytes
    if len(data) > limit:
        message = f'The merge of "{draft.path}" is over the limit of {limit:,} bytes (`limits.note_bytes`). Shorten it.'
        raise ServiceError("too_large", message, limit=limit)
    return replace(draft, data=data, source_sha256=merged.source_sha256, base=base)

"""The parameters and limits that the routes of several features share."""

from typing import Annotated

from litestar.params import QueryParameter

from site_builder.source.config import Limits

_LONGEST_ESCAPE = len(r"\u0001")
_OTHER_FIELDS_BYTES = 64 * 1024

Path = Annotated[str, QueryParameter(min_length=1, description="From the vault's root, with `.md`.")]
SnapshotId = Annotated[str | None, QueryParameter(description="A published snapshot. By default, the one served.")]
History = Annotated[bool, QueryParameter(description="Whether superseded documents are shown.")]
Anchor = Annotated[str, QueryParameter(description="A section's anchor, or a block's `^name`.")]
Since = Annotated[str, QueryParameter(min_length=1, description="The snapshot to compare with.")]


def note_body_bytes(limits: Limits) -> int:
    """The most that a request which holds a note can need."""
    return limits.note_bytes * _LONGEST_ESCAPE + _OTHER_FIELDS_BYTES

"""What the routes of share links take and give."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from reader_service.drafts.requests import NotePath

LONGEST_DAYS = 3650

State = Literal["active", "expired", "unavailable"]


class NewShare(Struct, frozen=True, forbid_unknown_fields=True):
    """A mistyped field is refused, or a link that was meant to expire would not."""

    operation_id: UUID
    path: NotePath
    follow: Annotated[bool, Meta(description="Whether the link shows later versions too.")] = False
    expires_in_days: Annotated[int, Meta(ge=1, le=LONGEST_DAYS)] | None = None
    snapshot_id: Annotated[str | None, Meta(description="That of the preview. By default, the one served.")] = None


class CreatedShare(Struct):
    id: str
    url: str
    """It holds the secret, so no list gives it again."""


class ListedShare(Struct, kw_only=True):
    id: str
    user: str
    path: str | None
    title: str | None
    """Both are null for a note that you cannot read."""
    follow: bool
    created_at: datetime
    expires_at: datetime | None
    state: State


class ShareList(Struct):
    items: list[ListedShare]
    """Newest first."""


class ShownNote(Struct):
    path: str
    title: str
    how: Literal["embed", "query", "link"]


class SharePreview(Struct, kw_only=True):
    path: str
    title: str
    snapshot_id: str
    shown: list[ShownNote]
    """The other notes whose text or title the page shows."""
    has_queries: bool
    queries_many: bool
    """Its queries read so many notes that `shown` has only those that the results link to."""
    unlisted_properties: list[str]
    """Those that its queries use and that act as unset, since `site.properties` does not list them."""

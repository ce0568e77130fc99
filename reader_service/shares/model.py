"""A share link as it is stored. Its secret is not."""

import time

from msgspec import Struct

from reader_service.identity.model import User

SHARED = "/share"
"""A link's URL is its secret under this path."""


class Share(Struct, frozen=True, kw_only=True):
    id: str
    maker: User
    path: str
    """In the snapshot below. The note may have been renamed since."""
    snapshot_id: str
    page_sha256: str | None
    """Tells whether a later snapshot has the very same page. None for a page with queries."""
    follows: bool
    created_at: float
    expires_at: float | None
    tracked_to: str | None = None
    """The latest snapshot up to which the note has been followed."""
    tracked_path: str | None = None
    """Its path there, or None if it was gone."""

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= time.time()

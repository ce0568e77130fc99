"""Which page a share link leads to now, as its maker may read it."""

from functools import cache
from typing import NamedTuple

from msgspec import UNSET

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.documents.whereabouts import Whereabouts
from reader_service.shares.model import Share
from reader_service.shares.tracking import path_now
from site_builder.snapshot.model import Document, canonical_json, sha256


class Note(NamedTuple):
    view: View
    document: Document

    @property
    def has_queries(self) -> bool:
        return self.document.queried is not UNSET

    @property
    def page_sha256(self) -> str:
        document = self.document
        attachments = [attachment.sha256 for attachment in self.view.attachments(document)]
        return sha256(canonical_json([document.title, document.source_sha256, document.body_sha256, attachments]))


class Targets:
    """For one request. It reads the pointer once, however many links it is asked about."""

    def __init__(self, library: Library, whereabouts: Whereabouts) -> None:
        self._library, self._whereabouts = library, whereabouts
        self._published = published = library.published()
        self.served = cache(lambda scope: library.view(scope, published.internal, history=True))

    def current(self, share: Share, scope: Scope) -> Note | None:
        """The link's note as it is served, if this scope reads it."""
        view = self.served(scope)
        document = view.documents.get(path_now(share, self._whereabouts, self._published) or "")
        return Note(view, document) if document else None

    def may_name(self, share: Share, scope: Scope) -> bool:
        """Whether the scope may know the path that the link was made for, where its note no longer is."""
        return self.served(scope).may_read(share.path) and not self._library.is_closed(scope, share.path)

    def of(self, share: Share) -> Note | None:
        """None if the link shows nothing."""
        if (current := self._for_maker(share)) is None or self._will_do(share, current):
            return current
        if self._is_pruned(share):
            return None
        view = self._library.view(current.view.scope, share.snapshot_id, history=True)
        return Note(view, view.documents[share.path]) if share.path in view.documents else None

    def may_show(self, share: Share) -> bool:
        """For a list, which cannot afford to open each link's snapshot. It never says no of a link that works."""
        current = self._for_maker(share)
        return current is not None and (self._will_do(share, current) or not self._is_pruned(share))

    def _is_pruned(self, share: Share) -> bool:
        return self._whereabouts.publication(share.snapshot_id, self._published) is None

    def _for_maker(self, share: Share) -> Note | None:
        reader = share.maker.reader
        return None if reader is None or share.is_expired else self.current(share, Scope.of(reader))

    def _will_do(self, share: Share, current: Note) -> bool:
        """While a page is unchanged, a link that is pinned to it needs no older snapshot, and so outlasts a prune."""
        return share.follows or share.page_sha256 == current.page_sha256

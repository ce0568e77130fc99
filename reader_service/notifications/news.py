"""What one recipient may be told of an event, now. One that no longer holds, or is hidden from them, is no news."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy import select

from reader_service.database.connection import Database
from reader_service.database.tables import watches
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.drafts import rows as drafts
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.drafts.reviews import may_review
from reader_service.identity.accounts import name_of
from reader_service.notifications.naming import Named, differences_url, file_title, named, named_if_removed
from reader_service.notifications.sync_troubles import still_troubles
from reader_service.outbox.events import Event, Page
from site_builder.areas import Reader
from site_builder.workspace import Workspace


class Item(NamedTuple):
    what: str
    """Chooses its sentence."""
    url: str
    title: str = ""
    actor: str = ""
    note: str = ""
    place: str = ""
    """The path that a page moves to."""
    differences_url: str = ""


class News:
    def __init__(self, workspace: Workspace, database: Database, library: Library, reader: Reader | None) -> None:
        """No reader stands for a shared channel, which reads what a member in no group does."""
        self._workspace, self._database, self._library = workspace, database, library
        self._is_shared, self._reader = reader is None, reader or Reader()
        scope = Scope.of(self._reader)
        self._originals = Originals(library, scope, workspace.config)
        self._view = replace(library.view(scope), history=False)

    def items(self, event: Event) -> Iterator[Item]:
        if event.kind == "sync":
            if still_troubles(self._workspace, self._reader, event):
                yield Item(f"sync_{event.trouble}", "/workspace/sync")
            return
        with self._database.read() as connection:
            actor = name_of(connection, event.actor)
        for page in event.pages:
            if item := self._draft(event, page) if event.kind in ("review", "returned") else self._page(event, page):
                yield item._replace(actor=actor)

    def _page(self, event: Event, page: Page) -> Item | None:
        view, is_removed = self._view, page.change == "removed"
        found = named_if_removed(self._library, view, page.path) if is_removed else named(view, page.path)
        if found is None and event.kind == "published" and not self._is_shared:
            # Its author still hears of a note that no manifest lists, or that is gone again.
            found = named_if_removed(self._library, view, page.path)
        if found is None:
            return None
        differences = self._unseen(event.subject, found) if event.kind == "watched" else ""
        return Item(
            f"{event.kind}_{page.change}", found.url, found.title, place=found.path, differences_url=differences
        )

    def _unseen(self, user_id: str, page: Named) -> str:
        """Opening the page marks its changes as seen, so only this link keeps them at hand."""
        if self._view.scope.is_guest:
            return ""
        own = select(watches.c.seen_in).where(watches.c.user_id == user_id, watches.c.path == page.path)
        with self._database.read() as connection:
            since = connection.scalar(own)
        return differences_url(page.url, since) if since else ""

    def _draft(self, event: Event, page: Page) -> Item | None:
        draft = self._find_draft(event.subject, page.path)
        if draft is None or draft.review != ("submitted" if event.kind == "review" else "returned"):
            return None
        if not (self._originals.shows(draft) and all(map(self._originals.may_read, draft.paths))):
            return None
        if event.kind == "review" and not (self._is_shared or may_review(self._originals, draft)):
            return None
        document = self._originals.document(draft.path)
        title = document.title if document else file_title(draft.path)
        # The note is between an author and a publisher, and may speak of anything that those two can read.
        note = "" if self._is_shared else draft.review_note
        if event.kind == "returned":
            return Item("returned", "" if self._is_shared else "/workspace/drafts", title, note=note)
        query = urlencode({"path": draft.path, "user": draft.user_id})
        what = "review_removed" if draft.deletes else "review_moved" if draft.renamed_to else "review"
        return Item(what, f"/workspace/reviews/draft?{query}", title, note=note, place=draft.renamed_to or "")

    def _find_draft(self, author_id: str, path: str) -> Draft | None:
        """A draft follows its note when that is renamed."""
        moved = self._view.moved_to(path)
        with self._database.read() as connection:
            found = drafts.find(connection, author_id, path)
            return found or (drafts.find(connection, author_id, moved.path) if moved else None)

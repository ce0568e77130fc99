"""Makes, lists, revokes and opens share links."""

import base64
import hmac
import posixpath
import uuid
from datetime import UTC, datetime, timedelta
from functools import partial

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.whereabouts import Whereabouts
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from reader_service.identity.secrets import secret_hash
from reader_service.identity.throttle import Throttle
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.shares import rows
from reader_service.shares.attachments import SharedFile, StrippedAttachments
from reader_service.shares.model import Share
from reader_service.shares.renditions import Rendition, Renditions
from reader_service.shares.schemas import ListedShare, NewShare
from reader_service.shares.targets import Note, Targets
from site_builder.workspace import Workspace

MOST_LINKS = 1000
"""Of one user."""


class Shares:
    def __init__(self, workspace: Workspace, database: Database, library: Library) -> None:
        self._database, self._library, self._content = database, library, workspace.config.content
        whereabouts = Whereabouts(library)
        self._targets = partial(Targets, library, whereabouts)
        self._renditions = Renditions(workspace, library, whereabouts)
        self._attachments, self._failures = StrippedAttachments(library), Throttle(60, 60)

    def preview(self, scope: Scope, path: str, snapshot_id: str | None) -> Rendition:
        view = self._library.view(scope, snapshot_id, history=True)
        if rendition := self._renditions.of(Note(view, view.document(path))):
            return rendition
        raise ServiceError("invalid", "This version of the page cannot be shared. Share the current one.")

    def create(self, visitor: Visitor, scope: Scope, asked: NewShare) -> tuple[str, str]:
        """The link's id and its secret."""
        secret = _secret(visitor, asked.operation_id)
        operation = operations.new(asked.operation_id, visitor.user.id, "share", asked)
        with self._database.read() as connection:
            if first := operations.earlier(connection, operation):
                return _id_again(first, secret), secret
        note = self.preview(scope, asked.path, asked.snapshot_id).note
        share = _share(visitor, asked, note, operation.created_at)
        if self._targets().of(share) is None:
            raise ServiceError("not_found", "That note has been deleted or withdrawn since that snapshot.")
        file = posixpath.normpath(posixpath.join(self._content, share.path))
        with self._database.write() as connection:
            if first := operations.earlier(connection, operation):
                return _id_again(first, secret), secret
            if rows.count(connection, visitor.user.id) >= MOST_LINKS:
                message = f"You have {MOST_LINKS:,} share links, which is the limit. Revoke some."
                raise ServiceError("invalid", message, limit=MOST_LINKS)
            rows.add(connection, share, secret, file, note.view.revision or "")
            operations.add(connection, operation)
            operations.succeed(connection, operation.id, {"id": share.id, "secret_hash": secret_hash(secret)})
        return share.id, secret

    def all(self, visitor: Visitor) -> list[ListedShare]:
        """The visitor's own or, for an admin, everyone's."""
        with self._database.read() as connection:
            shares = rows.made_by(connection, None if visitor.may("admin") else visitor.user.id)
        if not shares:  # An admin may ask before anything is published.
            return []
        targets = self._targets()
        return [_listed(visitor, share, targets) for share in shares]

    def revoke(self, visitor: Visitor, share_id: str) -> None:
        with self._database.write() as connection:
            share = rows.with_id(connection, share_id)
            if share is None or not (share.maker.id == visitor.user.id or visitor.may("admin")):
                raise ServiceError("not_found", "There is no such share link. The list of links shows their ids.")
            rows.revoke(connection, [share], visitor.user.name)

    def open(self, secret: str, address: str) -> Rendition | None:
        """A link that works passes however many wrong ones came from its address: none can be guessed."""
        with self._database.read() as connection:
            share = rows.with_secret(connection, secret)
        note = share and self._targets().of(share)
        if note and (rendition := self._renditions.of(note)):
            return rendition
        self._failures.count(address)
        return None

    def file(self, rendition: Rendition, attachment_id: str) -> SharedFile | None:
        """Only what this very rendition uses."""
        original = next((each for each in rendition.attachments.values() if each.sha256 == attachment_id), None)
        return self._attachments.file(rendition.note.view, original) if original else None


def _listed(visitor: Visitor, share: Share, targets: Targets) -> ListedShare:
    path = title = None
    if reader := visitor.user.reader:
        if note := targets.current(share, Scope.of(reader)):
            path, title = note.document.path, note.document.title
        elif share.maker.id == visitor.user.id and targets.may_name(share, Scope.of(reader)):
            path = share.path
    return ListedShare(
        id=share.id,
        user=share.maker.name,
        path=path,
        title=title,
        follow=share.follows,
        created_at=datetime.fromtimestamp(share.created_at, UTC),
        expires_at=None if share.expires_at is None else datetime.fromtimestamp(share.expires_at, UTC),
        state="expired" if share.is_expired else "active" if targets.may_show(share) else "unavailable",
    )


def _secret(visitor: Visitor, operation_id: uuid.UUID) -> str:
    """Derived from the sign-in's, which is not stored either, so that a request sent again gets the same URL."""
    assert visitor.sign_in
    digest = hmac.digest(visitor.sign_in.encode(), b"share:" + operation_id.bytes, "sha256")
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")


def _id_again(first: Operation, secret: str) -> str:
    assert first.result
    if first.result["secret_hash"] != secret_hash(secret):
        message = "This link was made in another sign-in, so its URL cannot be given again. Revoke it and make another."
        raise ServiceError("operation_reused", message, id=first.result["id"])
    return str(first.result["id"])


def _share(visitor: Visitor, asked: NewShare, note: Note, now: float) -> Share:
    return Share(
        id=str(uuid.uuid4()),
        maker=visitor.user,
        path=note.document.path,
        snapshot_id=note.view.snapshot_id,
        page_sha256=None if note.has_queries else note.page_sha256,
        follows=asked.follow,
        created_at=now,
        expires_at=now + timedelta(asked.expires_in_days).total_seconds() if asked.expires_in_days else None,
    )

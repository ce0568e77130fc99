"""Drafts and uploads in the database. The caller holds the transaction, so that it can add rows of its own."""

import time
from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from reader_service.database.tables import drafts, upload_chunks, uploads
from reader_service.drafts.model import Draft, Upload

_IS_OPEN = drafts.c.data.is_not(None)


def find(connection: Connection, user_id: str, path: str) -> Draft | None:
    return next(iter(matching(connection, _key(user_id, path))), None)


def matching(connection: Connection, condition: ColumnElement[bool]) -> list[Draft]:
    """Newest first."""
    query = select(drafts).where(condition, _IS_OPEN).order_by(drafts.c.updated_at.desc())
    return [_draft(row) for row in connection.execute(query)]


def save(connection: Connection, draft: Draft) -> Draft:
    """Stores it under the next revision."""
    return _store(connection, replace(draft, updated_at=time.time()), 0)


def supplant(connection: Connection, old: Draft, new: Draft) -> Draft:
    """The same work, at another path or with its links retyped. Its revision is past any that an open tab may hold."""
    close(connection, old)
    return _store(connection, new, old.revision)


def _store(connection: Connection, draft: Draft, after_revision: int) -> Draft:
    last = connection.scalar(select(drafts.c.revision).where(_key(draft.user_id, draft.path)))
    saved = replace(draft, revision=max(last or 0, after_revision) + 1)
    statement = insert(drafts) if last is None else update(drafts).where(_key(draft.user_id, draft.path))
    connection.execute(statement.values(asdict(saved)))
    return saved


def annotate(connection: Connection, draft: Draft, **values: object) -> None:
    """Changes what is known of a draft, not its text, so its revision stays."""
    connection.execute(update(drafts).where(_key(draft.user_id, draft.path)).values(values))


def close(connection: Connection, draft: Draft) -> None:
    """The row stays, without its text, to remember the last revision."""
    annotate(connection, draft, data=None, base=None, review="", review_note="", publishing=None)


def uploads_of(connection: Connection, user_id: str) -> list[Upload]:
    return uploads_matching(connection, uploads.c.user_id == user_id)


def uploads_matching(connection: Connection, condition: ColumnElement[bool]) -> list[Upload]:
    columns = (uploads.c.user_id, uploads.c.path, uploads.c.sha256, uploads.c.size)
    return [Upload(*row) for row in connection.execute(select(*columns).where(condition))]


def upload_chunk(connection: Connection, upload: Upload, position: int) -> bytes:
    """From the position to the end of the chunk that holds it. Empty if the upload is gone."""
    query = select(upload_chunks.c.start, upload_chunks.c.data).where(
        _chunks_key(upload), upload_chunks.c.start <= position
    )
    found = connection.execute(query.order_by(upload_chunks.c.start.desc()).limit(1)).first()
    return bytes(found.data[position - found.start :]) if found else b""


def add_upload(connection: Connection, upload: Upload, chunks: Iterable[bytes]) -> None:
    connection.execute(insert(uploads).values(**asdict(upload), created_at=time.time()))
    start = 0
    for chunk in chunks:
        row = {"user_id": upload.user_id, "path": upload.path, "start": start, "data": chunk}
        connection.execute(insert(upload_chunks), row)
        start += len(chunk)


def renew_upload(connection: Connection, upload: Upload) -> None:
    connection.execute(update(uploads).where(_upload_key(upload)).values(created_at=time.time()))


def remove_upload(connection: Connection, upload: Upload) -> None:
    if connection.execute(delete(uploads).where(_upload_key(upload))).rowcount:
        connection.execute(delete(upload_chunks).where(_chunks_key(upload)))


def _key(user_id: str, path: str) -> ColumnElement[bool]:
    return (drafts.c.user_id == user_id) & (drafts.c.path == path)


def _upload_key(upload: Upload) -> ColumnElement[bool]:
    return (uploads.c.user_id == upload.user_id) & (uploads.c.path == upload.path) & (uploads.c.sha256 == upload.sha256)


def _chunks_key(upload: Upload) -> ColumnElement[bool]:
    return (upload_chunks.c.user_id == upload.user_id) & (upload_chunks.c.path == upload.path)


def _draft(row: Row[*tuple[Any, ...]]) -> Draft:
    return Draft(**row._asdict())

"""Drafts and uploads in the database. The caller holds the transaction, so that it can add rows of its own."""

import time
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from reader_service.database.tables import drafts, uploads
from reader_service.drafts.model import Draft, Upload

_IS_OPEN = drafts.c.data.is_not(None)


def find(connection: Connection, user_id: str, path: str) -> Draft | None:
    return next(iter(matching(connection, _key(user_id, path))), None)


def matching(connection: Connection, condition: ColumnElement[bool]) -> list[Draft]:
    """Newest first."""
    query = select(drafts).where(condition, _IS_OPEN).order_by(drafts.c.updated_at.desc())
    return [_draft(row) for row in connection.execute(query)]


def count(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).where(condition, _IS_OPEN)).scalar_one()


def save(connection: Connection, draft: Draft) -> Draft:
    """Stores it under the next revision."""
    last = connection.scalar(select(drafts.c.revision).where(_key(draft.user_id, draft.path)))
    saved = replace(draft, revision=(last or 0) + 1, updated_at=time.time())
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


def upload_data(connection: Connection, upload: Upload) -> bytes | None:
    data: bytes | None = connection.scalar(select(uploads.c.data).where(_upload_key(upload)))
    return data


def add_upload(connection: Connection, upload: Upload, data: bytes) -> None:
    connection.execute(insert(uploads).values(**asdict(upload), data=data, created_at=time.time()))


def renew_upload(connection: Connection, upload: Upload) -> None:
    connection.execute(update(uploads).where(_upload_key(upload)).values(created_at=time.time()))


def remove_upload(connection: Connection, upload: Upload) -> None:
    connection.execute(delete(uploads).where(_upload_key(upload)))


def _key(user_id: str, path: str) -> ColumnElement[bool]:
    return (drafts.c.user_id == user_id) & (drafts.c.path == path)


def _upload_key(upload: Upload) -> ColumnElement[bool]:
    return (uploads.c.user_id == upload.user_id) & (uploads.c.path == upload.path) & (uploads.c.sha256 == upload.sha256)


def _draft(row: Row[*tuple[Any, ...]]) -> Draft:
    return Draft(**row._asdict())

"""Share links in the database, and their entries in the audit trail. The caller holds the transaction."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, true, update

from reader_service.database.tables import shares, users
from reader_service.identity.model import User
from reader_service.identity.secrets import secret_hash
from reader_service.publishing import audit
from reader_service.shares.model import Share

_FIELDS = [name for name in Share.__struct_fields__ if name != "maker"]
_WITH_MAKER = select(users, *(shares.c[name].label(f"share_{name}") for name in _FIELDS)).join(shares)


def with_secret(connection: Connection, secret: str) -> Share | None:
    return next(iter(_where(connection, shares.c.secret_hash == secret_hash(secret))), None)


def with_id(connection: Connection, share_id: str) -> Share | None:
    return next(iter(_where(connection, shares.c.id == share_id)), None)


def made_by(connection: Connection, user_id: str | None) -> list[Share]:
    """Newest first. None is for everyone's."""
    return _where(connection, true() if user_id is None else shares.c.user_id == user_id)


def count(connection: Connection, user_id: str) -> int:
    return connection.execute(select(func.count()).where(shares.c.user_id == user_id)).scalar_one()


def add(connection: Connection, share: Share, secret: str, file: str, revision: str) -> None:
    """`file` is the note's workspace path."""
    values = {name: value for name, value in asdict(share).items() if name in _FIELDS}
    connection.execute(insert(shares).values(user_id=share.maker.id, secret_hash=secret_hash(secret), **values))
    audit.record(
        connection, share.id, replace(_entry(share, "share", share.maker.name), files=[file], revision=revision)
    )


def note_paths(connection: Connection, snapshot_id: str, paths: Mapping[str, str | None]) -> None:
    """`paths` are by link."""
    statement = update(shares).where(shares.c.id == bindparam("share")).values(tracked_to=snapshot_id)
    connection.execute(statement, [{"share": share_id, "tracked_path": path} for share_id, path in paths.items()])


def revoke(connection: Connection, revoked: Sequence[Share], by: str) -> None:
    """`by` is a user's name, or empty for a command."""
    for share in revoked:
        connection.execute(delete(shares).where(shares.c.id == share.id))
        entry = _entry(share, "unshare", by)
        if made := audit.find(connection, share.id):
            entry = replace(entry, files=made.files, revision=made.revision)
        audit.record(connection, str(uuid.uuid4()), entry)


def revoke_all(connection: Connection, user_id: str, by: str) -> int:
    """Gives how many the user had."""
    revoke(connection, found := made_by(connection, user_id), by)
    return len(found)


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[Share]:
    rows = connection.execute(_WITH_MAKER.where(condition).order_by(shares.c.created_at.desc()))
    return [Share(maker=User.of(row), **{name: getattr(row, f"share_{name}") for name in _FIELDS}) for row in rows]


def _entry(share: Share, kind: str, by: str) -> audit.Entry:
    return audit.Entry(
        published_at=datetime.now(UTC),
        kind=kind,
        publisher=by,
        authors=[share.maker.name],
        message="",
        operation_id=None,
        revision="",
        snapshot_id=share.snapshot_id,
        files=[],
        made_public=[],
        share_id=share.id,
    )

"""Attachments that wait in the database until a draft that names them is published."""

import time
from collections.abc import Iterator
from typing import IO

from sqlalchemy import Connection

from reader_service.database.connection import Database
from reader_service.database.tables import drafts, uploads
from reader_service.drafts import rows
from reader_service.drafts.attachment_files import check_type, is_named, place
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.paths import check_free, check_vault_path
from reader_service.drafts.reviews import submitted
from reader_service.drafts.session import DraftSession
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from site_builder.chunks import chunks_of, hash_and_size
from site_builder.source.encoding import decode

_KEPT_SECONDS = 7 * 24 * 3600


def add(session: DraftSession, name: str, note_path: str | None, file: IO[bytes]) -> Upload:
    originals, (digest, size) = session.originals, hash_and_size(_from_start(file))
    check_type(name, next(_from_start(file), b""), originals.config.attachments.types)
    note = session.open(note_path).path if note_path else ""
    path = check_vault_path(place(name, digest, note, originals.paths()), originals.config)
    originals.require_writable(note or path, path)
    check_free(path, originals.paths())
    originals.check_included(path)
    upload = Upload(session.user_id, path, digest, size)
    if upload in rows.uploads_of(session.connection, session.user_id):
        rows.renew_upload(session.connection, upload)
    else:
        rows.add_upload(session.connection, upload, _from_start(file))
    return upload


def find(session: DraftSession, visitor: Visitor, digest: str) -> Upload:
    for upload in rows.uploads_matching(session.connection, uploads.c.sha256 == digest):
        is_theirs = upload.user_id == session.user_id or (visitor.may("publish") and _is_in_review(session, upload))
        if is_theirs and session.originals.may_read(upload.path):
            return upload
    raise ServiceError("not_found", "You have no such upload. Once published, it is an attachment.")


def read(database: Database, upload: Upload, wanted: range | None = None) -> Iterator[bytes]:
    """Holds no connection between chunks, since a download may pause for long."""
    position, stop = (0, upload.size) if wanted is None else (wanted.start, wanted.stop)
    while position < stop:
        with database.read() as connection:
            chunk = rows.upload_chunk(connection, upload, position)[: stop - position]
        if not chunk:
            raise ServiceError("invalid", f'The upload "{upload.path}" is gone. Upload it again.', path=upload.path)
        yield chunk
        position += len(chunk)


def remove_unused(connection: Connection) -> None:
    """One that is in use is renewed, so that its user's drafts are not read again at every save."""
    for upload in rows.uploads_matching(connection, uploads.c.created_at < time.time() - _KEPT_SECONDS):
        own = rows.matching(connection, drafts.c.user_id == upload.user_id)
        # A publish works from its own copy of a draft, which may name what the stored one no longer does.
        if any(draft.publishing or _names(draft, upload) for draft in own):
            rows.renew_upload(connection, upload)
        else:
            rows.remove_upload(connection, upload)


def _from_start(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return chunks_of(file)


def _is_in_review(session: DraftSession, upload: Upload) -> bool:
    return any(_names(draft, upload) for draft in submitted(session, drafts.c.user_id == upload.user_id))


def _names(draft: Draft, upload: Upload) -> bool:
    return is_named(upload.path, decode(draft.data).text)

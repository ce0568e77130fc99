"""Attachments that wait in the database until a draft that names them is published."""

import time

from sqlalchemy import Connection

from reader_service.database.tables import drafts, uploads
from reader_service.drafts import rows
from reader_service.drafts.attachment_files import check_type, is_named, place
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.paths import check_free, check_vault_path
from reader_service.drafts.reviews import is_submitted
from reader_service.drafts.session import DraftSession
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from site_builder.snapshot.model import sha256
from site_builder.source.encoding import decode

_KEPT_SECONDS = 7 * 24 * 3600


def add(session: DraftSession, name: str, note_path: str | None, data: bytes) -> Upload:
    originals, digest = session.originals, sha256(data)
    check_type(name, data, originals.config.attachments.types)
    path = place(name, digest, session.open(note_path).path if note_path else "", originals.paths())
    path = check_vault_path(path, originals.config)
    check_free(path, originals.paths())
    originals.check_included(path)
    upload = Upload(session.user_id, path, digest, len(data))
    if upload in rows.uploads_of(session.connection, session.user_id):
        rows.renew_upload(session.connection, upload)
    else:
        rows.add_upload(session.connection, upload, data)
    return upload


def read(session: DraftSession, visitor: Visitor, digest: str) -> tuple[Upload, bytes]:
    for upload in rows.uploads_matching(session.connection, uploads.c.sha256 == digest):
        may_see = upload.user_id == session.user_id or (visitor.may("publish") and _is_in_review(session, upload))
        if may_see and (data := rows.upload_data(session.connection, upload)) is not None:
            return upload, data
    raise ServiceError("not_found", "You have no such upload. Once published, it is an attachment.")


def remove_unused(connection: Connection) -> None:
    """One that is in use is renewed, so that its user's drafts are not read again at every save."""
    for upload in rows.uploads_matching(connection, uploads.c.created_at < time.time() - _KEPT_SECONDS):
        own = rows.matching(connection, drafts.c.user_id == upload.user_id)
        # A publish works from its own copy of a draft, which may name what the stored one no longer does.
        if any(draft.publishing or _names(draft, upload) for draft in own):
            rows.renew_upload(connection, upload)
        else:
            rows.remove_upload(connection, upload)


def _is_in_review(session: DraftSession, upload: Upload) -> bool:
    submitted = rows.matching(session.connection, is_submitted(session.scope) & (drafts.c.user_id == upload.user_id))
    return any(_names(draft, upload) for draft in submitted)


def _names(draft: Draft, upload: Upload) -> bool:
    return is_named(upload.path, decode(draft.data).text)

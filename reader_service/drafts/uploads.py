"""Attachments that wait in the database until a draft that names them is published."""

import time

from sqlalchemy import Connection

from reader_service.changes.paths import check_free, check_vault_path
from reader_service.database.tables import drafts, uploads
from reader_service.drafts import rows
from reader_service.drafts.attachment_files import check_type, is_named, place
from reader_service.drafts.desk import Desk
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.reviews import IS_SUBMITTED
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from site_builder.snapshot.model import sha256
from site_builder.source.encoding import decode

_KEPT_SECONDS = 7 * 24 * 3600


def add(desk: Desk, name: str, note_path: str | None, data: bytes) -> Upload:
    originals, digest = desk.originals, sha256(data)
    check_type(name, data, originals.config.attachments.types)
    path = place(name, digest, desk.open(note_path).path if note_path else "", originals.paths())
    path = check_vault_path(path, originals.config)
    check_free(path, originals.paths())
    originals.check_included(path)
    upload = Upload(desk.user_id, path, digest, len(data))
    if upload in rows.uploads_of(desk.connection, desk.user_id):
        rows.renew_upload(desk.connection, upload)
    else:
        rows.add_upload(desk.connection, upload, data)
    return upload


def read(desk: Desk, visitor: Visitor, digest: str) -> tuple[Upload, bytes]:
    for upload in rows.uploads_matching(desk.connection, uploads.c.sha256 == digest):
        may_see = upload.user_id == desk.user_id or (visitor.may("publish") and _is_in_review(desk.connection, upload))
        if may_see and (data := rows.upload_data(desk.connection, upload)) is not None:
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


def _is_in_review(connection: Connection, upload: Upload) -> bool:
    submitted = rows.matching(connection, IS_SUBMITTED & (drafts.c.user_id == upload.user_id))
    return any(_names(draft, upload) for draft in submitted)


def _names(draft: Draft, upload: Upload) -> bool:
    return is_named(upload.path, decode(draft.data).text)

"""The ways in which an author makes or changes a draft."""

from msgspec.structs import replace

from reader_service.drafts import rows
from reader_service.drafts.deletions import as_deletion, undeleted
from reader_service.drafts.model import Draft
from reader_service.drafts.requests import Delete, Rename, Restore, Save, Supersede
from reader_service.drafts.session import DraftSession
from reader_service.drafts.successors import successor_text
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode, encode_like


def save(session: DraftSession, request: Save) -> Draft:
    stored = session.open_at(request.path, request.draft_revision)
    draft = undeleted(stored)
    # To agree to a version's deletion is not to have merged it.
    if not stored.deletes or request.source_sha256 != stored.source_sha256:
        draft = _based_on(session, draft, request.source_sha256)
    like = draft.base or session.originals.source(draft.path) or draft.data
    return session.store(replace(draft, data=_encoded(session, request.markdown, like)))


def delete(session: DraftSession, request: Delete) -> Draft:
    """The text stays in the draft, for an author who thinks again."""
    draft = session.open_idle(request.path, request.draft_revision)
    return session.store(as_deletion(session.originals, draft, request.source_sha256))


def rename(session: DraftSession, request: Rename) -> Draft:
    draft = session.open_idle(request.path, request.draft_revision)
    if not draft.revision:
        session.originals.require(draft.path)
    if request.new_path == draft.path:
        return session.store(replace(draft, renamed_to=None))
    if draft.source_sha256 and request.new_path == session.originals.moved_to(draft.path):
        return session.follow(draft, request.new_path)
    if draft.source_sha256 is None or not session.originals.document(draft.path):
        return _move(session, draft, request.new_path)
    new_path = session.originals.check_vacant(request.new_path, leaving=draft.path)
    _check_no_draft(session, new_path)
    return session.store(replace(undeleted(draft), renamed_to=new_path))


def restore(session: DraftSession, request: Restore) -> Draft:
    # Looked up first, so that a withdrawn note is refused exactly as one that never was.
    data = session.originals.source_in(request.snapshot, session.normal(request.path))
    draft = session.open_idle(request.path, request.draft_revision)
    draft = _based_on(session, undeleted(draft), session.originals.sha256(draft.path))
    return session.store(replace(draft, data=data))


def supersede(session: DraftSession, request: Supersede) -> Draft:
    old = session.originals.require(session.normal(request.path))
    session.originals.require_writable(old.path)
    draft = session.open_idle(session.originals.check_vacant(request.new_path), request.draft_revision)
    source = session.originals.source(old.path) or b""
    data = draft.data if draft.revision else source
    if request.markdown is not None:
        data = _encoded(session, request.markdown, data)
    text = decode(data).text
    own = successor_text(text, old, source, draft.path, session.originals.config, retitle=bool(request.retitle))
    if own != text:
        data = _encoded(session, own, data)
    return session.store(replace(_as_new(draft), data=data, supersedes=old.path))


def _based_on(session: DraftSession, draft: Draft, digest: str | None) -> Draft:
    if digest == draft.source_sha256 and draft.base is not None:
        return draft
    return replace(draft, source_sha256=digest, base=session.originals.version(draft.path, digest) if digest else None)


def _as_new(draft: Draft) -> Draft:
    return replace(draft, source_sha256=None, base=None, deletes=False, renamed_to=None)


def _move(session: DraftSession, draft: Draft, asked: str) -> Draft:
    """There is no published note to rename, so the draft itself takes the new path."""
    new_path = session.originals.check_vacant(asked)
    _check_no_draft(session, new_path)
    rows.close(session.connection, draft)
    return session.store(replace(_as_new(draft), path=new_path))


def _check_no_draft(session: DraftSession, path: str) -> None:
    if session.find(path):
        raise ServiceError("invalid", f'You have a draft of "{path}". Discard it, or choose another path.', path=path)


def _encoded(session: DraftSession, markdown: str, like: bytes) -> bytes:
    data, limit = encode_like(markdown, like), session.originals.config.limits.note_bytes
    if len(data) > limit:
        message = f"The note is over the limit of {limit:,} bytes (`limits.note_bytes`). Split it."
        raise ServiceError("too_large", message, limit=limit)
    try:
        decode(data)
    except Refused:
        message = "The note has NUL characters that make it read as a binary file. Remove them."
        raise ServiceError("invalid", message) from None
    return data

"""Asking for a publish of drafts. This needs no working copy."""

from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from sqlalchemy import Connection

from reader_service.database.connection import Database
from reader_service.drafts import rows as draft_rows
from reader_service.drafts.intents import Intent, with_intent
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.drafts.refusals import missing
from reader_service.drafts.reviews import may_review
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.publishing.from_drafts.settled import Settled, with_merge
from reader_service.publishing.work import DraftWork
from site_builder.source.names import nfc

_NO_NUL = r"^[^\x00]*$"


class Choice(Struct, frozen=True):
    path: Annotated[str, Meta(pattern=_NO_NUL)]
    draft_revision: Annotated[int, Meta(ge=0)]
    user: Annotated[str, Meta(pattern=_NO_NUL, description="The id of a submitted draft's author.")] | None = None
    intent: Intent | UnsetType = UNSET
    """Deletes or renames the note in this publish alone. `draft_revision` is 0 if you have no draft of it."""
    merged: Settled | UnsetType = UNSET
    """Published in place of the draft's text, to settle its conflict. The draft is not changed."""


class Choices(Struct, frozen=True, kw_only=True):
    drafts: Annotated[list[Choice], Meta(min_length=1, max_length=1000)]
    mend_links: bool | Annotated[list[str], Meta(max_length=1000)] | UnsetType = UNSET
    """The ids of the plan's `mends` to carry out, or true for all."""


class Publish(Choices, frozen=True, kw_only=True):
    operation_id: UUID
    message: Annotated[str, Meta(max_length=4000, pattern=_NO_NUL)] = ""
    confirm_public: list[str] | None = None


def request_publish(database: Database, visitor: Visitor, originals: Originals, request: Publish) -> Operation:
    """A refusal here leaves the operation's id unused."""
    operation = operations.new(request.operation_id, visitor.user.id, operations.PUBLISH, request)
    with database.write() as connection:
        if first := operations.earlier(connection, operation):
            return first
        drafts = chosen(connection, visitor, originals, request)
        for draft in drafts:
            if draft.publishing:
                raise _too_late(draft.path, "publishing", "is being published already")
            draft_rows.annotate(connection, draft, publishing=operation.id)
        confirmed = [nfc(path) for path in request.confirm_public or ()]
        work = DraftWork(
            drafts=drafts, message=request.message, confirm_public=confirmed, mend_links=request.mend_links or False
        )
        operations.add(connection, operation, msgspec.json.encode(work))
    return operation


def chosen(connection: Connection, visitor: Visitor, originals: Originals, choices: Choices) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    for choice in choices.drafts:
        draft = _draft(connection, visitor, originals, choice)
        originals.require_writable(*draft.paths)
        if drafts.setdefault(draft.path, draft) is not draft:
            message = f'"{draft.path}" is among the drafts twice. Publish one, then the other.'
            raise ServiceError("invalid", message, path=draft.path)
    return list(drafts.values())


def _draft(connection: Connection, visitor: Visitor, originals: Originals, choice: Choice) -> Draft:
    path, author_id = nfc(choice.path), choice.user or visitor.user.id
    is_own = author_id == visitor.user.id
    if not is_own and not visitor.may("publish"):
        raise ServiceError("forbidden", "Only a publisher may see another user's draft.", grant="publish")
    originals.require_writable(path)
    draft = draft_rows.find(connection, author_id, path)
    if draft and not is_own and not may_review(originals, draft):
        draft = None
    if draft and not originals.shows(draft):
        raise missing()
    if draft is None and is_own and choice.intent and not choice.draft_revision:
        draft = originals.unedited(author_id, originals.require(path).path)
    if draft and not is_own and draft.review == "returned":
        raise _too_late(path, "returned", "has been returned to its author")
    # A missing draft and an unsubmitted one get the same answer, so that private drafts stay private.
    if draft is None or not (is_own or draft.review == "submitted"):
        raise _too_late(path, "gone", "is not there: it may have been published, discarded or withdrawn")
    if draft.revision != choice.draft_revision:
        what = f"is at revision {draft.revision}, not {choice.draft_revision}. Read it again"
        raise _too_late(path, "changed", what, draft_revision=draft.revision)
    if choice.intent and not is_own:
        raise ServiceError("invalid", "Another user's draft is published as it is. Leave out `intent`.", path=path)
    draft = with_merge(draft, choice.merged, originals) if choice.merged else draft
    return with_intent(originals, draft, choice.intent) if choice.intent else draft


def _too_late(path: str, state: str, what_happened: str, **details: object) -> ServiceError:
    return ServiceError("draft_conflict", f'The draft of "{path}" {what_happened}.', path=path, state=state, **details)

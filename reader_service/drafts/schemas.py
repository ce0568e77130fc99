"""Drafts as the API shows them."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from reader_service.documents.differences import Hunk
from reader_service.drafts.model import Draft, Review
from reader_service.drafts.originals import Originals
from site_builder.source.encoding import decode

Action = Literal["create", "edit", "delete", "rename", "supersede"]


class DraftSummary(Struct, kw_only=True):
    path: str
    draft_revision: int
    source_sha256: str | None
    current_sha256: str | None
    """Of the newest published source. None if there is no such document."""
    source_moved: bool
    decision_in_force: bool
    """The document is one, so publishing a change to it will be refused."""
    action: Action
    renamed_to: str | None
    supersedes: str | None
    review: Review
    review_note: str
    publishing: bool
    updated_at: datetime | None
    moved_to: str | UnsetType = UNSET
    """Where the note that was at `path` is now. A draft that is still here has not followed it."""


class WholeDraft(DraftSummary, kw_only=True):
    markdown: str
    exists: bool
    public: bool
    source_path: str | None


class Drafts(Struct):
    items: list[DraftSummary]


class Author(Struct):
    id: str
    name: str


class Submission(DraftSummary, kw_only=True):
    author: Author


class Submissions(Struct):
    items: list[Submission]


class DraftDifferences(DraftSummary, kw_only=True):
    hunks: list[Hunk]


class Uploaded(Struct):
    path: str
    id: str
    embed: str


def summary(draft: Draft, originals: Originals) -> DraftSummary:
    current = originals.sha256(draft.path)
    is_new_note = draft.revision and not draft.source_sha256
    return DraftSummary(
        path=draft.path,
        draft_revision=draft.revision,
        source_sha256=draft.source_sha256,
        current_sha256=current,
        source_moved=current != draft.source_sha256,
        decision_in_force=originals.is_decision_in_force(draft.path),
        action=_action(draft),
        renamed_to=draft.renamed_to,
        supersedes=draft.supersedes,
        review=draft.review,
        review_note=draft.review_note,
        publishing=draft.publishing is not None,
        updated_at=datetime.fromtimestamp(draft.updated_at, UTC) if draft.revision else None,
        moved_to=UNSET if is_new_note else originals.moved_to(draft.path) or UNSET,
    )


def whole(draft: Draft, originals: Originals) -> WholeDraft:
    document = originals.document(draft.path)
    return WholeDraft(
        **asdict(summary(draft, originals)),
        markdown=decode(draft.data).text,
        exists=document is not None,
        public=document is not None and document.public,
        source_path=document.source_path if document else None,
    )


def _action(draft: Draft) -> Action:
    if draft.deletes:
        return "delete"
    if draft.renamed_to:
        return "rename"
    if draft.supersedes:
        return "supersede"
    return "edit" if draft.source_sha256 else "create"

"""What a publish would do, in one shape for drafts and for the working copy's files."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from reader_service.changes.manifest_moves import PublicEntry
from reader_service.documents.differences import Hunk
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.publishing.breaks.model import Break, Mend
from reader_service.publishing.crossings import Crossing
from reader_service.publishing.stored_paths import changed_panels
from reader_service.working_copy.conflicts import Conflict
from site_builder.diagnostics import Diagnostic
from site_builder.snapshot.model import Snapshot
from site_builder.workspace import Workspace


class FileChange(Struct):
    path: str
    """From the workspace."""
    change: Literal["added", "changed", "deleted"]


class PlannedPage(Struct):
    path: str
    public: bool
    """After the publish. For a page that is deleted, before it."""
    areas: list[str] | UnsetType = UNSET
    """The names of those that it is in, if any."""
    supersedes_public: str | UnsetType = UNSET
    """The public decision that it supersedes, whose page on the site changes too."""


class PublishPlan(Struct, kw_only=True):
    """With conflicts, the other lists are empty."""

    ready: bool
    """A publish would succeed now, given `becomes_public` as its `confirm_public`."""
    held: bool
    partial: bool = False
    """Made on a replica, from the snapshot. Conflicts, errors and what becomes public show only in the publish."""
    conflicts: list[Conflict] = []
    files: list[FileChange] = []
    pages: list[PlannedPage] = []
    also_changes: list[str] = []
    """Published pages that are not edited but show something else: a query's result, an embed or a link."""
    becomes_public: list[str] = []
    """Also what leaves an area for more readers."""
    stays_public: list[str] = []
    """Those of `becomes_public` that are new paths of pages which are public already."""
    crossings: list[Crossing] = []
    public_entries: list[PublicEntry] = []
    """The lines of the public manifest that change. `becomes_public` has a path for each."""
    diagnostics: list[Diagnostic] = []
    breaks: list[Break] = []
    """The links that work now and would not afterwards, unless they are `mended`."""
    mends: list[Mend] = []
    """What `mend_links` can choose from."""
    indirect_files: list[str] = []
    """Those of `files` that no draft writes: they change by a link or a line."""
    merged_hunks: dict[str, list[Hunk]] = {}
    """By path, the differences of each draft that was given a `merged` text."""
    kept_drafts: list[str] = []
    """Deleted pages whose author has unpublished words in the draft, which stays."""
    from_obsidian: list[str] = []
    """Those of `files` in which a draft takes along an unpublished edit from Obsidian. Only for a publisher."""


def also_changed(workspace: Workspace, library: Library, scope: Scope, planned: Snapshot) -> list[str]:
    if not workspace.publications().current():
        return []
    newest = library.published().newest.internal
    published = library.view(scope, newest, history=True).documents
    # A view's panels have no links to hidden notes, so they cannot be compared with those of a build.
    panels = changed_panels(workspace, newest, planned)
    return [
        path
        for path, after in planned.documents.items()
        if (before := published.get(path))
        and before.source_sha256 == after.source_sha256
        and (before.markdown_sha256 != after.markdown_sha256 or path in panels)
    ]

"""For publishers: the working copy's edits and the last sync."""

from datetime import UTC, datetime

import anyio
from litestar import Response, Router, get
from litestar.params import FromQuery

from reader_service.database.connection import Database
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import scope_of
from reader_service.publishing.from_obsidian.requests import list_changes
from reader_service.publishing.publish import is_held
from reader_service.publishing.stored_paths import newest_paths
from reader_service.sync.push import has_unpushed
from reader_service.sync.status import status_for_publishers
from reader_service.web.dashboard.sections import Sections
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import find_copy, require_copy
from site_builder.workspace import Workspace


def status_pages(workspace: Workspace, database: Database, sections: Sections) -> Router:
    # Listing waits for the workspace lock, so only one request at a time may hold a thread for it.
    listing = anyio.Semaphore(1)

    @get("/working-copy")
    async def working_copy_page(request: AnyRequest, part: FromQuery[bool] = False) -> Response[str]:
        """The list needs a build, so the page is sent without it and a script fetches it."""
        if not part:
            return sections.show(request, "working_copy", "loading")
        async with listing:
            return await anyio.to_thread.run_sync(
                lambda: sections.show(
                    request, "working_copy", changes=list_changes(workspace, database, scope_of(request))
                )
            )

    @get("/sync", sync_to_thread=True)
    def sync_page(request: AnyRequest) -> Response[str]:
        copy, reader = require_copy(find_copy(workspace)), scope_of(request).reader
        status, held = status_for_publishers(workspace, reader), is_held(workspace)
        branch = workspace.config.sync.push_branch
        # The commits that wait may all be in a closed area.
        may_know = bool(branch) and scope_of(request).reads(newest_paths(workspace).areas)
        return sections.show(
            request,
            "sync",
            status=status,
            held=held,
            push_branch=branch,
            has_unpushed=may_know and has_unpushed(Checkout.of(workspace), copy),
            finished_at=_moment(status.finished_at),
            succeeded_at=_moment(status.succeeded_at),
        )

    handlers = [working_copy_page, sync_page]
    return Router("/", route_handlers=handlers, opt=Access.PUBLISH.rule)


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

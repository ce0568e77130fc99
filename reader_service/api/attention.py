"""The counts and notices in a page's menu. A script fetches them, so that rendering a page needs no query."""

from litestar import Router, get
from msgspec import Struct
from msgspec.structs import replace

from reader_service.drafts.reviews import submitted
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.publishing.publish import is_held
from reader_service.sync.status import read_status, status_for_publishers
from site_builder.workspace import Workspace


class Attention(Struct):
    drafts: int
    reviews: int = 0
    held: bool = False
    sync_failed: bool = False
    returned: int = 0
    """Of the user's own drafts."""
    sync_clashing: bool = False
    sync_push_failed: bool = False
    """Readers miss nothing, so it has a notice of its own."""
    sync: int = 0
    """The clashes that wait, and a failure."""


def attention_routes(workspace: Workspace, drafts: DraftService) -> Router:
    @get("/", opt=Access.WRITE_OR_PUBLISH.rule, sync_to_thread=True)
    def what_awaits(request: AnyRequest) -> Attention:
        visitor = visitor_of(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            own = session.all()
            returned = sum(draft.review == "returned" for draft in own)
            if not visitor.may("publish"):
                return Attention(len(own), returned=returned)
            waiting = len(submitted(session))
        counts = Attention(len(own), waiting, is_held(workspace), returned=returned)
        # Every sync fails during a hold, and one notice is enough.
        if counts.held or read_status(workspace).state != "failed":
            return counts
        status = status_for_publishers(workspace, scope_of(request).reader)
        failed, clashing = status.trouble == "failed", status.trouble == "clashing"
        return replace(
            counts,
            sync_failed=failed and not status.is_push_failed,
            sync_push_failed=status.is_push_failed,
            sync_clashing=clashing,
            sync=len(status.clashes) + failed,
        )

    return Router("/workspace/attention", route_handlers=[what_awaits], include_in_schema=False)

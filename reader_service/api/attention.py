"""The counts and notices in a page's menu. A script fetches them, so that rendering a page needs no query."""

from litestar import Router, get
from msgspec import Struct

from reader_service.drafts.reviews import submitted
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.publishing.publish import is_held
from reader_service.sync.status import read_status
from site_builder.workspace import Workspace


class Attention(Struct):
    drafts: int
    reviews: int = 0
    held: bool = False
    sync_failed: bool = False
    returned: int = 0
    """Of the user's own drafts."""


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
        held = is_held(workspace)
        # Every sync fails during a hold, and one notice is enough.
        has_failed = not held and read_status(workspace).state == "failed"
        return Attention(len(own), waiting, held, has_failed, returned)

    return Router("/workspace/attention", route_handlers=[what_awaits], include_in_schema=False)

"""The counts and notices in a page's menu. A script fetches them, so that rendering a page needs no query."""

from litestar import Router, get
from msgspec import Struct

from reader_service.database.connection import Database
from reader_service.database.tables import drafts
from reader_service.documents.scope import Scope
from reader_service.drafts import rows
from reader_service.drafts.reviews import is_submitted
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.identity.model import Visitor
from reader_service.publishing.publish import is_held
from reader_service.sync.status import read_status
from site_builder.workspace import Workspace


class Attention(Struct):
    drafts: int
    reviews: int = 0
    held: bool = False
    sync_failed: bool = False


def attention_routes(workspace: Workspace, database: Database) -> Router:
    @get("/", opt=Access.WRITE_OR_PUBLISH.rule, sync_to_thread=True)
    def what_awaits(request: AnyRequest) -> Attention:
        return _attention(workspace, database, visitor_of(request), scope_of(request))

    return Router("/workspace/attention", route_handlers=[what_awaits], include_in_schema=False)


def _attention(workspace: Workspace, database: Database, visitor: Visitor, scope: Scope) -> Attention:
    with database.read() as connection:
        own = rows.count(connection, drafts.c.user_id == visitor.user.id)
        if not visitor.may("publish"):
            return Attention(own)
        submitted = rows.count(connection, is_submitted(scope))
    held = is_held(workspace)
    # Every sync fails during a hold, and one notice is enough.
    return Attention(own, submitted, held, sync_failed=not held and read_status(workspace).state == "failed")

"""What awaits a writer or a publisher. A script asks for it, so that rendering a page costs no query."""

from msgspec import Struct

from reader_service.database.connection import Database
from reader_service.database.tables import drafts
from reader_service.drafts import rows
from reader_service.drafts.reviews import IS_SUBMITTED
from reader_service.identity.model import Visitor
from reader_service.publishing.publish import is_held
from reader_service.publishing.sync_status import read_status
from site_builder.workspace import Workspace


class Attention(Struct):
    drafts: int
    reviews: int = 0
    held: bool = False
    sync_failed: bool = False


def attention(workspace: Workspace, database: Database, visitor: Visitor) -> Attention:
    with database.read() as connection:
        own = rows.count(connection, drafts.c.user_id == visitor.user.id)
        if not visitor.may("publish"):
            return Attention(own)
        submitted = rows.count(connection, IS_SUBMITTED)
    held = is_held(workspace)
    # Every sync fails during a hold, and one notice is enough.
    return Attention(own, submitted, held, sync_failed=not held and read_status(workspace).state == "failed")

"""What waits for a user, the pages that they watch, and which messages they get."""

from litestar import Response, Router, get
from litestar.params import FromQuery

from reader_service.database.connection import Database
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.model import Visitor
from reader_service.notifications.channels import channels_in, mail_address
from reader_service.notifications.choices import choices_of, note_reading_language
from reader_service.notifications.naming import differences_url
from reader_service.notifications.routing import FOR_PUBLISHERS
from reader_service.notifications.watches import Watches, WatchState
from reader_service.outbox.events import KINDS, Kind
from reader_service.web.dashboard.sections import Sections
from site_builder.outputs.wording import base_language
from site_builder.workspace import Workspace


def notification_pages(workspace: Workspace, database: Database, watches: Watches, sections: Sections) -> Router:
    own_sections = Sections(sections.renderer, "notifications/layout")
    has_mail = any(not channel.is_shared for channel in channels_in(workspace.environment))
    site_language = base_language(workspace.config.site.language)

    @get("/notifications", sync_to_thread=True)
    def notifications_page(request: AnyRequest) -> Response[str]:
        visitor = visitor_of(request)
        with database.read() as connection:
            choices = choices_of(connection, visitor.user.id)
        return own_sections.show(
            request,
            "notifications",
            watches=watches.all(visitor.user),
            differences_url=differences_url,
            choices=choices,
            kinds=[kind for kind in KINDS if _can_get(visitor, kind)],
            has_mail=has_mail,
            has_address=mail_address(visitor.user.email) is not None,
        )

    @get("/watched", sync_to_thread=True)
    def watch_state(request: AnyRequest, path: FromQuery[str] = "") -> WatchState:
        """Every page's script asks this, so that rendering the page needs no query."""
        user = visitor_of(request).user
        note_reading_language(database, user.id, sections.renderer.language(request), site_language)
        return watches.state(user, path)

    return Router("/", route_handlers=[notifications_page, watch_state], opt=Access.SIGNED_IN.rule)


def _can_get(visitor: Visitor, kind: Kind) -> bool:
    return visitor.may("publish" if kind in FOR_PUBLISHERS else "read" if kind == "watched" else "write")

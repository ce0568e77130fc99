"""The Areas page."""

from dataclasses import replace

import msgspec
from litestar import Response, Router, get

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.accounts import Accounts
from reader_service.publishing.from_areas.choices import place_of
from reader_service.publishing.from_areas.requests import AreaService
from reader_service.web.dashboard.sections import Sections
from reader_service.web.rendering import Page
from site_builder.areas import EVERYONE
from site_builder.workspace import Workspace


def area_pages(workspace: Workspace, database: Database, library: Library, sections: Sections) -> Router:
    service = AreaService(workspace, database, library)
    sections = replace(sections, layout="areas/layout")

    @get("/", sync_to_thread=True)
    def areas_page(request: AnyRequest) -> Response[str]:
        admin = visitor_of(request).user
        listed, language = service.listed(admin), sections.renderer.language(request)
        members: dict[str, list[str]] = {group: [] for area in listed.areas for group in area.read + (area.write or [])}
        for user in Accounts(database).all():
            for group in user.groups if user.reader else ():
                members.setdefault(group, []).append(user.name)
        members.pop(EVERYONE, None)
        main = sections.renderer.part(
            language,
            "areas/list",
            version=listed.version,
            areas=[
                msgspec.to_builtins({"area": area, "places": [place_of(entry) for entry in area.documents]})
                for area in listed.areas
            ],
            groups=sorted(members.items()),
            empty_groups={group for group, names in members.items() if not names},
            own_groups={EVERYONE, *admin.groups},
        )
        return sections.respond(request, "areas", Page(sections.renderer.words(language).desk_areas, main))

    return Router("/areas", route_handlers=[areas_page], opt=Access.ADMIN.rule)

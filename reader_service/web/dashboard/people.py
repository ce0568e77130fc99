"""The People page."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from litestar import Response, Router, get
from litestar.params import FromQuery, QueryParameter

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.identity.accounts import name_key
from reader_service.identity.model import User
from reader_service.identity.people import People, Person
from reader_service.publishing.stored_paths import stored_paths
from reader_service.web.dashboard.sections import Sections
from site_builder.areas import EVERYONE, Area
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace

_PAGE_SIZE = 50
_MOST_SUGGESTIONS = 500

Kind = Literal["", "members", "guests", "admins", "invited", "disabled"]
_KINDS: dict[Kind, Callable[[Person], bool]] = {
    "": lambda _: True,
    "members": lambda person: "read" in person.user.grants,
    "guests": lambda person: "guest" in person.user.grants and "read" not in person.user.grants,
    "admins": lambda person: "admin" in person.user.grants,
    "invited": lambda person: person.is_invited,
    "disabled": lambda person: person.user.disabled,
}


def people_pages(workspace: Workspace, database: Database, library: Library, sections: Sections) -> Router:
    people, own_sections = People(database), Sections(sections.renderer, layout="people/layout")

    @get("/", sync_to_thread=True)
    def people_page(
        request: AnyRequest,
        q: Annotated[str, QueryParameter(max_length=256)] = "",
        kind: FromQuery[Kind] = "",
        page: Annotated[int, QueryParameter(ge=1)] = 1,
    ) -> Response[str]:
        everyone, areas, wanted = people.all(), _newest_areas(workspace, library), name_key(q)
        found = [person for person in everyone if _KINDS[kind](person) and _matches(person.user, wanted)]
        last = max(1, math.ceil(len(found) / _PAGE_SIZE))
        page = min(page, last)
        return own_sections.show(
            request,
            "people",
            people=found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE],
            has_provider=bool(workspace.config.oidc.issuer),
            count=len(found),
            q=q,
            kind=kind,
            kinds=_KINDS,
            number=page,
            last=last,
            url_of=lambda number: f"?{urlencode({'q': q, 'kind': kind, 'page': number})}",
            opened=partial(_opened, areas),
            suggestions=_suggestions(areas, everyone),
        )

    return Router("/people", route_handlers=[people_page], opt=Access.ADMIN.rule)


def _newest_areas(workspace: Workspace, library: Library) -> tuple[Area, ...]:
    """Accounts can be managed before anything is published, and while the store is away."""
    try:
        return stored_paths(workspace.impatient, library.published().newest.internal).areas
    except (ServiceError, Refused, OSError):
        return ()


def _matches(user: User, wanted: str) -> bool:
    return any(wanted in text for text in (name_key(user.name), name_key(user.email), *user.groups))


def _opened(areas: tuple[Area, ...], user: User) -> list[str]:
    """The names of the areas that the user may enter."""
    reader = user.reader
    return [area.name for area in areas if reader and reader.enters(area)]


def _suggestions(areas: tuple[Area, ...], people: list[Person]) -> dict[str, object]:
    """For the dialog: what each group that an area names is good for, and the other groups that are in use."""
    named = sorted({group for area in areas for group in (*area.read, *(area.write or ()))} - {EVERYONE})
    by_hand = {group for person in people for group in {*person.user.groups} - {*person.provider_groups}}
    offers = [
        {
            "group": group,
            "reads": [area.name for area in areas if group in area.read],
            "guestReads": [area.name for area in areas if area.guests and group in area.read],
            "writes": [area.name for area in areas if group in (area.write or ())],
        }
        for group in named
    ]
    return {"offers": offers, "others": sorted(by_hand.difference(named))[:_MOST_SUGGESTIONS]}

"""What the vault offers a writer: the properties that its notes use, and its templates."""

from datetime import datetime
from typing import Annotated

from litestar import Router, get, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.drafts.requests import NotePath
from reader_service.editing.property_use import LONGEST_TEXT, MOST_NAMES, KnownProperty, PropertyUse
from reader_service.editing.templates import Template, Templates
from reader_service.editing.vault_files import PublishedFiles
from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from site_builder.source.config import Config

ShortText = Annotated[str, Meta(max_length=LONGEST_TEXT)]
_YEARS = range(1000, 9000)


class PropertiesRequest(Struct, frozen=True):
    names: Annotated[list[ShortText], Meta(max_length=MOST_NAMES, description="Those that the note has.")] = []


class PropertyList(Struct):
    properties: list[KnownProperty]


class ValuesRequest(Struct, frozen=True):
    name: ShortText
    query: ShortText = ""


class ValueList(Struct):
    values: list[str]


class TemplateList(Struct):
    templates: list[Template]


class TemplateRequest(Struct, frozen=True):
    template: NotePath
    path: NotePath
    now: Annotated[datetime | None, Meta(description="The writer's clock. By default, that of the site's zone.")] = None


class FilledTemplate(Struct):
    markdown: str


def vault_hint_routes(config: Config, files: PublishedFiles, library: Library) -> Router:
    use, templates = PropertyUse(library, files), Templates(library, files, config)

    @post("/properties", status_code=200, sync_to_thread=True, summary="List the properties in use, with their types")
    def property_names(request: AnyRequest, data: JSONBody[PropertiesRequest]) -> PropertyList:
        return PropertyList(use.names(scope_of(request), data.names))

    @post("/properties/values", status_code=200, sync_to_thread=True, summary="Complete a property's value")
    def property_values(request: AnyRequest, data: JSONBody[ValuesRequest]) -> ValueList:
        return ValueList(use.values(scope_of(request), data.name, data.query))

    @get("/templates", sync_to_thread=True, summary="List the templates for a new note")
    def template_list(request: AnyRequest) -> TemplateList:
        return TemplateList(templates.offered(scope_of(request)))

    @post(
        "/templates/fill",
        opt=refusing("not_found"),
        status_code=200,
        sync_to_thread=True,
        summary="Fill in a template for a new note",
    )
    def fill_template(request: AnyRequest, data: JSONBody[TemplateRequest]) -> FilledTemplate:
        zone = config.site.zone()
        now = data.now or datetime.now(zone)
        if now.year not in _YEARS:
            raise ServiceError("invalid", f"`now` is not in the years {_YEARS.start} to {_YEARS.stop - 1}.")
        now = now if now.tzinfo else now.replace(tzinfo=zone)
        return FilledTemplate(templates.filled(scope_of(request), data.template, data.path, now))

    handlers = [property_names, property_values, template_list, fill_template]
    return Router(API, route_handlers=handlers, opt=Access.WRITE.rule, tags=["Editor"])

"""What the editor asks while a note is typed: its blocks, and links to complete."""

from collections.abc import Callable
from typing import Annotated

from litestar import Router, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from reader_service.api.parameters import note_body_bytes
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.drafts.requests import NotePath
from reader_service.editing.blocks import NoteLayout, lay_out
from reader_service.editing.completions import Completion, Completions
from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import scope_of
from site_builder.pipeline.parsing import options_for
from site_builder.snapshot.publications import Publication
from site_builder.source.config import Config
from site_builder.source.model import Vault


class BlocksRequest(Struct, frozen=True):
    markdown: str


class CompletionsRequest(Struct, frozen=True):
    path: NotePath
    query: Annotated[str, Meta(description="What follows `[[`.")]
    markdown: Annotated[str, Meta(description="The note's own text, if the query starts with `#`.")] = ""


class CompletionList(Struct):
    completions: list[Completion]


def editing_routes(library: Library, config: Config, vault_of: Callable[[Scope, Publication], Vault]) -> Router:
    limits = config.limits
    options, body_bytes = options_for(config), note_body_bytes(limits)
    completions = Completions(library, options, vault_of)

    def within_limit(markdown: str) -> str:
        if len(markdown.encode()) > (limit := limits.note_bytes):
            raise ServiceError("too_large", f"The note is over {limit:,} bytes ([limits] note_bytes). Split it.")
        return markdown

    @post("/blocks", status_code=200, sync_to_thread=True, summary="Cut a note into the editor's blocks")
    def blocks(data: JSONBody[BlocksRequest]) -> NoteLayout:
        return lay_out(within_limit(data.markdown), options)

    @post("/completions", status_code=200, sync_to_thread=True, summary="Complete a link to a note or heading")
    def complete(request: AnyRequest, data: JSONBody[CompletionsRequest]) -> CompletionList:
        library.check_query(data.query)
        return CompletionList(completions.find(scope_of(request), data.path, data.query, within_limit(data.markdown)))

    return Router(
        API, route_handlers=[blocks, complete], opt=Access.WRITE.rule, request_max_body_size=body_bytes, tags=["Editor"]
    )

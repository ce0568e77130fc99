"""What the editor asks while a note is typed: its blocks, links to complete, and merges."""

from collections.abc import Callable
from typing import Annotated, Literal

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
from reader_service.merging.files import merge_file
from reader_service.merging.places import LONGEST_MERGED, MOST_LINES, Merge, merge
from site_builder.pipeline.parsing import options_for
from site_builder.snapshot.publications import Publication
from site_builder.source.config import Config
from site_builder.source.model import Vault

# Three texts, in which a character can take two escapes.
_MERGE_BODY_BYTES = 3 * LONGEST_MERGED * len(r"\ud83c\udf31") + 32_768


class BlocksRequest(Struct, frozen=True):
    markdown: str


class CompletionsRequest(Struct, frozen=True):
    path: NotePath
    query: Annotated[str, Meta(description="What follows `[[`.")]
    markdown: Annotated[str, Meta(description="The note's own text, if the query starts with `#`.")] = ""


class MergeRequest(Struct, frozen=True):
    base: Annotated[str | None, Meta(description="What both began from. If null, every difference is a conflict.")]
    ours: str
    theirs: str
    by: Annotated[Literal["word", "line"], Meta(description="What both must have changed to be in conflict.")] = "word"
    path: Annotated[str, Meta(max_length=4096, description="A file that is no note is merged by lines or values.")] = ""
    ours_first: Annotated[bool, Meta(description="Where both add at one place. Else the texts are sorted.")] = False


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

    @post(
        "/merge",
        opt=Access.WRITE_OR_PUBLISH.rule,
        request_max_body_size=_MERGE_BODY_BYTES,
        status_code=200,
        sync_to_thread=True,
        summary="Merge two edits of one text",
    )
    def merge_texts(data: JSONBody[MergeRequest]) -> Merge:
        texts = (data.base or "", data.ours, data.theirs)
        if any(len(text) > LONGEST_MERGED or text.count("\n") > MOST_LINES for text in texts):
            limits = f"{LONGEST_MERGED:,} characters or {MOST_LINES:,} lines"
            raise ServiceError("too_large", f"A text of over {limits} is not merged.")
        if data.path and data.by == "word" and not data.ours_first:
            return merge_file(data.path, data.base, data.ours, data.theirs, options)
        return merge(data.base, data.ours, data.theirs, options, by_word=data.by == "word", ours_first=data.ours_first)

    handlers = [blocks, complete, merge_texts]
    return Router(
        API, route_handlers=handlers, opt=Access.WRITE.rule, request_max_body_size=body_bytes, tags=["Editor"]
    )

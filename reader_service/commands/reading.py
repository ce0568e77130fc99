"""`list`, `search` and `read`: a snapshot without a server."""

import re
from functools import cache, partial
from html import unescape
from typing import Annotated

from cyclopts import Parameter

from reader_service.commands.refusals import as_command
from reader_service.documents.answers import DEFAULT_HITS
from reader_service.documents.catalogue import DEFAULT_LIMIT, Filters
from reader_service.documents.library import Library
from reader_service.documents.local import local_answers
from reader_service.documents.reading import Reading
from reader_service.documents.schemas import Catalogue, Found, Hits, Item
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, progress_bar, say, show, show_json
from site_builder.diagnostics import Refused
from site_builder.outputs.plain_yaml import as_yaml

SnapshotName = Annotated[str | None, Parameter(help="By default the published one, else the last built.")]
HistoryFlag = Annotated[bool, Parameter(help="Include superseded documents.")]
Filter = Annotated[str, Parameter(help="Only documents with this one.")]
Limit = Annotated[int, Parameter(help="At most this many.", show_default=True)]


def list_(
    *,
    type: Filter = "",
    status: Filter = "",
    tag: Filter = "",
    limit: Limit = DEFAULT_LIMIT,
    cursor: Annotated[str | None, Parameter(help="Go on where the page before ended.")] = None,
    snapshot: SnapshotName = None,
    history: HistoryFlag = False,
    json: JsonFlag = False,
) -> None:
    """List a snapshot's documents."""
    with as_command():
        page = local_answers(current_workspace()).list(Filters(type, status, tag, history), snapshot, cursor, limit)
    if json:
        show_json(page)
        return
    show(_source(page), *(f"{item.path}  {item.title}{_status(item)}" for item in page.items))
    if page.next_cursor:
        say(f"There are more. Add --cursor {page.next_cursor}, or raise --limit.")


def search(
    query: str,
    /,
    *more: str,
    type: Filter = "",
    status: Filter = "",
    tag: Filter = "",
    limit: Limit = DEFAULT_HITS,
    snapshot: SnapshotName = None,
    history: HistoryFlag = False,
    syntax: Annotated[bool, Parameter(help='Read `"a phrase"`, `-word`, `tag:name` and `path:part`.')] = False,
    by_words: Annotated[bool, Parameter(help="Do not search by meaning, even if `search.model` is set.")] = False,
    json: JsonFlag = False,
) -> None:
    """Search a snapshot."""
    filters = Filters(type, status, tag, history)
    with as_command():
        answers = local_answers(current_workspace())
        if not by_words:
            _prepare_meaning(answers.library, snapshot)
        hits = answers.search(" ".join([query, *more]), filters, snapshot, limit, syntax=syntax)
    if json:
        show_json(hits)
        return
    show(_source(hits))
    for hit in hits.items:
        place = f"{hit.path}#{hit.anchor}" if hit.anchor else hit.path
        snippet = " ".join(unescape(re.sub("</?mark>", "", hit.snippet)).split())
        show("", f"{place}  {hit.title}{_status(hit)}", f"  {snippet}", f"  {hit.citation}")
    if not hits.items:
        say("No document matches.")


def read(
    path: str,
    /,
    *,
    anchor: str = "",
    offset: int = 0,
    snapshot: SnapshotName = None,
    history: HistoryFlag = False,
    json: JsonFlag = False,
) -> None:
    """Print a document as a reader sees it, in Markdown.

    Parameters
    ----------
    path
        From the vault's root. `PATH#ANCHOR` names a section.
    anchor
        Only this section.
    offset
        With --json, a long text comes in parts: this is the `next_offset` of the one before.
    """
    with as_command():
        answers = local_answers(current_workspace())
        parts = [answers.read(path, anchor, offset, snapshot, history=history)]
        while not json and (rest := parts[-1].next_offset):
            parts.append(answers.read(path, anchor, rest, parts[0].snapshot_id, history=history))
    first = parts[0]
    if json:
        show_json(first)
        return
    text = "".join(part.markdown for part in parts).strip("\n")
    if first.properties:
        text = f"---\n{as_yaml(first.properties, sort=False)}---\n\n{text}".rstrip("\n")
    show(_source(first), f"{first.path}  {first.title}{_status(first)}", first.citation, "", *text.split("\n"))


def _prepare_meaning(library: Library, snapshot: str | None) -> None:
    """A command has no background, so it makes the vectors that are lacking before it answers."""
    if library.meaning is None:
        return
    try:
        library.meaning.load(partial(say, "Downloading the model for search by meaning."))
    except Refused as refusal:
        say(" ".join(diagnostic.message for diagnostic in refusal.diagnostics))
        return
    notice = "Embedding new text for search by meaning. What is done is kept; --by-words answers without waiting."
    with progress_bar() as progress:
        library.embed(snapshot, cache(partial(say, notice)), progress)
    if snapshot is None:
        library.meaning.prune()


def _source(answer: Catalogue | Hits | Reading) -> str:
    draft = " (working draft: it has changes that are not committed)" if answer.working_draft else ""
    return f"snapshot {answer.snapshot_id}{draft}"


def _status(item: Item | Found) -> str:
    successors = f", see {', '.join(item.superseded_by)}" if item.superseded_by else ""
    return f"  [{item.status}{successors}]" if item.status else ""

"""A query leaves a slot, and a warning if only a plugin can run it. Its own text reaches no output."""

from markdown_it.token import Token
from msgspec.structs import replace

from site_builder.markdown.model import Query
from site_builder.markdown.render.output import Output


def query_slot(token: Token, output: Output, indent: str | None) -> Query:
    """Takes the query's place in the Markdown. The caller puts it in the HTML."""
    query: Query = token.meta["query"]
    slot = replace(query, indent=indent, line=output.source.note_line(query.line))
    output.markdown.replace(token.meta["span"], slot)
    if not slot.language:
        message = (
            f"only Obsidian can run this ({slot.label}), so the page shows a placeholder. "
            "Paste its results to publish them"
        )
        output.source.warn("unsupported_block", message, token.meta["span"][0])
    return slot

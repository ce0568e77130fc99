"""From the text of a query to its rendered result."""

from typing import Literal

from site_builder.query.errors import QueryError
from site_builder.query.render.blocks import Rendered, Words, render
from site_builder.query.results import Result
from site_builder.query.run import Run


def run_query(
    language: Literal["base", "dataview", "inline"], text: str, view: int | str, run: Run, words: Words
) -> Rendered:
    """`view` is a Base's, by number or name. Raises QueryError."""
    if len(text) > (limit := run.limits.query_source_characters):
        raise QueryError(f"it is over {limit:,} characters; shorten it, or raise `[limits] query_source_characters`")
    try:
        return render(_result(language, text, view, run), run, words)
    except RecursionError:
        raise QueryError("it is nested too deeply; simplify it") from None


def _result(language: str, text: str, view: int | str, run: Run) -> Result:
    # Each language is imported only by a build that needs it, since making its parser is slow.
    if language == "base":
        from site_builder.query.bases.file import view_index
        from site_builder.query.bases.views import run_base

        return run_base(text, view_index(text, view) if isinstance(view, str) else view, run)
    from site_builder.query.dataview.queries import run_block, run_inline

    return run_inline(text, run) if language == "inline" else run_block(text, run)

"""A note's body to templates of HTML and Markdown."""

from collections.abc import Sequence

from markdown_it.token import Token

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.forms import Snippet
from site_builder.markdown.budget import TooLarge
from site_builder.markdown.grammar import tokenize
from site_builder.markdown.model import Fragment, Options, Parsed, Piece
from site_builder.markdown.render.blocks import BlockWriter
from site_builder.markdown.render.document import render
from site_builder.markdown.render.hidden_html import without_hidden
from site_builder.markdown.source import Source, Span, TooDeep


def parse(
    text: str, options: Options, *, is_board: bool = False, snippets: Sequence[Snippet] = (), opens_file: bool = False
) -> Parsed:
    """`text` has LF line ends and no frontmatter. What is wrong with it is in the result's diagnostics."""
    try:
        source = _source(text, options, is_board=is_board)
        return render(source, _tokens(source, snippets, opens_file=opens_file), _writer(options))
    except (TooDeep, TooLarge) as excess:
        nothing = Piece(Fragment((), ()), 1, text.count("\n") + 1)
        return Parsed((nothing,), diagnostics=(_limit_error(excess, options),))


def tokens(text: str, options: Options) -> list[Token]:
    """The token stream. Each token of level 0 that opens or is a block has its lines in `map`.

    Comments and definitions are blocks too, so every line that is not blank is in one. Raises Refused past a
    limit.
    """
    try:
        return _tokens(_source(text, options))
    except (TooDeep, TooLarge) as excess:
        raise Refused(_limit_error(excess, options)) from None


def comments(text: str, options: Options) -> list[Span]:
    """Where the comments and the hidden elements are, in no order. Raises Refused past a limit."""
    try:
        source = _source(text, options)
        without_hidden(_tokens(source), source)
    except (TooDeep, TooLarge) as excess:
        raise Refused(_limit_error(excess, options)) from None
    return source.comments


def _tokens(source: Source, snippets: Sequence[Snippet] = (), *, opens_file: bool = False) -> list[Token]:
    if not source.options.mkdocs:
        return tokenize(source)
    # Imported here, since each worker would load it and most vaults do without.
    from site_builder.markdown.mkdocs import grammar

    return grammar.tokenize(source, snippets, opens_file=opens_file)


def _writer(options: Options) -> type[BlockWriter]:
    if not options.mkdocs:
        return BlockWriter
    from site_builder.markdown.mkdocs.render.blocks import MkDocsWriter

    return MkDocsWriter


def _source(text: str, options: Options, *, is_board: bool = False) -> Source:
    if options.mkdocs and not text.endswith("\n"):
        text += "\n"  # Else what ends a container in the Markdown would lie outside the last piece.
    # One character for one, which keeps every offset.
    return Source(text.replace("\0", "\ufffd").replace("\r", "\n"), options, is_board=is_board)


def _limit_error(excess: TooDeep | TooLarge, options: Options) -> Diagnostic:
    if isinstance(excess, TooLarge):
        message = (
            f"this note is over the limit of {options.elements:,} elements, such as table cells, list items and links; "
            "split it, or raise `[limits] page_elements`"
        )
        return error("page_limit", message)
    message = (
        f"lists, quotes or formatting are nested too deeply here (the nesting limit is {options.nesting}). Flatten them"
    )
    return error("nesting_limit", message, line=excess.line)

"""Writes a few lines of Markdown as they would come out in a note, for an editor to show in their place."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from markdown_it.token import Token

from site_builder.diagnostics import Refused
from site_builder.links.embeds import EmbedCheck
from site_builder.links.html_body import HtmlBody
from site_builder.links.labels import labels
from site_builder.links.outline import Outline
from site_builder.links.page import Page
from site_builder.links.page_results import Answer, PageResults
from site_builder.links.resolver import Resolver
from site_builder.markdown.maths.labels import tags_by_label
from site_builder.markdown.maths.macros import Macros
from site_builder.markdown.maths.tex import Damaged
from site_builder.markdown.model import Options
from site_builder.markdown.parser import tokens
from site_builder.neutral import Target
from site_builder.source.config import Config

# No definition or formula gives a rule, so the first one on the page ends what they give.
_RULE, _RULE_HTML = "***", "<hr>"


class Excerpts:
    def __init__(
        self, body: str, options: Options, outline_of: Callable[[str], Outline], resolver: Resolver, answer: Answer
    ) -> None:
        """`resolver` and `answer` know the whole note. `outline_of` gives that of the note with another body."""
        self._body, self._options, self._outline_of = body, options, outline_of
        self._resolver, self._answer = resolver, answer

    def write(self, excerpts: Iterable[str], config: Config) -> Iterator[str | None]:
        """None for one that embeds itself, and from where they pass the limits of one page."""
        room, words = config.limits.page_bytes, labels(config.site.language)
        for excerpt in excerpts:
            if room <= 0:
                yield None
                continue
            preamble = "".join(f"{block}\n\n" for block in self._definitions(excerpt))
            outline = self._outline_of(f"{preamble}{_RULE}\n\n{excerpt}" if preamble else excerpt)
            page = Page(
                self._resolver, PageResults(outline, self._answer, words, config.limits), words, Target.for_html
            )
            try:
                _, unsound = EmbedCheck(self._resolver, config.limits).check([outline])
                html = None if unsound else HtmlBody(outline, page).write()
            except Refused:
                html, room = None, 0
            room -= len(html or "") + len(preamble)
            yield html.partition(_RULE_HTML)[2].lstrip() if html and preamble else html

    def _definitions(self, excerpt: str) -> Iterator[str]:
        """What the rest of the note defines and the excerpt may use: links, macros and equations' labels."""
        if "[" in excerpt and "]:" in self._body:
            yield from self._links
        if "\\" in excerpt and (own := next(_formulas(_tokens(excerpt, self._options)), None)):
            before = self._formulas[: self._formulas.index(own)] if own in self._formulas else self._formulas
            yield from (f"$$\n{tex}\n$$" for tex in before if tex in self._defining)
            if "ref" in excerpt:
                yield from (f"$$\\label{{{label}}}\\tag{{{tag}}}$$" for label, tag in self._tags.items())

    @cached_property
    def _tokens(self) -> list[Token]:
        return _tokens(self._body, self._options)

    @cached_property
    def _links(self) -> list[str]:
        found = (token.meta for token in self._tokens if token.type == "definition")
        return [f"[{each['label']}]: <{each['url']}>" for each in found]

    @cached_property
    def _formulas(self) -> list[str]:
        return list(_formulas(self._tokens))

    @cached_property
    def _defining(self) -> set[str]:
        return set(filter(_defines_macros, self._formulas))

    @cached_property
    def _tags(self) -> dict[str, str]:
        return tags_by_label(self._formulas)


def _tokens(text: str, options: Options) -> list[Token]:
    try:
        return tokens(text, options)
    except Refused:
        return []


def _formulas(stream: Iterable[Token]) -> Iterator[str]:
    for token in stream:
        if token.type in ("maths", "maths_block"):
            yield token.content.strip()
        elif token.children:
            yield from _formulas(token.children)


def _defines_macros(tex: str) -> bool:
    try:
        return Macros().learn(tex) != tex
    except Damaged:
        return False

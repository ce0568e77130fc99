"""Fills the query slots of one page, and says what is wrong with those of its own text."""

import posixpath
from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Literal

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, Refused, warning
from site_builder.links.labels import Labels, labels
from site_builder.links.outline import Outline, Text, slots
from site_builder.links.page_size import too_large
from site_builder.links.resolver import Resolver, base_at
from site_builder.markdown.model import Embed, Query, Reference
from site_builder.query.render.blocks import Rendered
from site_builder.snapshot.model import ANY_DOCUMENT
from site_builder.source.config import Config, Limits


class Request(Struct, frozen=True, array_like=True):
    """A query in its place."""

    language: Literal["base", "dataview", "inline"]
    this: str
    """The vault path of the note that holds it."""
    text: str = ""
    view: int | str = 0
    base: str = ""
    """Instead of `text`: the vault path of a `.base` file."""


class Outcome(Struct, frozen=True, array_like=True):
    rendered: Rendered | None
    fault: str = ""
    """Why there is nothing rendered."""
    line: int = 0
    """Of the fault, in the query's text."""
    queried: tuple[str, ...] = ()
    """As a Document has them."""
    unlisted: tuple[str, ...] = ()
    """The properties that it asked for and that act as unset."""


Answer = Callable[[Request], Outcome]

_MOST_LISTED = 100
_MOST_NAMED = 10
_NO_ROOM = Outcome(None, "with their results, this page is over one of the `[limits]` for a page; narrow its queries")


def in_short(paths: Collection[str]) -> tuple[str, ...]:
    """A snapshot cannot afford to list thousands of them for each page."""
    return (ANY_DOCUMENT,) if len(paths) > _MOST_LISTED or ANY_DOCUMENT in paths else tuple(sorted(paths))


def no_room(_: Request) -> Outcome:
    return _NO_ROOM


def placeholder(label: str, *, is_block: bool) -> Rendered:
    if is_block:
        html = f'<div class="placeholder"><p class="placeholder-label">{escape(label)}</p></div>'
    else:
        html = f'<span class="unavailable">{escape(label)}</span>'
    return Rendered(html, f"({label})")


class PageResults:
    def __init__(self, outline: Outline, answer: Answer, words: Labels, limits: Limits) -> None:
        self._outline, self._answer, self._labels, self._limits = outline, answer, words, limits
        self._size = self._elements = 0
        self.attachments: set[str] = set()
        self.queried: set[str] = set()
        self.has_any = False
        self.unlisted: set[str] = set()
        self.diagnostics: dict[Diagnostic, None] = {}

    def of_query(self, text: Text, query: Query) -> Rendered:
        if not query.language:
            return placeholder(self._labels.view.format(query.label), is_block=query.is_block)
        request = Request(query.language if query.is_block else "inline", text.note.path, query.text, query.view)
        outcome = self._answer(request)
        self._report(text, query.line + max(outcome.line - 1, 0), f"this {query.label}", outcome)
        return self._shown(outcome, query.label, is_block=query.is_block)

    def of_base(self, text: Text, reference: Reference, path: str) -> Rendered:
        outcome = self._answer(Request("base", text.note.path, view=reference.fragment.strip(), base=path))
        subject = posixpath.basename(path) + (f" (line {outcome.line})" if outcome.line else "")
        self._report(text, reference.line, subject, outcome)
        return self._shown(outcome, "Base", is_block=True)

    def count(self, rendered: Rendered) -> None:
        """Refuses early, since a page could hold one large result a thousand times."""
        self._size += len(rendered.html)
        self._elements += rendered.html.count("<") - rendered.html.count("</")
        if self._size > self._limits.page_bytes:
            raise Refused(too_large(self._outline, self._limits, "bytes"))
        if self._elements + self._outline.extent.elements > self._limits.page_elements:
            raise Refused(too_large(self._outline, self._limits, "elements"))

    def _shown(self, outcome: Outcome, label: str, *, is_block: bool) -> Rendered:
        if outcome.rendered is None:
            return placeholder(self._labels.failed.format(label), is_block=is_block)
        self.attachments.update(outcome.rendered.attachments)
        self.has_any = True
        self.unlisted.update(outcome.unlisted)
        self.queried.update(outcome.queried)
        return outcome.rendered

    def _report(self, text: Text, line: int, subject: str, outcome: Outcome) -> None:
        """An embedded note reports its own queries."""
        if text not in self._outline.texts and outcome is not _NO_ROOM:
            return
        place = (text.file.path, text.line(line)) if text in self._outline.texts else (self._outline.note.file.path, 1)
        if outcome.fault:
            self.diagnostics[warning("invalid_query", f"{subject} cannot be run: {outcome.fault}", *place)] = None
        if outcome.unlisted:
            message = (
                f"{subject} uses what is not public and so acts as unset on the site and for guests: "
                f"{_quoted(outcome.unlisted)}; to publish a property, add it to `site.properties`"
            )
            self.diagnostics[warning("unlisted_property", message, *place)] = None
        if outcome.rendered and outcome.rendered.missing_images:
            message = (
                f"{subject} cannot show {_quoted(outcome.rendered.missing_images)}; an image is published only "
                'if a note embeds it or links to it, as in `cover: "[[a.png]]"`'
            )
            self.diagnostics[warning("missing_image", message, *place)] = None


def _quoted(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(f'"{name}"' for name in names[:_MOST_NAMED]) + rest


def query_problems(outline: Outline, resolver: Resolver, answer: Answer, config: Config) -> list[Diagnostic]:
    """Of a page that is not being written."""
    results = PageResults(outline, answer, labels(config.site.language), config.limits)
    for text in outline.texts:
        for slot in slots(text, [piece.content.html for piece in text.parsed.pieces]):
            if isinstance(slot, Query):
                results.of_query(text, slot)
            elif isinstance(slot, Embed) and (base := base_at(resolver.resolve(text, slot.reference))):
                results.of_base(text, slot.reference, base)
    return list(results.diagnostics)

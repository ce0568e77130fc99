"""Turns one note into a document of one audience's snapshot."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused
from site_builder.links import markdown_body
from site_builder.links.html_body import HtmlBody
from site_builder.links.labels import labels, title
from site_builder.links.outline import Outline, Text
from site_builder.links.page import Page
from site_builder.links.page_results import Answer, PageResults, in_short, no_room
from site_builder.links.page_size import require_within_limits
from site_builder.links.properties import Typing, panel_of
from site_builder.links.resolver import Resolver
from site_builder.links.validation import Relations
from site_builder.neutral import Target
from site_builder.snapshot.model import Block, Document, Section, sha256
from site_builder.source.config import Config
from site_builder.source.properties import css_classes, hidden_parts, page_icon
from site_builder.source.property_text import as_shown


class Composed(Struct, frozen=True, array_like=True):
    document: Document
    objects: dict[str, bytes]
    body_links: tuple[str, ...]
    body_attachments: tuple[str, ...]
    """The document's also hold those of its panel, which differs between the audiences."""
    diagnostics: tuple[Diagnostic, ...]
    """About its queries."""
    unlisted: tuple[str, ...]
    """The properties that acted as unset in its results, also in those of embedded notes."""


def compose(outline: Outline, relations: Relations, resolver: Resolver, answer: Answer, config: Config) -> Composed:
    """The bodies, which may serve either audience once they are `addressed`. Raises Refused past a limit."""
    try:
        return _composed(outline, relations, resolver, answer, config)
    except Refused:
        # No query stops a build, so if results made the page too large, it goes without them.
        return _composed(outline, relations, resolver, no_room, config)


def _composed(outline: Outline, relations: Relations, resolver: Resolver, answer: Answer, config: Config) -> Composed:
    words = labels(config.site.language)
    results = PageResults(outline, answer, words, config.limits)
    html_page = Page(resolver, results, words, Target.for_html)
    markdown_page = Page(resolver, results, words, markdown_body.neutral)
    body = HtmlBody(outline, html_page)
    html = body.write().encode()
    require_within_limits(outline, html, outline.tags, config.limits)
    text, offsets = markdown_body.MarkdownBody(outline, markdown_page).write()
    markdown = text.encode()

    note, source = outline.note, outline.texts[-1].file
    properties = note.properties
    document = Document(
        path=note.path,
        title=title(outline),
        summary=as_shown(properties.summary),
        type=as_shown(properties.type),
        status=as_shown(properties.status),
        updated=as_shown(properties.updated),
        permalink=as_shown(properties.permalink),
        tags=outline.tags,
        aliases=outline.aliases,
        related=relations.related,
        supersedes=relations.supersedes,
        superseded_by=relations.superseded_by,
        superseded=properties.is_superseded,
        source_path=source.path,
        source_sha256=source.sha256,
        body_sha256=sha256(html),
        markdown_sha256=sha256(markdown),
        starts_with_title=outline.title_heading is not None,
        sections=tuple(_sections(outline, offsets)),
        blocks=tuple(_blocks(outline)),
        links=relations.links,
        embeds=tuple(sorted((body.embeds | html_page.titled) - {note.path})),
        attachments=tuple(sorted(html_page.attachments | markdown_page.attachments | results.attachments)),
        queried=in_short(results.queried - {note.path}) if results.has_any else UNSET,
        classes=css_classes(properties) or UNSET,
        hide=hidden_parts(properties) or UNSET,
        icon=(config.markdown.mkdocs and page_icon(properties)) or UNSET,
    )
    objects = {document.body_sha256: html, document.markdown_sha256: markdown}
    unlisted = tuple(sorted(results.unlisted))
    return Composed(document, objects, document.links, document.attachments, tuple(results.diagnostics), unlisted)


def addressed(composed: Composed, outline: Outline, resolver: Resolver, typing: Typing, *, public: bool) -> Composed:
    """The same bodies, with the properties and the source that the resolver's audience may have."""
    document, source = replace(composed.document, public=public), outline.texts[-1].file
    properties = outline.note.properties
    # The public's are among the team's, so as many rows are the same rows.
    if len(shown := typing.shown(properties)) != len(document.panel or ()):
        panel = panel_of(outline, typing, resolver.resolve)
        document = replace(
            document,
            properties={name: _shown(value) for name, value in properties.others.items() if name in shown},
            panel=panel.rows or UNSET,
            links=tuple(dict.fromkeys((*composed.body_links, *panel.documents))),
            attachments=tuple(sorted({*composed.body_attachments, *panel.attachments})),
        )
    objects = {digest: composed.objects[digest] for digest in (document.body_sha256, document.markdown_sha256)}
    if resolver.audience == "internal":
        objects[source.sha256] = source.data
    return replace(composed, document=document, objects=objects)


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shown(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shown(item) for item in value]
    return as_shown(value) if isinstance(value, str) else value


def _source_lines(outline: Outline, text: Text, first: int, last: int) -> tuple[int, int] | None:
    return (text.line(first), text.line(last)) if text is outline.texts[-1] else None


def _sections(outline: Outline, offsets: list[int]) -> Iterator[Section]:
    for entry in outline.entries:
        heading = entry.heading
        if heading.nested is None:
            last_piece = entry.text.parsed.pieces[heading.piece + entry.end - entry.start - 1]
            lines = _source_lines(outline, entry.text, heading.line, last_piece.last_line)
            yield Section(entry.anchor, heading.title, heading.level, lines, (offsets[entry.start], offsets[entry.end]))


def _blocks(outline: Outline) -> Iterator[Block]:
    for text in outline.texts:
        for block in text.parsed.blocks:
            yield Block(text.anchor(f"^{block.name}"), _source_lines(outline, text, block.line, block.last_line))

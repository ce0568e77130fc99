"""Checks the links, embeds and mentions in a note's own text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from site_builder.diagnostics import Diagnostic, Severity, warning
from site_builder.links.outline import Outline, Text, slots
from site_builder.links.resolver import Broken, Destination, Resolver, ToAttachment, ToDocument, ToView, base_at
from site_builder.markdown.model import Embed, Link, Reference, Url
from site_builder.source.model import Mention
from site_builder.source.property_text import LOCAL_LINK

_WIKILINK = re.compile(r"\[\[([^|\]#]*)(?:#([^|\]]*))?(?:\|[^\]]*)?\]\]")


@dataclass(frozen=True)
class Relations:
    """The other documents that a note names, each once and in the order named."""

    links: tuple[str, ...]
    related: tuple[str, ...]
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def relations(outline: Outline, resolver: Resolver, severity: Severity) -> Relations:
    """`severity` is that of a broken link."""
    diagnostics: list[Diagnostic] = []

    def documents(references: Iterable[tuple[Text, Reference, bool]]) -> tuple[str, ...]:
        paths = []
        for text, reference, embed in references:
            destination = resolver.resolve(text, reference)
            is_sound = isinstance(destination, ToDocument) and not (embed or destination.rival) and destination.place
            if not is_sound:
                diagnostics.extend(_faults(text, reference, destination, embed, severity))
            if isinstance(destination, ToDocument) and destination.outline is not outline:
                paths.append(destination.path)
        return tuple(dict.fromkeys(paths))

    def mentioned(mentions: Iterable[Mention]) -> tuple[str, ...]:
        return documents((own, mention_reference(mention, own.file.body_line), False) for mention in mentions)

    def in_audience(mention: Mention) -> bool:
        """A public decision may give way to an internal one. The internal pass reports a name that fits nothing."""
        destination = resolver.resolve(own, mention_reference(mention, own.file.body_line))
        return not (isinstance(destination, Broken) and (destination.withheld or resolver.audience == "public"))

    own, properties = outline.texts[0], outline.note.properties
    return Relations(
        links=documents(_references(outline)),
        related=mentioned(properties.related),
        supersedes=mentioned(filter(in_audience, properties.supersedes)),
        superseded_by=mentioned(filter(in_audience, properties.superseded_by)),
        diagnostics=tuple(diagnostics),
    )


def _references(outline: Outline) -> Iterator[tuple[Text, Reference, bool]]:
    for text in outline.texts:
        for slot in slots(text, [piece.content.html for piece in text.parsed.pieces]):
            if (type(slot) is Link or type(slot) is Embed or type(slot) is Url) and not slot.reference.is_implied:
                yield text, slot.reference, type(slot) is Embed


def mention_reference(mention: Mention, body_line: int = 1) -> Reference:
    line = mention.line - body_line + 1
    if link := LOCAL_LINK.fullmatch(mention.text.strip()):
        target, _, fragment = (link["bracketed"] or link["bare"] or "").partition("#")
        return Reference("markdown", unquote(target), unquote(fragment), line, (0, 0))
    match = _WIKILINK.fullmatch(mention.text.strip())
    target, fragment = (match[1], match[2] or "") if match else (mention.text, "")
    return Reference("wiki", target, fragment, line, (0, 0))


def _faults(
    text: Text, reference: Reference, destination: Destination, embed: bool, severity: Severity
) -> Iterator[Diagnostic]:
    path, line = text.file.path, text.line(reference.line)
    name = reference.target + (f"#{reference.fragment}" if reference.fragment else "")
    noun = "embed" if embed else "link"
    subject = f'the {noun} "{name}"'
    match destination:
        case Broken(reason) if reason:
            yield Diagnostic(severity, f"broken_{noun}", path, line, f"{subject} {reason}")
        case ToDocument(is_closed=True) | ToView(is_closed=True) if embed:
            message = f"{subject} is left out, since not all who read this note may read it; make it a link"
            yield warning("embed_withheld", message, path, line)
        case _ if embed and base_at(destination):
            pass
        case ToView("Base", base):
            fault = "has no page; embed it, or list it under `documents`" if base else "a manifest excludes"
            yield warning("unsupported_embed", f"{subject} is a Base that {fault}", path, line)
        case ToView(view):
            message = f"{subject} has no page here; list it under `documents`, by an entry that ends in .{view.lower()}"
            yield warning("unsupported_embed", message, path, line)
        case ToDocument(place=place) if place is None or (embed and place.passages is None):
            part = "block" if reference.fragment.startswith("^") else "heading"
            message = f"{subject} names a {part} that {destination.path} does not have; correct it or add the {part}"
            yield Diagnostic(severity, "broken_anchor", path, line, message)
    if isinstance(destination, ToDocument | ToAttachment) and destination.rival:
        message = f"{subject} fits {destination.path} and {destination.rival}; the first is used, so add a folder"
        yield warning("ambiguous_link", message, path, line)

"""Canvases and drawings among a page's embeds."""

from site_builder.forms import FIGURES, export_paths
from site_builder.links.outline import Text
from site_builder.links.resolver import Resolver, ToAttachment, ToDocument
from site_builder.markdown.model import NOT_TYPED, Drawing, Link, Reference

Figures = tuple[str, ...]
"""The vault paths of the canvases and drawings that something is within, the outermost first."""

_DEEPEST = 2


def within(figures: Figures, text: Text) -> Figures:
    """For what this text embeds."""
    return (*figures, text.note.path) if text.file.form in FIGURES and text.note.path not in figures else figures


def becomes_link(target: ToDocument, figures: Figures) -> bool:
    """A canvas often has a card for the very note that embeds it, which is no mistake, so there the circle is cut."""
    is_figure = target.outline.note.file.form in FIGURES and not (target.place and target.place.anchor)
    return is_figure and (target.path in figures or len(figures) >= _DEEPEST)


def exported_picture(text: Text, drawing: Drawing, resolver: Resolver) -> ToAttachment | None:
    """Nothing can be cut out of a picture, so it is shown only if the audience may have all that it holds."""
    if drawing.sources is None or text.file is not text.note.file:
        return None
    for source in drawing.sources:
        target = resolver.shown(text, source.reference)
        if not (isinstance(target, ToAttachment) or (isinstance(target, ToDocument) and isinstance(source, Link))):
            return None
    for path in export_paths(text.note.path):
        found = resolver.resolve(text, Reference("wiki", f"/{path}", "", 1, NOT_TYPED))
        if isinstance(found, ToAttachment) and found.path == path:
            return found
    return None

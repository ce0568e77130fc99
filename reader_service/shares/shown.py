"""Names the other notes that a shared page shows, for whoever is about to share it."""

import posixpath
import re
from html import unescape

from reader_service.shares.renditions import Rendition
from reader_service.shares.schemas import SharePreview, ShownNote
from site_builder.snapshot.model import ANY_DOCUMENT, Document
from site_builder.snapshot.panel import text_of

_TAG = re.compile(r"<[^>]*>")


def preview_of(rendition: Rendition) -> SharePreview:
    view, page = rendition.note.view, rendition.page
    queried = page.queried or ()
    values = (text_of(value) for row in rendition.panel for value in row.values)
    text = " ".join([unescape(_TAG.sub("", rendition.html)), *values]).casefold()
    named = [other for other in view.among(sorted(rendition.linked)) if _is_named(other, text)]
    # A note that is shown in several ways is listed once, under the last of these.
    shown = {
        **{other.path: ShownNote(other.path, other.title, "link") for other in named},
        **{other.path: ShownNote(other.path, other.title, "query") for other in view.among(queried)},
        **{other.path: ShownNote(other.path, other.title, "embed") for other in view.among(page.embeds)},
    }
    return SharePreview(
        path=page.path,
        title=page.title,
        snapshot_id=view.snapshot_id,
        shown=[shown[path] for path in sorted(shown) if path != page.path],
        has_queries=rendition.note.has_queries,
        queries_many=ANY_DOCUMENT in queried,
        unlisted_properties=list(rendition.unlisted),
    )


def _is_named(document: Document, text: str) -> bool:
    """A link whose label is the author's own words tells nothing of where it led."""
    stem = posixpath.basename(document.path).partition(".")[0]
    return any(name.casefold() in text for name in (document.title, stem, *document.aliases))

"""The banner on each page of a snapshot that is not the served one."""

from dataclasses import replace
from urllib.parse import quote

from markupsafe import Markup

from reader_service.documents.addresses import PAGES, page_url, with_query
from reader_service.documents.standing import Standing
from reader_service.documents.view import View
from reader_service.web.addresses import address
from reader_service.web.rendering import Renderer


def old_banner(renderer: Renderer, language: str, view: View, standing: Standing | None) -> Markup:
    """Without a standing, for the catalogue."""
    if standing is None:
        catalogue = with_query(PAGES, replace(view, pinned=False))
        return renderer.part(language, "document/old_banner", standing=None, current_url=catalogue)
    served, before = replace(standing.served, history=view.history), standing.found.before
    own = f"{PAGES}/{quote(before.document.path)}"
    return renderer.part(
        language,
        "document/old_banner",
        standing=standing,
        served=served,
        current_url=page_url(served, standing.document.path, standing.anchor) if standing.document else "",
        differences_url=address(own, view, {"view": "differences", "until": "current", "anchor": before.anchor}),
        banner_url=address(own, view, {"view": "banner"}),
    )

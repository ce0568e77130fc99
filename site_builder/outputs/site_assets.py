"""Pressmark's own styles and scripts."""

from collections.abc import Callable
from functools import partial

from site_builder import material
from site_builder.outputs.note_style import ASSETS, BUNDLES, note_stylesheet
from site_builder.outputs.palette import has_own_colours, palette_stylesheet
from site_builder.snapshot.look import Look

_SHARED = (
    "favicon.svg",
    "colour-scheme.js",
    "frame.css",
    "frame.js",
    "note.js",
    "previews.js",
    "search.css",
    "site.css",
    "tables.js",
)
SITE_ONLY = ("search.js", "search-engine.js")
_MADE = ("material.css", "note.css", "colours.css", "navigation.json", "graph.json")


def shared_assets(look: Look) -> dict[str, Callable[[], bytes]]:
    """Those of both the site and the reader, by name, without the bundles."""
    assets: dict[str, Callable[[], bytes]] = {name: (ASSETS / name).read_bytes for name in _SHARED}
    made = {"material.css": material.stylesheet, "note.css": note_stylesheet}
    if has_own_colours(look):
        made["colours.css"] = partial(palette_stylesheet, look)
    return assets | {name: partial(_encoded, make) for name, make in made.items()}


def asset_names() -> list[str]:
    """Every name that a site may have in `assets/`."""
    return [*_SHARED, *SITE_ONLY, *_MADE, *(file.name.lower() for file in BUNDLES.glob("*"))]


def _encoded(make: Callable[[], str]) -> bytes:
    return make().encode()

"""Pressmark's own styles and scripts."""

from collections.abc import Callable, Iterable
from functools import partial

from rjsmin import jsmin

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
_SHARED_SEARCH = ("search-box.js", "search-marks.js", "search-stem.js", "search-text.js")
_SITE_SEARCH = ("search.js", *(f"search-{name}.js" for name in ("engine", "index", "query", "ranking", "spelling")))
_MADE = ("material.css", "note.css", "colours.css", "navigation.json", "graph.json")


def shared_assets(look: Look) -> dict[str, Callable[[], bytes]]:
    """Those of both the site and the reader, by name, without the bundles."""
    assets: dict[str, Callable[[], bytes]] = {name: (ASSETS / name).read_bytes for name in _SHARED}
    made = {"material.css": material.stylesheet, "note.css": note_stylesheet}
    if has_own_colours(look):
        made["colours.css"] = partial(palette_stylesheet, look)
    return assets | _minified(_SHARED_SEARCH) | {name: partial(_encoded, make) for name, make in made.items()}


def site_assets(look: Look) -> dict[str, Callable[[], bytes]]:
    return shared_assets(look) | _minified(_SITE_SEARCH)


def asset_names() -> list[str]:
    """Every name that a site may have in `assets/`."""
    return [
        *_SHARED,
        *_SHARED_SEARCH,
        *_SITE_SEARCH,
        *_MADE,
        "search",
        *(file.name.lower() for file in BUNDLES.glob("*")),
    ]


def _minified(names: Iterable[str]) -> dict[str, Callable[[], bytes]]:
    """A first search waits for these. They are no bundle, so that search works where there is no Node.js."""

    def make(name: str) -> bytes:
        return bytes(jsmin((ASSETS / name).read_bytes()))

    return {name: partial(make, name) for name in names}


def _encoded(make: Callable[[], str]) -> bytes:
    return make().encode()

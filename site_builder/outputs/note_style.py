"""The stylesheet of a note's body: the written rules, then icons and code colours made from dependencies."""

from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from pygments.styles import get_style_by_name
from pygments.token import STANDARD_TYPES

ASSETS = Path(__file__).with_name("assets")
BUNDLES = ASSETS / "bundles"
MERMAID = BUNDLES / "mermaid.min.js"

_WRITTEN = (
    "note",
    "note-blocks",
    "note-properties",
    "note-tables",
    "note-queries",
    "note-figures",
    "note-canvas",
    "note-drawings",
    "note-mkdocs",
)
_ICONS = (
    "alert",
    "bug",
    "check",
    "check-circle",
    "checklist",
    "chevron-right",
    "copy",
    "dash",
    "flame",
    "info",
    "link",
    "link-external",
    "list-unordered",
    "pencil",
    "plus",
    "question",
    "quote",
    "reply",
    "screen-full",
    "screen-normal",
    "x",
    "zap",
)
_LIGHT_CODE, _DARK_CODE = "xcode", "github-dark"


def note_stylesheet(icon: Callable[[str], str]) -> str:
    """`icon` gives an SVG by its name among the Octicons."""
    written = [(ASSETS / f"{name}.css").read_text("utf-8") for name in _WRITTEN]
    icons = [f'  --icon-{name}: url("data:image/svg+xml,{quote(icon(name), safe=" /=:")}");' for name in _ICONS]
    return "\n".join([*written, ":root {", *icons, "}", *_code_colours(), ""])


def _code_colours() -> Iterator[str]:
    styles = get_style_by_name(_LIGHT_CODE), get_style_by_name(_DARK_CODE)
    classes: dict[str, list[str]] = {}
    for token, name in STANDARD_TYPES.items():
        colours = (style.style_for_token(token)["color"] for style in styles)
        pair = ", ".join(f"#{colour}" if colour else "var(--note-text)" for colour in colours)
        if name:
            classes.setdefault(pair, []).append(f".{name}")
    for pair, names in classes.items():
        yield f".note-body .highlight :is({', '.join(names)}) {{ color: light-dark({pair}); }}"

"""The stylesheet of a note's body: the written rules, then its icons."""

from pathlib import Path
from urllib.parse import quote

from site_builder.material import octicon

ASSETS = Path(__file__).with_name("assets")
BUNDLES = ASSETS / "bundles"
MERMAID = BUNDLES / "mermaid.min.js"

_WRITTEN = (
    "note",
    "note-blocks",
    "note-typeset",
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


def note_stylesheet() -> str:
    written = [(ASSETS / f"{name}.css").read_text("utf-8") for name in _WRITTEN]
    icons = [f'  --icon-{name}: url("data:image/svg+xml,{quote(octicon(name), safe=" /=:")}");' for name in _ICONS]
    return "\n".join([*written, ":root {", *icons, "}", ""])


def body_classes(*, mkdocs: bool) -> str:
    """A note is set as where it was written: in Material's typography, or else in Obsidian's."""
    return "md-typeset note-body" if mkdocs else "note-body"

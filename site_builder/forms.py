"""What a page's file is written as."""

import hashlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import msgpack

from site_builder.media import extension

Form = Literal["markdown", "kanban", "excalidraw", "scene", "canvas"]
"""A scene is Excalidraw's own JSON, which its plugin for Obsidian wraps in a note."""

DRAWINGS: tuple[Form, ...] = ("excalidraw", "scene")
FIGURES: tuple[Form, ...] = (*DRAWINGS, "canvas")


class Snippet(NamedTuple):
    """A file that a `--8<--` line names, and that the note's audience may see."""

    name: str
    """As typed, without a section or lines."""
    path: str
    """A workspace path."""
    text: str
    """Decoded, and without a note's frontmatter."""
    first_line: int = 1
    note: str = ""
    """Its vault path, if it is a note of the audience."""


class Body(NamedTuple):
    """All that parsing depends on, besides the options."""

    text: str
    form: Form = "markdown"
    snippets: tuple[Snippet, ...] = ()
    opens_file: bool = False
    """No frontmatter comes before it."""

    def snippets_digest(self) -> str:
        return hashlib.sha256(msgpack.encode(self.snippets)).hexdigest() if self.snippets else ""


def form_of(path: str, property_names: Iterable[str] = ()) -> Form:
    if (suffix := extension(path)) in ("canvas", "excalidraw"):
        return "canvas" if suffix == "canvas" else "scene"
    names = set(property_names)
    if "excalidraw-plugin" in names or path.lower().endswith(".excalidraw.md"):
        return "excalidraw"
    return "kanban" if "kanban-plugin" in names else "markdown"


def is_plugin_setting(property_name: str) -> bool:
    return property_name == "kanban-plugin" or property_name.startswith("excalidraw-")


def export_paths(drawing: str) -> list[str]:
    """Where the plugin exports a drawing's picture. The first that is there counts."""
    stem = drawing[: -len(".md")] if extension(drawing) == "md" else drawing
    return [f"{stem}{theme}.{suffix}" for theme in ("", ".light", ".dark") for suffix in ("svg", "png")]

"""The folders and notes that an admin can pick for an area: those that they can read."""

import glob
import re
from typing import Literal

from msgspec import Struct

from reader_service.documents.view import View
from site_builder.source.globs import is_glob
from site_builder.source.names import fold, folders_above

MOST_CHOICES = 100


class Place(Struct, frozen=True):
    kind: Literal["folder", "note", "pattern"]
    label: str
    entry: str
    """What `documents` holds for it."""


class Places(Struct, frozen=True):
    places: list[Place]
    """Folders first, the outer before the inner."""
    more: bool


def find_places(view: View, query: str) -> Places:
    """Those whose path, or whose note's title, has every word of the query."""
    words = fold(query).split()

    def fits(text: str) -> bool:
        return all(word in fold(text) for word in words)

    folders = {folder for path in view.documents for folder in folders_above(path)}
    ordered = sorted(filter(fits, folders), key=lambda folder: (folder.count("/"), fold(folder)))
    notes = [path for path, note in view.documents.items() if fits(f"{path} {note.title}")]
    places = [Place("folder", folder, f"{literal(folder)}/**") for folder in ordered[:MOST_CHOICES]]
    places += (Place("note", path, literal(path)) for path in notes[: MOST_CHOICES - len(places)])
    return Places(places, len(ordered) + len(notes) > MOST_CHOICES)


def place_of(entry: str) -> Place:
    """By its form alone, since what it matches may be hidden."""
    name = entry.removesuffix("/**").removesuffix("/")
    escaped = r"\[([*?\[!])\]"
    if is_glob(re.sub(escaped, "", name)):
        return Place("pattern", entry, entry)
    is_note = name == entry and fold(name).endswith((".md", ".canvas", ".base", ".excalidraw"))
    return Place("note" if is_note else "folder", re.sub(escaped, r"\1", name), entry)


def literal(path: str) -> str:
    """A leading ! would read as a negation."""
    return re.sub(r"\A!", "[!]", glob.escape(path))

"""The note that stands for a folder."""

from collections.abc import Iterable

_PLAIN_NAMES = ("index", "readme")


def folder_note_names(folder: str) -> list[str]:
    """In lower case, and the first that is there counts."""
    return [f"{name}.md" for name in (*_PLAIN_NAMES, folder.rpartition("/")[2].lower()) if name]


def folder_notes(paths: Iterable[str]) -> dict[str, str]:
    """By folder, below the root. All are vault paths."""
    ranked: dict[str, tuple[int, str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        if folder and name.lower() in (names := folder_note_names(folder)):
            own = (names.index(name.lower()), path)
            ranked[folder] = min(own, ranked.get(folder, own))
    return {folder: path for folder, (_, path) in ranked.items()}


def is_index(path: str) -> bool:
    """Whether MkDocs takes the note for its folder's."""
    return path.rpartition("/")[2] in ("index.md", "README.md")


def folder_title(folder: str, title: str) -> str:
    """What the navigation calls a folder whose note has this title."""
    return folder.rpartition("/")[2] if title.lower() in _PLAIN_NAMES else title

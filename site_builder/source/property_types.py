"""The types that Obsidian's users gave their properties."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from site_builder.diagnostics import Diagnostic, warning
from site_builder.source.files import VaultFiles
from site_builder.source.model import Note
from site_builder.source.names import fold
from site_builder.source.obsidian import parse_settings, read_settings
from site_builder.source.yaml_nodes import Node

TYPES_FILE = ".obsidian/types.json"
MOST_BYTES = 1024 * 1024

_TYPES = ("text", "multitext", "number", "checkbox", "date", "datetime", "tags", "aliases")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}\S*)?")


def parse_types(data: bytes | None) -> dict[str, str]:
    """By folded name. A file that is missing, damaged or too large gives none, and a plugin's own type is skipped."""
    return {fold(name): kind for name, kind in (_declared(data) or {}).items() if kind in _TYPES}


def _declared(data: bytes | None) -> dict[str, Any] | None:
    """None if the file cannot be understood."""
    if not data or len(data) > MOST_BYTES or (values := parse_settings(data)) is None:
        return None
    types = values.get("types", {})
    return types if isinstance(types, dict) else None


def _read(files: VaultFiles) -> bytes | None:
    return read_settings(files, TYPES_FILE, MOST_BYTES)


def property_types(files: VaultFiles) -> dict[str, str]:
    return parse_types(_read(files))


def damaged_types(files: VaultFiles) -> Iterator[Diagnostic]:
    tree, path = files.tree, files.tree_path(TYPES_FILE)
    if tree.is_file(path) and tree.size(path) and _declared(_read(files)) is None:
        message = (
            f"This is not JSON as Obsidian writes it, or is over {MOST_BYTES:,} bytes, so its types are not used. "
            "Mend it, or restore it from git."
        )
        yield warning("setting_ignored", message, files.workspace_path(TYPES_FILE))


def retyped(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    return {name for name, _ in old.items() ^ new.items()}


def first_affected(types: Mapping[str, str], notes: Iterable[Note]) -> str | None:
    """A property that would read differently without these types."""
    found = (name for note in notes for name, node in note.properties.nodes.items() if _affects(types, name, node))
    return next(found, None) if types else None


def _affects(types: Mapping[str, str], name: str, node: Node) -> bool:
    wanted = types.get(fold(name))
    if wanted in (None, "tags", "aliases") or not isinstance(node.value, str) or not (text := node.value.strip()):
        return False
    if _DATE.fullmatch(text):
        return wanted in ("text", "multitext")
    looks = "number" if _NUMBER.fullmatch(text) else "checkbox" if text.lower() in ("true", "false") else "text"
    unaided = looks if node.is_plain else "text"
    return wanted != unaided and wanted in ("text", "multitext", looks)

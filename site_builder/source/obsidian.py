"""Obsidian's files of settings, and the one setting of its own that changes how a note reads."""

import json
from typing import Any

from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles

SETTINGS_FILE = ".obsidian/app.json"


def read_settings(files: VaultFiles, name: str, most_bytes: int) -> bytes | None:
    """None if the file is missing, unreadable or too large."""
    tree, path = files.tree, files.tree_path(name)
    data = tree.read_all([path])[path] if tree.is_file(path) and tree.size(path) <= most_bytes else None
    return data if isinstance(data, bytes) else None


def parse_settings(data: bytes | None) -> dict[str, Any] | None:
    """None if they are missing or damaged, which to Obsidian means the defaults."""
    try:
        values = json.loads(decode(data).text) if data else None
    except (Refused, ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def is_strict(settings: bytes | None) -> bool:
    return (parse_settings(settings) or {}).get("strictLineBreaks") is True


def strict_line_breaks(files: VaultFiles) -> bool:
    if not files.config.markdown.follows_obsidian:
        return files.config.markdown.strict_line_breaks is not False
    path = files.tree_path(SETTINGS_FILE)
    settings = files.tree.read_all([path])[path] if files.tree.is_file(path) else None
    return isinstance(settings, bytes) and is_strict(settings)

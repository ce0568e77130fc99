"""The one setting of Obsidian's own that changes how a note reads."""

import json

from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles

SETTINGS_FILE = ".obsidian/app.json"


def is_strict(settings: bytes | None) -> bool:
    """Settings that are missing or damaged mean the default, as they do to Obsidian."""
    try:
        values = json.loads(decode(settings or b"{}").text)
    except (Refused, ValueError, RecursionError):
        return False
    return isinstance(values, dict) and values.get("strictLineBreaks") is True


def strict_line_breaks(files: VaultFiles) -> bool:
    if not files.config.markdown.follows_obsidian:
        return files.config.markdown.strict_line_breaks is not False
    path = files.tree_path(SETTINGS_FILE)
    settings = files.tree.read_all([path])[path] if files.tree.is_file(path) else None
    return isinstance(settings, bytes) and is_strict(settings)

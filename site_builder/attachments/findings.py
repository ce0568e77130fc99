"""What an attachment may carry without showing it, and what its author is told."""

from collections.abc import Set
from typing import Literal

from site_builder.diagnostics import Diagnostic, error, warning

Finding = Literal["position", "drawing", "script"]

CODE = "attachment_metadata"

_NAMES: dict[Finding, str] = {
    "position": "a GPS position",
    "drawing": "the editable source of a drawing, which can hold erased and cropped text",
    "script": "a script, which runs on your site when someone opens the file",
}


class Unreadable(Exception):
    """The file cannot be inspected. The text says why, as the end of a sentence."""


def metadata_warning(found: Set[Finding], path: str) -> Diagnostic:
    carried = "; and ".join(name for finding, name in _NAMES.items() if finding in found)
    cure = "Replace it with a copy that does not, or set [attachments] strip = true in pressmark.toml."
    message = f"This public attachment carries {carried}. {cure}"
    return warning(CODE, message, path)


def unreadable(problem: Unreadable, path: str, *, strips: bool) -> Diagnostic:
    """An error where stripping was asked for, since the file would be published with whatever it carries."""
    message = f"This public attachment cannot be checked for scripts and metadata, because {problem}. Export it again."
    return (error if strips else warning)(CODE, message, path)

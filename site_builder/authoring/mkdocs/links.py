"""Tells addresses on the web from paths in docs_dir."""

import re

_LINK = re.compile(r"(?:https?://[^\s/@?#]+(?:[/?#]|\Z)|mailto:\S)[^\x00-\x1f]*", re.IGNORECASE)
_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


def is_link(text: str) -> bool:
    """Whether a page may link to it: http(s) without a password, or mailto."""
    return _LINK.fullmatch(text) is not None


def is_outside(text: str) -> bool:
    return _OUTSIDE.match(text) is not None

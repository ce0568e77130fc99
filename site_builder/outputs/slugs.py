"""Turns file names, tags and permalinks into places in the site.

A place is a path from the site's root: not encoded, with no slash at either end. The home page's is empty.
"""

import hashlib
import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from site_builder.folder_notes import is_index

# File systems take 255 bytes in a name and, on macOS, 1,024 in a path. The rest is room for the site's own folder.
NAME_BYTES = 200
PLACE_BYTES = 600

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*#\\]')
_NO_LETTER = re.compile(r"[^\w. ]")
_DEVICE = re.compile(r"(?<![^/])(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?= *(?:[./]|\Z))", re.IGNORECASE)
_MAYBE_DEVICE = re.compile("con|prn|aux|nul|com|lpt")
"""Many times quicker to look for."""


def fold(name: str) -> str:
    """What two names share if some file system takes them for one."""
    return unicodedata.normalize("NFC", name.casefold())


def names_a_device(path: str) -> bool:
    """Windows can hold no file or folder under such a name, even with an extension."""
    return _DEVICE.search(path) is not None


def avoid_devices(path: str) -> str:
    return _DEVICE.sub(r"\1_", path) if _MAYBE_DEVICE.search(path.lower()) else path


def shorten(name: str, limit: int) -> str:
    data = name.encode()
    if len(data) <= limit:
        return name
    return data[: limit - 9].decode(errors="ignore").rstrip("/-. ") + "-" + _digest(name)


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:8]


@lru_cache(maxsize=4096)  # Many notes share a folder.
def _slug(name: str) -> str:
    text = re.sub("['’\ufe0f]", "", unicodedata.normalize("NFC", name.lower()))
    kept = _NO_LETTER.sub(lambda found: found[0] if unicodedata.category(found[0])[0] in "LMN" else " ", text)
    words = (word.strip(".") for word in kept.split())
    return shorten("-".join(filter(None, words)), NAME_BYTES) or _digest(name)


def slug_path(path: str) -> str:
    return shorten(avoid_devices("/".join(_slug(name) for name in path.split("/") if name)), PLACE_BYTES)


def note_place(path: str) -> str:
    """Where a note would like to be if it has no permalink."""
    if path.lower().endswith("/index.md"):
        return slug_path(path.rpartition("/")[0])
    return slug_path(re.sub(r"(?i)(?<=[^/])\.md$", "", path))


def mkdocs_place(path: str) -> str:
    """Where MkDocs puts a note: at its path as it is spelled. One that not every system can hold gets a slug."""
    place = path.rpartition("/")[0] if is_index(path) else path.removesuffix(".md")
    return avoid_devices(place) if as_written(place) == place and not permalink_fault(place) else note_place(path)


def as_written(permalink: str) -> str:
    return unicodedata.normalize("NFC", unquote(permalink.strip())).strip("/")


def permalink_place(permalink: str) -> str:
    return avoid_devices(as_written(permalink))


def permalink_fault(permalink: str) -> str | None:
    """Why it cannot be a place, as the end of a sentence."""
    place = as_written(permalink)
    names = place.split("/") if place else []
    if re.match(r"//|[A-Za-z][A-Za-z0-9+.-]*:", permalink.strip()):
        return "is a whole URL, not a path in the site"
    if unsafe := _UNSAFE.search(place):
        return f"holds {unsafe[0]!r}, which cannot be in a page's address"
    if any(not name or name != name.strip(". ") for name in names):
        return "has a part that is empty, or that starts or ends with a dot or a space"
    if len(place.encode()) > PLACE_BYTES or any(len(name.encode()) > NAME_BYTES for name in names):
        return f"is longer than {PLACE_BYTES} bytes, or {NAME_BYTES} between two slashes"
    return None

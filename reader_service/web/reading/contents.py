"""What a page holds apart from its layout, as bytes that are ready to be joined and sent."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import escape
from msgspec.structs import asdict

from reader_service.lru_cache import SizedLruCache
from reader_service.web.rendering import Page
from site_builder.outputs.surroundings import Surroundings

_CACHE_BYTES = 64_000_000
_SHARED_BYTES = 8_000_000
_REFERENCE_BYTES = 8
_ENTRY = re.compile(rb"(?=<li )")
_ICON = re.compile(rb"(<svg [^>]*><path [^>]*></svg>)")


@dataclass(frozen=True)
class Content:
    slots: Mapping[str, tuple[bytes, ...]]
    """Each in pieces, which other pages may hold too."""
    policy: str
    size: int
    """The bytes that it adds to those of the pages made before it."""

    def __len__(self) -> int:
        return self.size


class Contents:
    """Most of a page is a sidebar and icons that its neighbours have too. Each entry and icon is in memory once."""

    def __init__(self) -> None:
        self.kept = SizedLruCache[Content](_CACHE_BYTES)
        self._shared: dict[bytes, bytes] = {}
        self._shared_bytes = 0

    def of(self, page: Page, folder: str, switch_url: str) -> Content:
        texts = {"title": page.title, "main": page.main, **asdict(page.surroundings or Surroundings())}
        texts |= {"folder": folder, "switch_url": switch_url}
        if self._shared_bytes > _SHARED_BYTES:
            self._share_anew()
        slots, size = {}, 0
        for name, text in texts.items():
            html = escape(text).encode()
            pieces = _ENTRY.split(html) if name == "tree" else _ICON.split(html)
            size += len(html) + _REFERENCE_BYTES * len(pieces)
            for place in range(len(pieces)) if name == "tree" else range(1, len(pieces), 2):
                if (known := self._shared.get(piece := pieces[place])) is None:
                    self._shared[piece] = piece
                    self._shared_bytes += len(piece)
                else:
                    pieces[place], size = known, size - len(piece)
            slots[name] = tuple(pieces)
        return Content(slots, page.policy, size)

    def clear(self) -> None:
        self.kept.clear()
        self._share_anew()

    def _share_anew(self) -> None:
        self._shared, self._shared_bytes = {}, 0

"""The layout is cached per user and the content per page; each response joins them.

Both are cached as bytes, so a page that was read before needs no template.
"""

import secrets
from functools import partial

from litestar.types import ASGIApp, Receive, Scope, Send
from markupsafe import Markup, escape

from reader_service.documents.view import View
from reader_service.http.access import AnyRequest, visitor_of
from reader_service.lru_cache import SizedLruCache
from reader_service.web.reading.contents import Content
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer
from site_builder.outputs.surroundings import Surroundings

_CACHE_BYTES = 8_000_000


class _Layout:
    def __init__(self, html: str, mark: str) -> None:
        """In the HTML, each slot is its name between two marks."""
        pieces = html.split(mark)
        self._pieces, self._names = [piece.encode() for piece in pieces[::2]], pieces[1::2]

    def around(self, content: Content, banner: str) -> bytes:
        slots = {**content.slots, "banner": (escape(banner).encode() if banner else b"",)}
        pieces = [self._pieces[0]]
        for name, after in zip(self._names, self._pieces[1:], strict=True):
            pieces += slots[name]
            pieces.append(after)
        return b"".join(pieces)

    def __len__(self) -> int:
        return sum(map(len, self._pieces))


async def _send_page(html: bytes, policy: str, scope: Scope, receive: Receive, send: Send) -> None:
    """Litestar's own response takes longer to make than the page does."""
    headers = [
        (b"content-security-policy", policy.encode()),
        (b"content-type", b"text/html; charset=utf-8"),
        (b"content-length", b"%d" % len(html)),
    ]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": html, "more_body": False})


class Layouts:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._cache: SizedLruCache[_Layout] = SizedLruCache(_CACHE_BYTES)

    def respond(self, request: AnyRequest, language: str, view: View, content: Content, banner: str = "") -> ASGIApp:
        """`banner` is the markup that leads from an older snapshot to the one that is served."""
        # The visitor's grants are in the key and were just read from the database, so a change shows at once.
        key = (visitor_of(request), language, view.key, content.policy)
        layout = self._cache.get(key, lambda: self._render(request, view, content))
        return partial(_send_page, layout.around(content, banner), content.policy)

    def clear(self) -> None:
        self._cache.clear()

    def _render(self, request: AnyRequest, view: View, content: Content) -> _Layout:
        mark = secrets.token_hex()  # Random, so that no name of a user or a site can be taken for a slot.
        slot = {name: Markup(f"{mark}{name}{mark}") for name in (*content.slots, "banner")}
        around = Surroundings(**{name: slot[name] for name in Surroundings.__struct_fields__})
        html = self._renderer.whole(
            request,
            Page(slot["title"], slot["main"], around),
            "reading",
            view=view,
            folder=slot["folder"],
            switch_url=slot["switch_url"],
            draws_diagrams=content.policy == DIAGRAM_POLICY,
            banner=slot["banner"],
        )
        return _Layout(str(html), mark)

"""A reading page is a frame, which is one visitor's and fits every page, around a filling, which fits every visitor.

Both are kept as bytes, so a page that was read before needs no template.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from litestar import Response
from markupsafe import Markup, escape

from reader_service.documents.view import View
from reader_service.http.access import AnyRequest, visitor_of
from reader_service.web.kept import Kept
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer

_KEPT_BYTES = 8_000_000


@dataclass(frozen=True)
class Filling:
    slots: Mapping[str, bytes]
    policy: str

    @classmethod
    def of(cls, page: Page, folder: str, switch_url: str) -> "Filling":
        slots = {"title": page.title, "main": page.main, "tree": page.tree, "outline": page.outline}
        slots |= {"folder": folder, "switch_url": switch_url}
        return cls({name: escape(text).encode() for name, text in slots.items()}, page.policy)

    def __len__(self) -> int:
        return sum(map(len, self.slots.values()))


class _Frame:
    def __init__(self, html: str, mark: str) -> None:
        """In the HTML, each slot is its name between two marks."""
        pieces = html.split(mark)
        self._pieces, self._names = [piece.encode() for piece in pieces], pieces[1::2]

    def around(self, filling: Filling) -> bytes:
        pieces = self._pieces.copy()
        pieces[1::2] = [filling.slots[name] for name in self._names]
        return b"".join(pieces)

    def __len__(self) -> int:
        return sum(map(len, self._pieces))


class Frames:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._kept: Kept[_Frame] = Kept(_KEPT_BYTES)

    def respond(
        self, request: AnyRequest, language: str, view: View, filling: Filling, current_url: str = ""
    ) -> Response[bytes]:
        """`current_url` leads from an older snapshot to the one that is served."""
        # The visitor is as the database has just given them, so a change of grants makes a new frame.
        key = (visitor_of(request), language, view.key, filling.policy, bool(filling.slots["outline"]), current_url)
        frame = self._kept.get(key, lambda: self._render(request, view, filling, current_url))
        headers = {"Content-Security-Policy": filling.policy}
        return Response(frame.around(filling), media_type="text/html", headers=headers)

    def _render(self, request: AnyRequest, view: View, filling: Filling, current_url: str) -> _Frame:
        mark = secrets.token_hex()  # So that no name of a user or a site can pose as a slot.
        slot = {name: Markup(f"{mark}{name}{mark}") for name in filling.slots}
        outline = slot["outline"] if filling.slots["outline"] else Markup()
        html = self._renderer.whole(
            request,
            Page(slot["title"], slot["main"], slot["tree"], outline),
            "reading",
            view=view,
            folder=slot["folder"],
            switch_url=slot["switch_url"],
            draws_diagrams=filling.policy == DIAGRAM_POLICY,
            current_url=current_url,
        )
        return _Frame(str(html), mark)

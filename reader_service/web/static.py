"""Styles and scripts, from memory. One fingerprint covers them all, so that modules can import each other by name."""

from functools import cached_property
from pathlib import Path

from litestar import Response, Router, get
from litestar.params import FromPath

from reader_service.errors import ServiceError
from reader_service.http.access import Access
from site_builder.outputs.note_style import BUNDLES
from site_builder.outputs.site_assets import shared_assets
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import sha256

_OWN = Path(__file__).with_name("assets")
EDITOR = Path(__file__).with_name("bundles") / "editor.js"
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".txt": "text/plain"}
_FOR_A_YEAR = {"Cache-Control": "public, max-age=31536000, immutable"}


class StaticFiles:
    def __init__(self, look: Look | None = None) -> None:
        self._look = look or Look()

    @cached_property
    def contents(self) -> dict[str, bytes]:
        bundles = [*BUNDLES.glob("*"), *EDITOR.parent.glob("editor.*")]
        files = [*bundles, *_OWN.iterdir()]
        read = {file.name: file.read_bytes() for file in sorted(files) if file.suffix in _MEDIA_TYPES}
        return read | {name: make() for name, make in shared_assets(self._look).items()}

    @cached_property
    def fingerprint(self) -> str:
        return sha256(b"".join(self.contents.values()))[:12]

    def url(self, name: str) -> str:
        """Empty for a bundle that this installation was built without."""
        return f"/static/{self.fingerprint}/{name}" if name in self.contents else ""


def static_routes(files: StaticFiles) -> Router:
    @get("/{fingerprint:str}/{name:str}", opt=Access.OPEN.rule, sync_to_thread=False)
    def static_file(fingerprint: FromPath[str], name: FromPath[str]) -> Response[bytes]:
        if name not in files.contents:
            raise ServiceError("not_found", "There is nothing at this address.")
        # A page that was opened before an upgrade still gets its file, but no cache keeps it under the old name.
        headers = _FOR_A_YEAR if fingerprint == files.fingerprint else {}
        return Response(files.contents[name], media_type=_MEDIA_TYPES[Path(name).suffix], headers=headers)

    return Router("/static", route_handlers=[static_file])

"""The reader's pages, and the page for an error."""

from collections.abc import Callable
from functools import partial

from litestar import Router

from reader_service.documents.library import Library
from reader_service.http.errors import ErrorPage
from reader_service.http.origin import Origin
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.single_sign_on import SingleSignOn
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.shares.service import Shares
from reader_service.web.reading.routes import reading_routes
from reader_service.web.reading.theme_files import theme_file_routes
from reader_service.web.refusals import refusal_page
from reader_service.web.rendering import Renderer
from reader_service.web.sharing.pages import SharedPages
from reader_service.web.sharing.routes import sharing_routes
from reader_service.web.sign_in.routes import login_routes
from reader_service.web.static import StaticFiles, static_routes
from site_builder.pipeline.look import look_of
from site_builder.source.config import Config


def web_routes(
    library: Library,
    shares: Shares,
    sign_ins: SignIns,
    single_sign_on: SingleSignOn | None,
    origin: Origin,
    config: Config,
    *others: Callable[[Renderer], Router],
    trail: AuditTrail,
) -> list[Router]:
    """`others` make the pages that need more of the service than a reader does."""
    files = _static_files(config)
    renderer = Renderer(config, files, passwords=sign_ins.takes_passwords, provider=single_sign_on is not None)
    routers = [
        static_routes(files),
        login_routes(sign_ins, single_sign_on, origin, renderer),
        reading_routes(library, trail, origin, renderer),
        theme_file_routes(library),
        sharing_routes(shares, SharedPages(config, files, renderer)),
        *(pages(renderer) for pages in others),
    ]
    for router in routers:  # A router around them would copy each handler once more.
        router.include_in_schema = False
    return routers


def error_page(config: Config) -> ErrorPage:
    return partial(refusal_page, Renderer(config, _static_files(config), passwords=config.service.password_sign_in))


def _static_files(config: Config) -> StaticFiles:
    return StaticFiles(look_of(config.theme, lambda key, path: False))

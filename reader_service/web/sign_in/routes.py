"""The sign-in form. It posts to its own URL, so the browser carries `next` and a citation's anchor through it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from litestar import Response, Router, get, post
from litestar.params import URLEncodedBody

from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.errors import STATUS
from reader_service.http.origin import Origin, address_of
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.single_sign_on import SingleSignOn
from reader_service.web.addresses import LOGIN, local_url
from reader_service.web.rendering import Page, Renderer, redirect
from reader_service.web.sign_in.landing import landing
from reader_service.web.sign_in.passwords import password_pages
from reader_service.web.sign_in.single_sign_on import single_sign_on_routes


@dataclass
class LoginForm:
    username: str = ""
    password: str = ""


def login_routes(sign_ins: SignIns, single_sign_on: SingleSignOn | None, origin: Origin, renderer: Renderer) -> Router:
    def form(request: AnyRequest, username: str = "", refusal: ServiceError | None = None) -> Response[str]:
        language = renderer.language(request)
        onward = urlencode({"next": local_url(request.query_params.get("next", ""))})
        main = renderer.part(
            language,
            "login",
            username=username,
            refusal=refusal,
            onward=onward,
            provider_refused=request.query_params.get("refused"),
        )
        page = Page(renderer.words(language).sign_in, main)
        response = renderer.respond(request, page, STATUS[refusal.code] if refusal else 200)
        if refusal and "retry_after" in refusal.details:
            response.headers["Retry-After"] = str(refusal.details["retry_after"])
        return response

    @get(opt=Access.OPEN.rule, sync_to_thread=True)
    def login_page(request: AnyRequest) -> Response[str]:
        return form(request)

    @post(opt=Access.OPEN.rule, sync_to_thread=True)
    def submit_login(request: AnyRequest, data: URLEncodedBody[LoginForm]) -> Response[str]:
        try:
            visitor = sign_ins.begin(data.username, data.password, address_of(request))
        except ServiceError as refusal:
            if refusal.code not in ("unauthenticated", "rate_limited"):
                raise
            return form(request, data.username, refusal)
        response = redirect(landing(visitor, request.query_params.get("next", "")))
        response.set_cookie(origin.cookie(request, visitor.sign_in))
        return response

    with_password = Router(LOGIN, route_handlers=[login_page, submit_login])
    routers = [with_password, single_sign_on_routes(single_sign_on, origin), password_pages(renderer)]
    return Router("/", route_handlers=routers)

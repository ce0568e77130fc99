"""The redirect to the identity provider, and its callback."""

from dataclasses import replace
from typing import Annotated
from urllib.parse import quote

from litestar import Response, Router, get
from litestar.datastructures import Cookie
from litestar.params import FromQuery, QueryParameter

from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.origin import Origin
from reader_service.identity.attempts import Attempt, error_code, refusal
from reader_service.identity.secrets import new_secret
from reader_service.identity.single_sign_on import SingleSignOn
from reader_service.web.addresses import LOGIN, SINGLE_SIGN_ON, local_url
from reader_service.web.rendering import redirect
from reader_service.web.sign_in.landing import landing

_COOKIE = "pressmark_attempt"
_ATTEMPT_SECONDS = 600

State = Annotated[str, QueryParameter(name="state")]


def single_sign_on_routes(single_sign_on: SingleSignOn | None, origin: Origin) -> Router:
    def configured() -> SingleSignOn:
        if single_sign_on is None:
            raise ServiceError("not_found", "Single sign-on is not set up.")
        return single_sign_on

    def attempt(request: AnyRequest, secret: str) -> Attempt:
        return Attempt(secret, f"{origin.of(request)}{SINGLE_SIGN_ON}/callback")

    def cookie(request: AnyRequest, value: str | None) -> Cookie:
        seconds = _ATTEMPT_SECONDS if value else 0
        return replace(origin.cookie(request, value), key=_COOKIE, path=SINGLE_SIGN_ON, max_age=seconds)

    @get("/", sync_to_thread=True)
    def begin(request: AnyRequest, next: FromQuery[str] = "") -> Response[str]:
        secret = new_secret()
        response = redirect(configured().provider.authorization_url(attempt(request, secret)))
        response.set_cookie(cookie(request, f"{secret}.{quote(local_url(next), safe='')}"))
        return response

    @get("/callback", sync_to_thread=True)
    def come_back(
        request: AnyRequest, returned: State = "", code: FromQuery[str] = "", error: FromQuery[str] = ""
    ) -> Response[str]:
        secret, _, wanted = request.cookies.get(_COOKIE, "").partition(".")
        try:
            service = configured()
            if error:
                raise refusal(f"The provider sent the browser back with {error_code(error)}.")
            visitor = service.finish(attempt(request, secret), returned, code)
        except ServiceError as problem:
            if problem.code != "unauthenticated":
                raise
            why = "groups" if problem.details.get("groups_left_out") else "true"
            response = redirect(f"{LOGIN}?refused={why}&next={quote(local_url(wanted), safe='')}")
        else:
            response = redirect(landing(visitor, wanted))
            response.set_cookie(origin.cookie(request, visitor.sign_in))
        response.set_cookie(cookie(request, None))
        return response

    return Router(SINGLE_SIGN_ON, route_handlers=[begin, come_back], opt=Access.OPEN.rule)

"""Signing in and out with a password."""

from litestar import Response, Router, get, post
from litestar.params import JSONBody

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.origin import Origin, address_of
from reader_service.identity.schemas import Credentials, Session
from reader_service.identity.sign_ins import SignIns


def identity_routes(sign_ins: SignIns, origin: Origin) -> Router:
    @post("/login", opt=Access.OPEN.rule, status_code=200, sync_to_thread=True, summary="Sign in")
    def login(request: AnyRequest, data: JSONBody[Credentials]) -> Response[Session]:
        visitor = sign_ins.begin(data.username, data.password, address_of(request))
        return Response(Session.of(visitor), cookies=[origin.cookie(request, visitor.sign_in)])

    @get("/session", opt=Access.SIGNED_IN.rule, summary="Who is signed in")
    async def session(request: AnyRequest) -> Session:
        return Session.of(visitor_of(request))

    @post("/logout", opt=Access.SIGNED_IN.rule, status_code=204, sync_to_thread=True, summary="Sign out")
    def logout(request: AnyRequest) -> Response[None]:
        sign_ins.end(visitor_of(request).sign_in or "")
        return Response(None, cookies=[origin.cookie(request, None)])

    return Router("/api/identity", route_handlers=[login, session, logout], tags=["Identity"])

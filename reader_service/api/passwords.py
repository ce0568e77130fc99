"""Changing one's own password, and setting it with a one-time link."""

from litestar import Response, Router, post
from litestar.params import JSONBody

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.openapi import refusing
from reader_service.http.origin import Origin, address_of
from reader_service.identity.password_links import PasswordLinks
from reader_service.identity.schemas import LinkHolder, LinkPassword, LinkSecret, PasswordChange, Session
from reader_service.identity.sign_ins import SignIns


def password_routes(links: PasswordLinks, sign_ins: SignIns, origin: Origin) -> Router:
    by_link = Access.OPEN.rule | refusing("forbidden", "not_found")

    @post("/password", opt=Access.SIGNED_IN.rule, status_code=204, sync_to_thread=True, summary="Change your password")
    def change_password(request: AnyRequest, data: JSONBody[PasswordChange]) -> None:
        sign_ins.change_password(visitor_of(request), data.current_password, data.new_password, address_of(request))

    @post("/password-link/check", opt=by_link, status_code=200, sync_to_thread=True, summary="Whose link this is")
    def check_link(data: JSONBody[LinkSecret]) -> LinkHolder:
        user = links.holder(data.secret)
        return LinkHolder(user.name, invited=not user.has_password)

    @post("/password-link", opt=by_link, status_code=200, sync_to_thread=True, summary="Set a password, and sign in")
    def redeem_link(request: AnyRequest, data: JSONBody[LinkPassword]) -> Response[Session]:
        visitor = links.redeem(data.secret, data.password)
        return Response(Session.of(visitor), cookies=[origin.cookie(request, visitor.sign_in)])

    return Router("/api/identity", route_handlers=[change_password, check_link, redeem_link], tags=["Identity"])

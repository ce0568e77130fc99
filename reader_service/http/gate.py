"""Decides whether a request may reach its route. The checks run in the order that the API promises."""

import hmac
from typing import cast

from litestar import Request
from litestar.concurrency import sync_to_thread
from litestar.handlers import HTTPRouteHandler
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Send
from litestar.types import Scope as ASGIScope

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.origin import COOKIE, Origin, address_of
from reader_service.identity.model import Visitor
from reader_service.identity.secrets import csrf_token
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.tokens import Tokens
from reader_service.waiting import WouldWait

_SAFE_METHODS = ("GET", "HEAD")


class Gate(ASGIMiddleware):
    def __init__(self, sign_ins: SignIns, tokens: Tokens, origin: Origin, library: Library) -> None:
        self._sign_ins, self._tokens, self._origin, self._library = sign_ins, tokens, origin, library

    async def handle(self, scope: ASGIScope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        request: AnyRequest = Request(scope)
        try:
            self.check(request, wait=False)
        except WouldWait:
            await sync_to_thread(self.check, request, wait=True)
        await next_app(scope, receive, send)

    def check(self, request: AnyRequest, *, wait: bool) -> None:
        """Raises unless the request may pass."""
        _limit_size(request)
        access = Access.of(request.route_handler)
        if access is Access.OPEN:
            self._refuse_other_origins(request)
        else:
            self._admit(request, access, wait=wait)

    def _admit(self, request: AnyRequest, access: Access | None, *, wait: bool) -> None:
        visitor = request.scope["user"] = self._identify(request, wait=wait)
        if access is None:
            raise ServiceError("forbidden", "This is open to nobody.")
        if visitor.sign_in is None and access is not Access.READ:
            raise ServiceError("forbidden", "A token can only read documents. Sign in to do this.")
        if access.grants and not any(map(visitor.may, access.grants)):
            lacking = access.grants[0] if visitor.may("read") or access is Access.ADMIN else "read"
            raise ServiceError("forbidden", f"This needs the grant `{lacking}`. Ask an operator for it.", grant=lacking)
        if visitor.sign_in and request.method not in _SAFE_METHODS:
            self._refuse_other_origins(request)
            if not hmac.compare_digest(
                request.headers.get("x-csrf-token", "").encode(), csrf_token(visitor.sign_in).encode()
            ):
                raise ServiceError("csrf_failed", "Send this sign-in's `csrf_token` in the header X-CSRF-Token.")
        if access.grants and access is not Access.ADMIN:
            request.scope["state"]["served"] = self._library.served(Scope.of(visitor.user.reader), wait=wait)

    def _identify(self, request: AnyRequest, *, wait: bool) -> Visitor:
        if (token := bearer_token(request)) is None:
            visitor = self._sign_ins.visitor(request.cookies.get(COOKIE, ""), wait=wait)
        elif wait:
            visitor = self._tokens.visitor(token, address_of(request))
        else:
            raise WouldWait  # The use of a token is counted, and may be written down.
        if visitor is None:
            raise ServiceError("unauthenticated", "Sign in, or send a token that is still valid.")
        return visitor

    def _refuse_other_origins(self, request: AnyRequest) -> None:
        if request.method not in _SAFE_METHODS and self._origin.is_foreign(request):
            raise ServiceError("csrf_failed", "This came from another site. Behind a proxy, set `[service] url`.")


def scope_of(request: AnyRequest) -> Scope:
    """What the gate allowed this request to read. Only for a route that needs a grant."""
    return served_view(request).scope


def served_view(request: AnyRequest) -> View:
    """The snapshot that was served when the gate let the request in. Only for a route that needs a grant."""
    return cast(View, request.scope["state"]["served"])


def bearer_token(request: AnyRequest) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _limit_size(request: AnyRequest) -> None:
    """A body that does not state its size is stopped at the same limit as it is read."""
    handler, length = request.route_handler, request.headers.get("content-length", "")
    if not (length.isdecimal() and isinstance(handler, HTTPRouteHandler)):
        return
    if (limit := handler.resolve_request_max_body_size()) is not None and int(length) > limit:
        raise ServiceError("too_large", f"The request is over the limit of {limit:,} bytes.", limit=limit)

from datetime import timedelta

from litestar import Response, Router, delete, get, post
from litestar.params import FromPath, JSONBody

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.origin import Origin, address_of
from reader_service.identity.schemas import CreatedToken, Credentials, NewToken, OwnTokens, Session
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.tokens import Tokens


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


def token_routes(tokens: Tokens) -> Router:
    @get("/", sync_to_thread=True, summary="List your tokens")
    def list_tokens(request: AnyRequest) -> OwnTokens:
        return OwnTokens(tokens.all(visitor_of(request).user))

    @post("/", sync_to_thread=True, summary="Make a read-only token")
    def create_token(request: AnyRequest, data: JSONBody[NewToken]) -> CreatedToken:
        life = timedelta(days=data.expires_in_days) if data.expires_in_days else None
        return CreatedToken(*tokens.create(visitor_of(request).user, data.label.strip(), life))

    @delete("/{token_id:str}", sync_to_thread=True, summary="Revoke one of your tokens")
    def revoke_token(request: AnyRequest, token_id: FromPath[str]) -> None:
        tokens.revoke_own(visitor_of(request).user, token_id)

    handlers = [list_tokens, create_token, revoke_token]
    return Router("/api/identity/tokens", route_handlers=handlers, opt=Access.SIGNED_IN.rule, tags=["Identity"])

"""A user's own read-only tokens."""

from datetime import timedelta

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.schemas import CreatedToken, NewToken, OwnTokens
from reader_service.identity.tokens import Tokens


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

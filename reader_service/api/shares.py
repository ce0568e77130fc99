"""Links that show one page with no sign-in."""

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody

from reader_service.api.parameters import Path, SnapshotId
from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.http.origin import Origin
from reader_service.shares.model import SHARED
from reader_service.shares.schemas import CreatedShare, NewShare, ShareList, SharePreview
from reader_service.shares.service import Shares
from reader_service.shares.shown import preview_of


def share_routes(shares: Shares, origin: Origin) -> Router:
    @post(
        "/",
        opt=Access.PUBLISH.rule | refusing("not_found", "operation_reused"),
        status_code=200,
        sync_to_thread=True,
        summary="Make a share link",
    )
    def create_share(request: AnyRequest, data: JSONBody[NewShare]) -> CreatedShare:
        share_id, secret = shares.create(visitor_of(request), scope_of(request), data)
        return CreatedShare(share_id, f"{origin.of(request)}{SHARED}/{secret}")

    @get("/preview", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="What a share link would show")
    def preview_share(request: AnyRequest, path: Path, snapshot: SnapshotId = None) -> SharePreview:
        return preview_of(shares.preview(scope_of(request), path, snapshot))

    # These two need no grant, so that whoever loses `publish` can still take their links back.
    @get("/", opt=Access.SIGNED_IN.rule, sync_to_thread=True, summary="List your share links, or all as an admin")
    def list_shares(request: AnyRequest) -> ShareList:
        return ShareList(shares.all(visitor_of(request)))

    @delete("/{share_id:str}", opt=Access.SIGNED_IN.rule, sync_to_thread=True, summary="Revoke a share link")
    def revoke_share(request: AnyRequest, share_id: FromPath[str]) -> None:
        shares.revoke(visitor_of(request), share_id)

    handlers = [create_share, preview_share, list_shares, revoke_share]
    return Router(f"{API}/shares", route_handlers=handlers, tags=["Share links"])

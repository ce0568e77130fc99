"""Where the service stands, as browsers see it, and the cookie that belongs there."""

from dataclasses import dataclass

from litestar.datastructures import Cookie

from reader_service.http.access import AnyRequest
from reader_service.identity.sign_ins import SIGN_IN_SECONDS

COOKIE = "pressmark_sign_in"


@dataclass(frozen=True)
class Origin:
    configured: str
    """`[service] url`, for when a proxy does not pass on the host and the scheme. Else empty."""

    def of(self, request: AnyRequest) -> str:
        return self.configured.rstrip("/") or f"{request.scope['scheme']}://{request.headers.get('host', '')}"

    def is_foreign(self, request: AnyRequest) -> bool:
        """Whether a page of another origin sent this. Only browsers say."""
        sender = request.headers.get("origin")
        if sender is None:
            return False
        host = request.headers.get("host", "")
        # A proxy that ends TLS may not say so, and no plain page can pose as the HTTPS one.
        return sender.lower() not in {
            own.lower() for own in (self.of(request), f"{request.scope['scheme']}://{host}", f"https://{host}")
        }

    def cookie(self, request: AnyRequest, sign_in: str | None) -> Cookie:
        """None removes it."""
        # Anyone may claim HTTPS: it only makes their own cookie stricter.
        claims = (request.headers.get("x-forwarded-proto", ""), request.headers.get("origin", ""), self.of(request))
        return Cookie(
            key=COOKIE,
            value=sign_in or "",
            max_age=SIGN_IN_SECONDS if sign_in else 0,
            httponly=True,
            samesite="lax",
            secure=any(claim.startswith("https") for claim in claims),
        )


def address_of(request: AnyRequest) -> str:
    return request.client.host if request.client else ""

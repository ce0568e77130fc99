"""The one place where an error becomes a status and a body."""

import logging
import traceback
from collections.abc import Callable
from typing import Any

from litestar import Response
from litestar.exceptions import HTTPException
from litestar.serialization import decode_json
from msgspec import Struct

from reader_service.errors import Code, ServiceError
from reader_service.http.access import AnyRequest
from reader_service.http.envelope import request_id
from reader_service.http.gate import bearer_token
from reader_service.operations.attempts import GaveUp
from site_builder.diagnostics import Refused

STATUS: dict[Code, int] = {
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
    "unauthenticated": 401,
    "forbidden": 403,
    "csrf_failed": 403,
    "invalid": 422,
    "not_found": 404,
    "method_not_allowed": 405,
    "draft_conflict": 409,
    "source_conflict": 409,
    "operation_reused": 409,
    "exposure_unconfirmed": 409,
    "decision_in_force": 409,
    "publishing_held": 409,
    "validation_failed": 422,
    "internal_error": 500,
}
_FOR_PROGRAMS = ("/api/", "/mcp", "/metrics", "/healthz", "/readyz", "/openapi.json")
_log = logging.getLogger(__name__)


class Problem(Struct):
    code: Code
    message: str
    request_id: str
    details: dict[str, Any]


ErrorPage = Callable[[AnyRequest, Problem, int], Response[Any]]


def error_handler(error_page: ErrorPage) -> Callable[[AnyRequest, Exception], Response[Any]]:
    def handle(request: AnyRequest, raised: Exception) -> Response[Any]:
        refusal = _as_service_error(raised)
        problem = Problem(refusal.code, refusal.message, request_id(request.scope), refusal.details)
        status = STATUS[problem.code]
        if request.scope["path"].startswith(_FOR_PROGRAMS) or bearer_token(request) is not None:
            response: Response[Any] = Response(problem, status_code=status, media_type="application/json")
        else:
            response = error_page(request, problem, status)
        if isinstance(raised, HTTPException):
            response.headers.update(raised.headers or {})
        if "retry_after" in problem.details:
            response.headers["Retry-After"] = str(problem.details["retry_after"])
        if response.status_code == STATUS["unauthenticated"]:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    return handle


def _as_service_error(raised: Exception) -> ServiceError:
    if isinstance(raised, ServiceError):
        return raised
    if isinstance(raised, GaveUp):
        return ServiceError("unavailable", raised.message)
    if isinstance(raised, Refused | OSError):
        _log.error("%s", raised)
        return ServiceError("unavailable", "The documents cannot be read. An operator will find why in the log.")
    match raised:
        case HTTPException(status_code=404):
            return ServiceError("not_found", "There is nothing at this address.")
        case HTTPException(status_code=405):
            return ServiceError("method_not_allowed", "This address does not take that method.")
        case HTTPException(status_code=413):
            return ServiceError("too_large", "The request is over the size limit.")
        case HTTPException(status_code=status) if status < 500:
            return _invalid(raised)
        case RecursionError() if _is_from_decoding(raised):
            return ServiceError("invalid", "The request is not valid. Its JSON is nested too deeply.")
    # An exception's own text can quote a request or a document.
    _log.error("%s\n%s", type(raised).__name__, "".join(traceback.format_tb(raised.__traceback__)))
    return ServiceError("internal_error", "This is a fault in Pressmark. Please report it with the request id.")


def _is_from_decoding(raised: Exception) -> bool:
    return any(frame.f_code is decode_json.__code__ for frame, _ in traceback.walk_tb(raised.__traceback__))


def _invalid(raised: HTTPException) -> ServiceError:
    fields = {str(fault.get("key")): fault.get("message") for fault in raised.extra or () if isinstance(fault, dict)}
    if fields == {"data": "'data'"}:  # All that Litestar says of an empty body.
        return ServiceError("invalid", "The request has no body. /openapi.json describes what to send.")
    causes = "; ".join(f"{name}: {message}" for name, message in fields.items()) or raised.detail
    return ServiceError("invalid", f"The request is not valid. {causes}", fields=fields)

"""Why the service refuses. An error carries a code; only http/errors.py knows which status that is."""

from typing import Literal

Code = Literal[
    "too_large",
    "rate_limited",
    "unavailable",
    "unauthenticated",
    "forbidden",
    "csrf_failed",
    "invalid",
    "not_found",
    "method_not_allowed",
    "draft_conflict",
    "source_conflict",
    "operation_reused",
    "exposure_unconfirmed",
    "decision_in_force",
    "publishing_held",
    "validation_failed",
    "internal_error",
]


class ServiceError(Exception):
    """The message and the details are sent to whoever asked, so they name no path of the server."""

    def __init__(self, code: Code, message: str, **details: object) -> None:
        super().__init__(message)
        self.code, self.message, self.details = code, message, details

from typing import Any, Literal

from msgspec import Struct

from reader_service.errors import Code

State = Literal["pending", "succeeded", "failed"]


class Failure(Struct, frozen=True):
    code: Code
    message: str
    details: dict[str, Any]


class Operation(Struct, frozen=True, kw_only=True):
    id: str
    user_id: str
    kind: str
    """`publish`, or which write to a draft it was."""
    request_sha256: str
    state: State
    work: bytes | None = None
    """While it is pending: all that is needed to carry it out, in the form that its kind chooses."""
    result: dict[str, Any] | None = None
    failure: Failure | None = None
    created_at: float
    finished_at: float | None = None

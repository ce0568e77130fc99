"""Cursors, and pages that end where an answer would grow too large for its reader."""

import base64
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from reader_service.errors import ServiceError
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.snapshot.records import Hash

Answer = TypeVar("Answer")
Fits = Callable[[object], bool]
"""Whether the reader can take an answer of this size."""


class Cursor(Struct, frozen=True, array_like=True, omit_defaults=True):
    snapshot_id: Hash
    question: str
    """A digest of the arguments that chose the items."""
    start: Annotated[int, Meta(ge=0)] = 0
    given: str = ""
    """Where `start` counts items, a digest of the paths before it."""
    limit: int = 0
    """How many hits a search was first asked for."""

    def encoded(self) -> str:
        return base64.urlsafe_b64encode(canonical_json(self)).decode().rstrip("=")

    @classmethod
    def read(cls, text: str, question: str, snapshot_id: str | None) -> "Cursor":
        """A cursor goes on in the snapshot where it began, whatever was published since."""
        try:
            cursor = msgspec.json.decode(base64.b64decode(text + "=" * (-len(text) % 4), b"-_", True), type=cls)
        except (ValueError, msgspec.DecodeError):
            raise ServiceError("invalid", "This is not a cursor. Send the `next_cursor` of the page before.") from None
        if cursor.question != question or snapshot_id not in (None, cursor.snapshot_id):
            message = "This cursor belongs to another list. Send it with the filters and snapshot of the first page."
            raise ServiceError("invalid", message)
        return cursor


def digest(value: object) -> str:
    return sha256(canonical_json(value))[:16]


def largest(answer_of: Callable[[int], Answer], most: int, fits: Fits | None, least: int = 1) -> Answer:
    """The answer of the largest size up to `most` that fits. That of size `least` is given even if it does not."""
    whole = answer_of(most)
    if fits is None or most <= least or fits(whole):
        return whole
    return answer_of(least + bisect_left(range(least + 1, most), True, key=lambda size: not fits(answer_of(size))))


def page_from(
    at: Cursor, paths: Sequence[str], answer_of: Callable[[slice, str | None], Answer], fits: Fits | None
) -> Answer:
    """`paths` are those of all the items. `answer_of` takes the page's part of them, and the next cursor."""
    # Going on after an earlier item was withdrawn would skip one.
    if at.start and digest(paths[: at.start]) != at.given:
        raise ServiceError("invalid", "A document was withdrawn since the page before. Start again without a cursor.")

    def page(size: int) -> Answer:
        end = at.start + size
        following = replace(at, start=end, given=digest(paths[:end])).encoded() if end < len(paths) else None
        return answer_of(slice(at.start, end), following)

    return largest(page, len(paths) - at.start, fits)

"""Marks work whose statements may take any time, so long as the server says that it is busy with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

is_long_work: ContextVar[bool] = ContextVar("is_long_work", default=False)


@contextmanager
def long_work() -> Iterator[None]:
    before = is_long_work.set(True)
    try:
        yield
    finally:
        is_long_work.reset(before)

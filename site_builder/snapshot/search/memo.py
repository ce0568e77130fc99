"""What was worked out for single terms. The commonest words are both the dearest to score and the most often typed."""

import sys
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, TypeVar, cast

from cachetools import LRUCache

_MOST_BYTES = 12 << 20
_BYTES_OF_A_RECORD = 300
"""What the cache itself needs for each value."""

Value = TypeVar("Value")


class Memo:
    """One for each index, so that all its readers together stay within one bound. One thread at a time may use it."""

    def __init__(self) -> None:
        self._values = LRUCache[Hashable, tuple[Any, int]](_MOST_BYTES, itemgetter(1))

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """The value is shared, so nobody may change it."""
        if known := self._values.get(key):
            return cast(Value, known[0])
        value = make()
        if (size := _BYTES_OF_A_RECORD + _size(key) + _size(value)) <= _MOST_BYTES:
            self._values[key] = value, size
        return value


def _size(value: object) -> int:
    return sys.getsizeof(value) + (sum(map(_size, value)) if isinstance(value, tuple | list) else 0)

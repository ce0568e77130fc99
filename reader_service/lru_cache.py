"""Caches that threads share."""

import threading
from collections.abc import Callable, Hashable, Sized
from typing import Generic, TypeVar

from cachetools import LRUCache

_T = TypeVar("_T")
_S = TypeVar("_S", bound=Sized)


class LruCache(Generic[_T]):
    """The lock is not held while a value is made."""

    def __init__(self, most: int, size: Callable[[_T], int] | None = None) -> None:
        self._values = LRUCache[Hashable, _T](most, getsizeof=size)
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> _T | None:
        with self._lock:
            try:
                return self._values[key]
            except KeyError:
                return None

    def get(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if (value := self.find(key)) is None:
            value = make()
            with self._lock:
                self._values[key] = value
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()


class SizedLruCache(LruCache[_S]):
    """For values that differ widely in size, such as pages."""

    def __init__(self, most_bytes: int) -> None:
        # A value over the limit is kept alone, so that a very large page is not rendered again for each request.
        super().__init__(most_bytes, lambda value: min(len(value), most_bytes))

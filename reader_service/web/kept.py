"""Rendered things, kept within a budget."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sized
from typing import Generic, TypeVar

_T = TypeVar("_T", bound=Sized)


class Kept(Generic[_T]):
    """When the room is used up, what was asked for longest ago goes. The lock is never held while rendering."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._values: OrderedDict[Hashable, _T] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> _T | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def clear(self) -> None:
        with self._lock:
            self._room += sum(map(len, self._values.values()))
            self._values.clear()

    def get(self, key: Hashable, render: Callable[[], _T]) -> _T:
        if (value := self.find(key)) is not None:
            return value
        value = render()
        with self._lock:
            if key not in self._values:
                self._values[key] = value
                self._room -= len(value)
            while self._room < 0:
                self._room += len(self._values.popitem(last=False)[1])
        return value

"""What a process keeps in memory from one build to the next."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")


class MemoryCache:
    """Whoever builds more than once owns one and passes it in. Each stage keeps its own kind of value here.

    Threads may share one: at worst two of them make the same value.
    """

    def __init__(self) -> None:
        self._latest: dict[object, tuple[object, Any]] = {}

    def latest(self, make: Callable[_P, _T], /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        """What `make` gave last time, if that was for equal arguments. Otherwise a new value, which replaces it."""
        entry = self._latest.get(make)
        if entry is None or entry[0] != (arguments, options):
            entry = self._latest[make] = (arguments, options), make(*arguments, **options)
        value: _T = entry[1]
        return value

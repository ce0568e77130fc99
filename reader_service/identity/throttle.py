"""Counts events over a sliding window, in this process."""

import math
import threading
from collections import deque
from time import monotonic

from reader_service.errors import ServiceError


class Throttle:
    def __init__(self, most: int, seconds: int) -> None:
        self._most, self._seconds = most, seconds
        self._events: dict[object, deque[float]] = {}
        self._lock = threading.Lock()

    def count(self, key: object) -> None:
        """Counts one event, or raises `rate_limited` if the key has had its share."""
        now = monotonic()
        with self._lock:
            self._forget_idle_keys(now)
            events = self._events.get(key, deque())
            while events and events[0] <= now - self._seconds:
                events.popleft()
            if len(events) >= self._most:
                wait = max(1, math.ceil(events[0] + self._seconds - now))
                raise ServiceError("rate_limited", f"Too many requests. Try again in {wait} seconds.", retry_after=wait)
            events.append(now)
            self._events.pop(key, None)
            self._events[key] = events  # Last, so that the keys stay in the order of their newest event.

    def take_back(self, key: object) -> None:
        with self._lock:
            if events := self._events.get(key):
                events.pop()

    def _forget_idle_keys(self, now: float) -> None:
        while self._events:
            key, events = next(iter(self._events.items()))
            if events and events[-1] > now - self._seconds:
                return
            del self._events[key]

"""One run of one query: what it may read, and how much it may spend."""

import random
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from site_builder.query.errors import QueryError
from site_builder.query.patterns import compiled
from site_builder.query.reading import Reading
from site_builder.query.values import File, Regex, Value
from site_builder.source.config import Limits

if TYPE_CHECKING:
    from regex import Pattern

_T = TypeVar("_T")

CHARACTERS_PER_STEP = 100
_REMEMBERED_WEIGHT = 32
_DEEPEST_VALUE = 100
_PATTERN_SECONDS = 2
_CONTAINERS = (list, dict)


class Run:
    def __init__(self, facts: Reading, this: File, text: str, limits: Limits, language: str) -> None:
        """`this` is the note that holds the query, `text` the query, and `language` the site's."""
        self.facts, self.this, self.language, self.zone = facts, this, language, facts.zone
        self._text, self.limits = text, limits
        self._steps_left = limits.query_steps
        self._pattern_seconds_left: float = _PATTERN_SECONDS
        self._weights: dict[int, tuple[object, int]] = {}

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise QueryError(
                f"it takes more than {self.limits.query_steps:,} steps; narrow it, or raise `[limits] query_steps`"
            )

    def require_size(self, size: float) -> None:
        """In characters or items. Call it before making a value that could be far larger than the arguments."""
        if not size <= self.limits.query_value_size:
            raise QueryError(
                f"a value is over {self.limits.query_value_size:,} characters or items; "
                "make it smaller, or raise `[limits] query_value_size`"
            )

    def require_rows(self, count: int) -> None:
        if count > self.limits.query_rows:
            raise QueryError(
                f"it makes more than {self.limits.query_rows:,} rows; narrow it, or raise `[limits] query_rows`"
            )

    def handle(self, value: Value) -> None:
        """Pays for going through a value once, and refuses one that is too large."""
        if isinstance(value, str):
            if len(value) >= CHARACTERS_PER_STEP:
                self.require_size(len(value))
                self.spend(len(value) // CHARACTERS_PER_STEP)
        elif isinstance(value, _CONTAINERS):
            self.spend(self._weight(value, 0))

    def _weight(self, value: list[Any] | dict[str, Any], depth: int) -> int:
        """Counts a list as often as it occurs, since `[x, x]` again and again doubles at no cost in memory."""
        if known := self._weights.get(id(value)):
            return known[1]
        if depth > _DEEPEST_VALUE:
            raise QueryError(f"a value is nested more than {_DEEPEST_VALUE} deep")
        weight = len(value)
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, str):
                weight += len(item) // CHARACTERS_PER_STEP
            elif isinstance(item, _CONTAINERS):
                weight += self._weight(item, depth + 1)
        if weight > _REMEMBERED_WEIGHT:
            self.require_size(weight)
            # The value is kept too, or another could get its id.
            self._weights[id(value)] = value, weight
        return weight

    def with_pattern(self, regex: Regex, use: "Callable[[Pattern[str], float], _T]") -> _T:
        """`use` gets the compiled pattern, and the `timeout` to pass to its method."""
        start = time.thread_time()
        try:
            if self._pattern_seconds_left <= 0:
                raise TimeoutError
            return use(compiled(regex), self._pattern_seconds_left)
        except TimeoutError:
            raise QueryError(f"its regular expressions take over {_PATTERN_SECONDS} seconds; simplify them") from None
        finally:
            self._pattern_seconds_left -= time.thread_time() - start

    @cached_property
    def random(self) -> random.Random:
        """Seeded by the query and its note, so that a commit always gives the same snapshot."""
        return random.Random(f"{self.this.path}\0{self._text}")

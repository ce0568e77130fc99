"""How long work reports its steps without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""

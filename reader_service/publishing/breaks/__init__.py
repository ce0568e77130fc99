"""The links that a change breaks, and the mending of those whose heading was reworded."""

__all__: list[str] = []

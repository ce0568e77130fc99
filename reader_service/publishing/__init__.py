"""The one way in which a commit becomes what readers see, and the worker that runs it."""

__all__: list[str] = []

"""Writes that carry an id, so that one whose answer was lost is never done twice."""

__all__: list[str] = []

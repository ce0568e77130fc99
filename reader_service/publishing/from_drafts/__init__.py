"""Publishes the drafts that were written on the web."""

__all__: list[str] = []

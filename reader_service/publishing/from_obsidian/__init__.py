"""Publishes the files that were edited in the working copy."""

__all__: list[str] = []

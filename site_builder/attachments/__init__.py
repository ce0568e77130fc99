"""Finds and strips what an attachment carries but does not show. Sees one file at a time."""

__all__: list[str] = []

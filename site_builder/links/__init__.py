"""Resolves links and embeds for one audience, and composes each note's body."""

__all__: list[str] = []
